# DeST's copy, whose test lists lie in its checkout. Tried on those lists, and not on real labels.
name: lara
title: LARa
credit: Niemann et al.
folder: LARA
score_every: 4
ground_truth: {path: "gt_arr/{video}.npy", labels: ids}
mapping: mapping.txt
splits:
  1: {path: ../../csv/LARA/test1.csv, columns: {video: label}}
usual_folds: [6d4cfebb14]  # a digest of each split's videos
background: [background]
optional_classes: [background]  # DeST's evaluator drops no class that has another name
padding: []
expect: {videos: 113, classes: 8}
