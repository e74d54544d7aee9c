datasets: [phases-dataset.yaml]
protocol: phases-protocol.yaml
output: out
models:
  scores: {path: predictions/phases, columns: [scores], stride: 6}
