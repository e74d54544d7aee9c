# Run inside a checkout of DiffAct after its prediction step, or name the checkout with --root.
note: Predictions from a checkout of DiffAct, under the protocol of the code released with its paper.
data: datasets
datasets: [gtea, 50salads, breakfast]
protocol: mstcn-2019
models:
  diffact:
    title: DiffAct (this run)
    reproduces: DiffAct
    datasets:
      gtea:
        path: result/GTEA-Trained-S{split}/prediction
      50salads:
        path: result/50salads-Trained-S{split}/prediction
      breakfast:
        path: result/Breakfast-Trained-S{split}/prediction
