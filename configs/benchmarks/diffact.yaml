# Run inside a checkout of DiffAct after its prediction step, or name the checkout with --root.
note: Predictions from a checkout of DiffAct, under the protocol of the code released with its paper.
data: datasets
datasets: [gtea, 50salads, breakfast]
protocol: mstcn-2019
models:
  diffact:
    title: DiffAct (this run)
    path: result/{dataset}-Trained-S{split}/prediction
    reproduces: DiffAct
    datasets:
      gtea:
        path: result/GTEA-Trained-S{split}/prediction
      50salads: {}
      breakfast:
        path: result/Breakfast-Trained-S{split}/prediction
