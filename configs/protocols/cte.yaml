name: cte
description: CTE, TOT and HVQ. Clusters are matched within each activity.
family: unsupervised
match: activity
cluster_scores: cte
scores: [mof, miou, cluster_f1]
