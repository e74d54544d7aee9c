# C2F-TCN saves under the folder that you give to it. Name that folder with --root, its dataset with --dataset, and the
# folder that holds the dataset's with --data.
note: Predictions from a checkout of C2F-TCN, under the protocol of the code released with its paper.
data: data
datasets: [gtea, 50salads, breakfast]
protocol: bcn
models:
  c2f-tcn:
    title: C2F-TCN (this run)
    path: results/supervised_C2FTCN/split{split}/predict_{dataset}/{video}.txt
    reproduces: C2F-TCN
