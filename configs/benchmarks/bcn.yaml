# Run inside a checkout of BCN after its prediction step, or name the checkout with --root.
note: Predictions from a checkout of BCN, under the protocol of the code released with its paper.
data: data
datasets: [gtea, 50salads, breakfast]
protocol: bcn
models:
  bcn:
    title: BCN (this run)
    path: results/{dataset}/split_{split}
    reproduces: BCN
