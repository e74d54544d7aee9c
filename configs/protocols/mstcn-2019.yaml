name: mstcn-2019
description: MS-TCN as published, MS-TCN++, SSTDA, ASFormer, UVAST and DiffAct. The last segment loses a frame.
drop: [background]
last_segment: short
accuracy: all-frames
average: pooled
edit_merges_neighbours: false
score_every: {}
