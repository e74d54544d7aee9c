datasets: [dataset.yaml]
protocol: clusters-protocol.yaml
output: out
models:
  clusters: predictions/seed1/epoch-1/all.json
