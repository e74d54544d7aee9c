# How `eval` and `init` find labels and predictions.

# The layouts of a dataset's folder, in the keys of a dataset file. The first that fits is taken.
labels:
  - ground_truth: {path: "groundTruth/{video}.txt"}
    split: {path: "splits/test.split{split}.bundle"}
  - ground_truth: {path: "gt_arr/{video}.npy", labels: ids}
    split: {path: "../../csv/{dataset}/test{split}.csv", columns: {video: label}}

# The bundled benchmark of a method's name gives its labels' folder, its predictions' paths and its protocol.
# A marker is a file that only this method and its forks have. `Method` in the source explains the other keys.
methods:
  unknown:  # a folder with no marker
    benchmark: ms-tcn
    protocol: mstcn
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
  protas:
    title: ProTAS
    markers: [utils/write_progress_values.py]
    separator: "|"  # on EgoPER's tasks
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
    models_are_one_run: true
    on_labels: C2F-TCN has no folder of its own for them, so give the one that you gave to it.
    on_predictions: That path starts at the folder that you gave to C2F-TCN, which --data names.
    note: >-
      C2F-TCN's paper uses test-time augmentation. Its eval.py writes such predictions to
      testtime_augmentation_split<k>, but with --compile_result it writes plain ones there, and the files do not
      show which. Those in predict_<dataset> have no test-time augmentation.
  ltcontext:
    title: LTContext
    markers: [ltc/model/ltcontext.py]
    on_labels: LTContext keeps Breakfast's outside its checkout.
    on_predictions: It saves none by default, so turn saving on in its configuration and test again.
  fact:
    title: FACT
    markers: [models/blocks_SepVerbNoun.py]
    on_predictions: >-
      Its own code saves only a pickle, which is never opened. The manual's page on reproducing a paper has the few
      lines that save this file.
  dest:
    title: DeST
    markers: [libs/models/DeST_tcn.py]
    forked_from: [asrf]
  lady:
    title: LaDy
    markers: [libs/models/LaDy.py]
    forked_from: [asrf, dest]
    benchmark: dest
    data: datasets
    on_predictions: Its save_pred.py does not run as released, so mend it or save each video's ids with numpy.save.
    note: LaDy's code chooses its checkpoint on the test videos, which flatters the scores.
  lasa:
    title: LaSA
    markers: [libs/models/LaSA.py]
    forked_from: [asrf, dest]
    benchmark: dest
    on_predictions: Its own code saves none, so save each test video's class ids there with numpy.save.
