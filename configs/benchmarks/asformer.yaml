# Run inside a checkout of ASFormer after its prediction step, or name the checkout with --root.
note: Predictions from a checkout of ASFormer, under the protocol of the code released with its paper.
data: data
datasets: [gtea, 50salads, breakfast]
protocol: mstcn-2019
models:
  asformer:
    title: ASFormer (this run)
    path: results/{dataset}/split_{split}
    reproduces: ASFormer
