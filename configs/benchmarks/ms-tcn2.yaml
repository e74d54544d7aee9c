# Run inside a checkout of MS-TCN++ after its prediction step, or name the checkout with --root.
note: Predictions from a checkout of MS-TCN++, under the protocol of the code released with its paper.
data: data
datasets: [gtea, 50salads, breakfast]
protocol: mstcn-2019
models:
  ms-tcn2:
    title: MS-TCN++ (this run)
    path: results/{dataset}/split_{split}
    reproduces: MS-TCN++
