name: asot
description: ASOT and VASOT. Clusters are matched within each activity.
family: unsupervised
match: activity
cluster_scores: asot
scores: [mof, miou, cluster_f1]
