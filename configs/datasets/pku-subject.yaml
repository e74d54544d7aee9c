# DeST's copy, whose test lists lie in its checkout. Tried on those lists, and not on real labels.
name: pku-subject
title: PKU-MMD (X-sub)
credit: Liu et al.
folder: PKU-subject
ground_truth: {path: "gt_arr/{video}.npy", labels: ids}
mapping: mapping.txt
splits:
  1: {path: ../../csv/PKU-subject/test1.csv, columns: {video: label}}
usual_folds: [e65f1b0c49]  # a digest of each split's videos
background: [background]
optional_classes: [background]  # DeST's evaluator drops no class that has another name
padding: []
expect: {videos: 234, classes: 52}
