# 50Salads with its 12 coarser classes. The order of `merge` is that of their ids.
name: 50salads-eval
title: 50Salads (eval)
credit: Stein and McKenna
licence: CC BY-NC-SA 4.0
folder: 50salads
fps: 30
ground_truth: groundTruth/{video}.txt
mapping: mapping.txt
splits:
  1: splits/test.split1.bundle
  2: splits/test.split2.bundle
  3: splits/test.split3.bundle
  4: splits/test.split4.bundle
  5: splits/test.split5.bundle
usual_folds: [48c333578d, 9a6181b444, 9f5ffc8e23, cfd9d93404, ef930e781f]  # a digest of each split's videos
background: []
padding: [action_start, action_end]
merge:
  action_start: [action_start]
  add_dressing: [add_dressing]
  add_oil: [add_oil]
  add_pepper: [add_pepper]
  cut: [cut_cheese, cut_cucumber, cut_lettuce, cut_tomato]
  mix_dressing: [mix_dressing]
  mix_ingredients: [mix_ingredients]
  peel_cucumber: [peel_cucumber]
  place: [place_cheese_into_bowl, place_cucumber_into_bowl, place_lettuce_into_bowl, place_tomato_into_bowl]
  serve_salad_onto_plate: [serve_salad_onto_plate]
  "null": [add_salt, add_vinegar]
  action_end: [action_end]
expect: {videos: 50, frames: 577595, classes: 19}
