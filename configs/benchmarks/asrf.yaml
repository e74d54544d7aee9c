# Run inside a checkout of ASRF after its save_pred.py, or name the checkout with --root.
note: Predictions from a checkout of ASRF, under the protocol of the code released with its paper.
data: dataset
datasets: [gtea, 50salads, breakfast]
protocol: asrf
models:
  asrf:
    title: ASRF (this run)
    path: result/{dataset}/dataset-{dataset}_split-{split}/predictions/{video}_refined_pred.npy
    labels: ids
    reproduces: ASRF
    datasets:
      gtea: {}
      50salads: {stride: 2}  # it predicts every second frame
      breakfast: {}
