name: east
description: EAST and ProTAS. For Edit, equal segments that only background parts count as one.
drop: [background]
last_segment: full
accuracy: all-frames
average: pooled
edit_merges_neighbours: true
score_every: {}
