name: asrf
description: ASRF. The last segment loses a frame, and 50Salads is scored at half its frame rate.
drop: [background]
last_segment: short
accuracy: all-frames
average: pooled
edit_merges_neighbours: false
score_every: {50salads: 2}
