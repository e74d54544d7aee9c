name: every-key
description: No key has its default.
drop: [background, padding]
last_segment: short
accuracy: foreground
average: per-video
edit_merges_neighbours: true
score_every: {synthetic: 2}
