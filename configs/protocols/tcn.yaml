name: tcn
description: The TCN paper, which introduced segmental F1. Acc and F1 are means over videos.
drop: [background]
last_segment: full
accuracy: all-frames
average: per-video
edit_merges_neighbours: false
score_every: {}
