name: gtea
title: GTEA
credit: Fathi et al.
fps: 15
ground_truth: groundTruth/{video}.txt
mapping: mapping.txt
splits:
  1: splits/test.split1.bundle
  2: splits/test.split2.bundle
  3: splits/test.split3.bundle
  4: splits/test.split4.bundle
usual_folds: [4dc968028a, 9cc2c5630a, 93682a74f1, d6d1d00415]  # a digest of each split's videos
background: [background]
padding: []
# `head` is our own choice: the classes with more frames than the mean class.
groups:
  head: [background, take, pour, open]
  tail: [close, shake, scoop, stir, put, fold, spread]
expect: {videos: 28, frames: 31225, classes: 11}
