name: mstcn
description: The default. MS-TCN's code since July 2020, and BaFormer's.
drop: [background]
last_segment: full
accuracy: all-frames
average: pooled
edit_merges_neighbours: false
score_every: {}
