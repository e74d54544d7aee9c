extends: cholec80
name: operations
title: Synthetic operations
credit: nobody, since it is synthetic
fps: 1
score_every: 1
ground_truth: {path: '**/{video}.txt', columns: [frame, label], lasts: 6}
classes: [prepare, dissect, close]
boundaries: {dissect: {late: [prepare], early: []}}
splits: {test: [op1, op2]}
expect: {videos: 2}
