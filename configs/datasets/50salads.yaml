name: 50salads
title: 50Salads
credit: Stein and McKenna
licence: CC BY-NC-SA 4.0
fps: 30
ground_truth: groundTruth/{video}.txt
mapping: mapping.txt
splits:
  1: splits/test.split1.bundle
  2: splits/test.split2.bundle
  3: splits/test.split3.bundle
  4: splits/test.split4.bundle
  5: splits/test.split5.bundle
background: []
padding: [action_start, action_end]
expect: {videos: 50, frames: 577595, classes: 19}
