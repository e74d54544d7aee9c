# DeST's copy, whose test lists lie in its checkout. Tried on those lists, and not on real labels.
name: mcfs-22
title: MCFS-22
credit: Liu et al.
folder: MCFS-22
fps: 30
ground_truth: {path: "gt_arr/{video}.npy", labels: ids}
mapping: mapping.txt
splits:
  1: {path: ../../csv/MCFS-22/test1.csv, columns: {video: label}}
  2: {path: ../../csv/MCFS-22/test2.csv, columns: {video: label}}
  3: {path: ../../csv/MCFS-22/test3.csv, columns: {video: label}}
  4: {path: ../../csv/MCFS-22/test4.csv, columns: {video: label}}
  5: {path: ../../csv/MCFS-22/test5.csv, columns: {video: label}}
usual_folds: [5705f1932c, 99560644b1, 828b7175e0, 0d2ef36535, 546af002c9]  # a digest of each split's videos
background: [background]
optional_classes: [background]  # DeST's evaluator drops no class that has another name
padding: []
expect: {videos: 228, classes: 22, splits_overlap: true}
