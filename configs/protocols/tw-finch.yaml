name: tw-finch
description: TW-FINCH's Python. Clusters are matched in each video.
family: unsupervised
match: video
cluster_scores: tw-finch
scores: [mof, miou, cluster_f1]
