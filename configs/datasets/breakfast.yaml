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
usual_folds: [20c48845b0, 22ef51133a, d26b0db898, 94e2d3fe24]  # a digest of each split's videos
background: []
padding: [SIL]
activity: '_([^_]+)$'
# `head` is our own choice: the classes with more frames than the mean class.
# `frequent`, `common` and `rare` are those of pangzhan27/GTLA@664872f4.
groups:
  head: [fry_pancake, fry_egg, cut_fruit, SIL, stirfry_egg, crack_egg, stir_dough, peel_fruit, pour_milk,
    squeeze_orange, butter_pan, smear_butter, put_egg2plate]
  tail: [pour_cereals, stir_cereals, take_bowl, pour_coffee, take_cup, spoon_sugar, stir_coffee, pour_sugar, pour_oil,
    add_saltnpepper, take_plate, take_eggs, take_knife, cut_orange, pour_juice, take_glass, take_squeezer,
    spoon_powder, stir_milk, spoon_flour, pour_dough2pan, put_pancake2plate, pour_flour, put_fruit2bowl, stir_fruit,
    cut_bun, take_topping, put_toppingOnTop, put_bunTogether, take_butter, stir_egg, pour_egg2pan, add_teabag,
    pour_water, stir_tea]
  frequent: [fry_pancake, fry_egg, cut_fruit, SIL, stirfry_egg, crack_egg, stir_dough, peel_fruit, pour_milk,
    squeeze_orange, butter_pan, smear_butter]
  common: [pour_cereals, take_bowl, pour_coffee, take_cup, pour_oil, add_saltnpepper, take_plate, put_egg2plate,
    cut_orange, pour_juice, take_glass, spoon_powder, stir_milk, spoon_flour, pour_dough2pan, put_pancake2plate,
    put_fruit2bowl, cut_bun, put_toppingOnTop, stir_egg, pour_egg2pan, add_teabag, pour_water]
  rare: [spoon_sugar, stir_cereals, take_knife, take_topping, stir_fruit, stir_coffee, pour_flour, put_bunTogether,
    pour_sugar, take_eggs, take_squeezer, stir_tea, take_butter]
expect: {videos: 1712, frames: 3590899, classes: 48}
