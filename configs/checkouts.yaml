# How `eval` and `init` know a method's checkout. Each goes by the name of its bundled benchmark, which gives its labels'
# folder, its predictions' path and its protocol. A marker is a path that none of the others has; a fork shares its parent's.
ms-tcn:
  title: MS-TCN
  markers: [batch_gen.py]
  markers_are_inherited: true
  protocol: mstcn  # its eval.py since July 2020; the benchmark keeps the paper's
ms-tcn2:
  title: MS-TCN++
  markers: [test_epoch.sh]
bcn:
  title: BCN
  markers: [bgm.py, lbp.py]
asformer:
  title: ASFormer
  markers: [grid_sampler.py]
diffact:
  title: DiffAct
  markers: [default_configs.py]
actfusion:
  title: ActFusion
  markers: [src/model/actfusion.py]
asrf:
  title: ASRF
  markers: [libs/class_id_map.py, save_pred.py]
  other_paths:  # a run with other settings has them before its folder's name
    - result/{dataset}/{model}_dataset-{dataset}_split-{split}/predictions/{video}_refined_pred.npy
  on_predictions: Its save_pred.py saves them.
c2f-tcn:
  title: C2F-TCN
  markers: [testtime_postprocess.py]
  saves_beside_labels: true
  on_labels: C2F-TCN has no folder of its own for them, so give the one that you gave to it.
  on_predictions: That path starts at the folder that you gave to C2F-TCN, which --data names.
ltcontext:
  title: LTContext
  markers: [ltc/model/ltcontext.py]
  on_labels: LTContext keeps Breakfast's outside its checkout.
  on_predictions: It saves none by default, so turn saving on in its configuration and test again.
fact:
  title: FACT
  markers: [models/blocks_SepVerbNoun.py]
  on_predictions: >-
    Its own code saves only a pickle, which is never opened. The manual's page on file formats has the few lines
    that save this file.
