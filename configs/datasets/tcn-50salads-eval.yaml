# The labels and folds of the TCN paper (Lea et al., CVPR 2017), which are not those of MS-TCN's data. They are read
# from a clone of colincsl/TemporalConvolutionalNetworks at cccdf868, which --root names. Their rate is not recorded.
name: tcn-50salads-eval
title: 50Salads (TCN's eval level)
credit: Stein and McKenna
licence: CC BY-NC-SA 4.0
root: .
ground_truth:
  path: predictions/50Salads/eval/eval_video_ED-TCN_L2_C18/{split}.mat
  key: Y
classes: [background, add_dressing, add_oil, add_pepper, cut, mix_dressing, mix_ingredients, peel_cucumber, place,
  serve_salad_onto_plate]
splits:
  1: splits/50Salads/Split_1/test.txt
  2: splits/50Salads/Split_2/test.txt
  3: splits/50Salads/Split_3/test.txt
  4: splits/50Salads/Split_4/test.txt
  5: splits/50Salads/Split_5/test.txt
usual_folds: [3b7a2cf746, 025746ac6d, f2be06673b, b976f3ef6d, bced6eb82a]  # a digest of each split's videos
background: [background]
padding: []
expect: {videos: 50, frames: 20737, classes: 10}
