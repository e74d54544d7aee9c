name: phase-video-macro
description: scikit-learn's macro average in each video.
family: phases
relaxed: none
order: phases-then-videos
absent: score
undefined: zero
spread: population
scores: [acc, phase_precision, phase_recall, phase_jaccard]
