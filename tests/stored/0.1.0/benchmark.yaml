# Written for release 0.1.0, on the demo's synthetic data. Never edit these files: later releases must read them.
note: Synthetic data.
data: data
datasets: [dataset.yaml]
protocol: protocol.yaml
cite_from: cited.csv
metrics: [f1_75, precision_50, recall_50, acc_foreground, acc_class, jaccard, segment_iou, segment_iod]
decimals: 3
jobs: 1
output: out
models:
  late: predictions/late/{dataset}/split_{split}
  flickering:
    title: Flickering
    path: predictions/flickering/{dataset}/split_{split}/{video}
    mapping: data/{dataset}/mapping.txt
    labels: names
    align: fit
    tolerance: 3
    reproduces: Earlier
  part:
    datasets:
      synthetic: {path: 'predictions/muddled/{dataset}/split_{split}', splits: [1, 3], align: keep}
  sweep:
    path: sweep/seed{seed}/epoch-{epoch}/split_{split}
    select: best-per-split
