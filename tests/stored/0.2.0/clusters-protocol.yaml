name: own-clusters
family: unsupervised
match: activity
cluster_scores: asot
