name: phase-strict
description: Surgformer's unrelaxed scores.
family: phases
relaxed: none
order: videos-then-phases
absent: skip
undefined: skip
spread: sample
scores: [acc, phase_precision, phase_recall, phase_jaccard]
