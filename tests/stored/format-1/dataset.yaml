name: kitchen
title: Synthetic kitchen
folder: meals
fps: 2
ground_truth:
  path: labels.json
  rows: database/{video}/annotations
  columns: {start: segment/0, end: segment/1, label: label}
  unit: seconds
  gaps: background
mapping: {path: classes.csv, columns: {id: number, name: action}, header: true}
video_info: {path: lengths.csv, columns: [video, frames]}
splits:
  1: {path: folds.csv, columns: {video: clip}, where: {fold: 1}}
  2: {path: [folds.csv], columns: {video: clip}, where: {fold: [2]}}
validation: {1: [cook2_tea], 2: [cook1_tea]}
background: [background]
activity: '_([^_]+)$'
expect: {videos: 6, classes: 4, seconds_a_video: 12}
