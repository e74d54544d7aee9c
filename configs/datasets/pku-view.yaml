# DeST's copy, whose test lists lie in its checkout. Tried on those lists, and not on real labels.
name: pku-view
title: PKU-MMD (X-view)
credit: Liu et al.
folder: PKU-view
ground_truth: {path: "gt_arr/{video}.npy", labels: ids}
mapping: mapping.txt
splits:
  1: {path: ../../csv/PKU-view/test1.csv, columns: {video: label}}
usual_folds: [0cc27b50ac]  # a digest of each split's videos
background: [background]
optional_classes: [background]  # DeST's evaluator drops no class that has another name
padding: []
expect: {videos: 338, classes: 52}
