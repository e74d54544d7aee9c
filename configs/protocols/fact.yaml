name: fact
description: FACT. Acc leaves out the frames whose truth is background.
drop: [background]
last_segment: full
accuracy: foreground
average: pooled
edit_merges_neighbours: false
score_every: {}
