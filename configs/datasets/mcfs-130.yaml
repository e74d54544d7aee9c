# DeST's copy, whose test lists lie in its checkout. Tried on those lists, and not on real labels.
name: mcfs-130
title: MCFS-130
credit: Liu et al.
folder: MCFS-130
fps: 30
ground_truth: {path: "gt_arr/{video}.npy", labels: ids}
mapping: mapping.txt
splits:
  1: {path: ../../csv/MCFS-130/test1.csv, columns: {video: label}}
  2: {path: ../../csv/MCFS-130/test2.csv, columns: {video: label}}
  3: {path: ../../csv/MCFS-130/test3.csv, columns: {video: label}}
  4: {path: ../../csv/MCFS-130/test4.csv, columns: {video: label}}
  5: {path: ../../csv/MCFS-130/test5.csv, columns: {video: label}}
usual_folds: [daa4458daa, 222e01531e, 7da0b9f8a5, b39365568d, 0de3d44e39]  # a digest of each split's videos
background: [background]
optional_classes: [background]  # DeST's evaluator drops no class that has another name
padding: []
expect: {videos: 213, classes: 130, splits_overlap: true}
