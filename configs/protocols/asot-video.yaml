name: asot-video
description: ASOT's per-video scores.
family: unsupervised
match: video
cluster_scores: asot
scores: [mof, miou, cluster_f1]
