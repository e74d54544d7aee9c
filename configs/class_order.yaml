# Classes in the order of their ids in MS-TCN's mapping.txt. The order breaks the ties of a matching of clusters, and
# labels that are given in memory as names come without that file.
gtea: [take, open, pour, close, shake, scoop, stir, put, fold, spread, background]
50salads: [cut_tomato, place_tomato_into_bowl, cut_cheese, place_cheese_into_bowl, cut_lettuce, place_lettuce_into_bowl,
  add_salt, add_vinegar, add_oil, add_pepper, mix_dressing, peel_cucumber, cut_cucumber, place_cucumber_into_bowl,
  add_dressing, mix_ingredients, serve_salad_onto_plate, action_start, action_end]
breakfast: [SIL, pour_cereals, pour_milk, stir_cereals, take_bowl, pour_coffee, take_cup, spoon_sugar, stir_coffee,
  pour_sugar, pour_oil, crack_egg, add_saltnpepper, fry_egg, take_plate, put_egg2plate, take_eggs, butter_pan,
  take_knife, cut_orange, squeeze_orange, pour_juice, take_glass, take_squeezer, spoon_powder, stir_milk, spoon_flour,
  stir_dough, pour_dough2pan, fry_pancake, put_pancake2plate, pour_flour, cut_fruit, put_fruit2bowl, peel_fruit,
  stir_fruit, cut_bun, smear_butter, take_topping, put_toppingOnTop, put_bunTogether, take_butter, stir_egg,
  pour_egg2pan, stirfry_egg, add_teabag, pour_water, stir_tea]
