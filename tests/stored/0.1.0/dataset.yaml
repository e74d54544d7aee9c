name: synthetic
title: Synthetic kitchen
credit: nobody, since it is synthetic
licence: none
root: data/synthetic
fps: 15
ground_truth: {path: 'groundTruth/{video}.txt', labels: names, stride: 1}
mapping: mapping.txt
splits:
  1: splits/test.split1.bundle
  2: splits/test.split2.bundle
  3: [cook3_dish1, cook3_dish2, cook3_dish3.txt]
background: [background]
padding: [put]
ignore: [stir]
merge: {lid: [open, close]}
score_every: 3
expect: {videos: 15, classes: 7}
