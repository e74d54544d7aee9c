# Written for release 0.2.0, on the synthetic data beside it. Never edit these files: later releases must read them.
# Release 0.3.0 wrote written/ from this folder, with run and compare.
note: Synthetic data.
warning: These scores say nothing about any real method.
datasets: [dataset.yaml]
protocol: protocol.yaml
cite_from: cited.csv
metrics: [f1_75, acc_action]
jobs: 1
output: out
bibkeys: {Earlier: earlier2020}
models:
  variants:
    path: predictions/variants/{model}/all.csv
    columns: {video: video, range: range, label: label}
    separator: '|'
    end: inclusive
    first_frame: 1
    tags: {smoothing: false}
  sweep:
    title: Sweep
    latex: 'Sweep ($\lambda = 1$)'
    tags: {smoothing: true}
    path: predictions/seed{seed}/epoch-{epoch}/all.json
    mapping: {path: 'data/meals/classes.csv', columns: {id: number, name: action}}
    select: best-validation
    reproduces: Earlier
  views:
    path: predictions/views/{video}_{view}.txt
    splits: [1]
tables:
  main:
    caption: Every row & its scores.
    label: tab:all
    rows:
      Published: [Earlier]
      Scored: [base, ours, sweep, views]
    tags: [backbone, smoothing]
    average: true
    highlight: [ours]
    width: page
  ablation:
    latex_caption: 'What $\lambda$ adds.'
    datasets: [kitchen]
    rows: [base, ours]
    metrics: [f1_50, edit]
    difference_from: base
    decimals: 1
    width: column
  per-split: {rows: [ours], by: split, width: bare}
