name: bcn
description: BCN and C2F-TCN. Padding classes are dropped with the background.
drop: [background, padding]
last_segment: full
accuracy: all-frames
average: pooled
edit_merges_neighbours: false
score_every: {}
