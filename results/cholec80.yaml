# `make results` writes results/cholec80 from this file.
note: Third parties' public predictions, not the papers' own runs.
datasets: [cholec80-labels.yaml]
protocol: phase-relaxed
models:
  tmrnet: {path: 'TMRNet/code/eval/matlab-phase/phase/{video}-phase.txt', columns: [frame, label]}
  surgical-mae: {path: 'cholec80-1fps/{model}/{video}-phase.txt', columns: [frame, label], align: fit}
