name: phase-pooled
description: DACAT's Python. Frames are pooled over videos.
family: phases
relaxed: none
order: pooled
absent: score
undefined: zero
spread: population
scores: [acc, phase_precision, phase_recall, phase_jaccard]
