name: phase-tecno
description: TeCNO. A phase that is only predicted in a video scores 0 there.
family: phases
relaxed: none
order: videos-then-phases
absent: score
undefined: skip
spread: sample
scores: [acc, phase_precision, phase_recall, phase_jaccard]
