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
usual_folds: [48c333578d, 9a6181b444, 9f5ffc8e23, cfd9d93404, ef930e781f]  # a digest of each split's videos
background: []
padding: [action_start, action_end]
# `head` is our own choice: the classes with more frames than the mean class.
groups:
  head: [peel_cucumber, cut_tomato, action_end, cut_cucumber, cut_cheese, cut_lettuce, serve_salad_onto_plate]
  tail: [place_tomato_into_bowl, place_cheese_into_bowl, place_lettuce_into_bowl, add_salt, add_vinegar, add_oil,
    add_pepper, mix_dressing, place_cucumber_into_bowl, add_dressing, mix_ingredients, action_start]
expect: {videos: 50, frames: 577595, classes: 19}
