name: breakfast
title: Breakfast
credit: Kuehne et al.
fps: 15
ground_truth: groundTruth/{video}.txt
mapping: mapping.txt
splits:
  1: splits/test.split1.bundle
  2: splits/test.split2.bundle
  3: splits/test.split3.bundle
  4: splits/test.split4.bundle
background: []
padding: [SIL]
activity: '_([^_]+)$'
expect: {videos: 1712, frames: 3590899, classes: 48}
