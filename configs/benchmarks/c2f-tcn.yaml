# C2F-TCN saves under the folder that you give to it. Name that folder with --root, its dataset with --dataset, and the
# folder that holds the dataset's with --data.
note: >-
  Predictions from a checkout of C2F-TCN, under the protocol of the code released with its paper. The paper's scores are
  with test-time augmentation. Its eval.py writes such predictions, unless it is given --compile_result; the files do
  not show which they are.
data: data
datasets: [gtea, 50salads, breakfast]
protocol: bcn
models:
  c2f-tcn-augmented:
    title: C2F-TCN (this run, from eval.py)
    path: results/supervised_C2FTCN/split{split}/testtime_augmentation_split{split}/{video}.txt
    optional: true
    reproduces: C2F-TCN
  c2f-tcn:  # written by its train.py
    title: C2F-TCN (this run, no augmentation)
    path: results/supervised_C2FTCN/split{split}/predict_{dataset}/{video}.txt
    optional: true
