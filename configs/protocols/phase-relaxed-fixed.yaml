name: phase-relaxed-fixed
description: That script with its bug mended.
family: phases
relaxed: intended
order: videos-then-phases
absent: skip
undefined: skip
spread: sample
scores: [acc, phase_precision, phase_recall, phase_jaccard]
