# The coarse annotations. Written from the dataset's README and readers, and not tried on its real labels.
name: assembly101
title: Assembly101
credit: Sener et al.
licence: CC BY-NC 4.0
fps: 30
ground_truth:
  path: coarse_labels/{video}.txt
  columns: [start, end, label]
  end: exclusive
  extent: annotated
mapping:
  path: actions.csv
  columns: {id: action_id, name: action_cls}
splits:
  val:
    path: [coarse_splits/val_coarse_assembly.txt, coarse_splits/val_coarse_disassembly.txt]
    columns: [video, _, _, _]
background: []
padding: []
expect: {videos: 120, classes: 202, views: 1424}
