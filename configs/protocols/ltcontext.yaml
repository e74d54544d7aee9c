name: ltcontext
description: LTContext. No class is dropped, and Acc and F1 are means over videos.
drop: []
last_segment: full
accuracy: all-frames
average: per-video
edit_merges_neighbours: false
score_every: {}
