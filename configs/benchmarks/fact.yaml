# Run inside a checkout of FACT, or name the checkout with --root. FACT saves only a pickle, which is never opened:
# docs/reproducing.md has the lines that save these files.
note: Predictions from a checkout of FACT, under the protocol of the code released with its paper.
data: ../data
datasets: [gtea, breakfast, egoprocel]
protocol: fact
models:
  fact:
    title: FACT (this run)
    path: results/{dataset}/split_{split}.npz
    reproduces: FACT
