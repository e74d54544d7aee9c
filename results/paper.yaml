# A whole experiments section from public runs. `make results` writes results/paper, which experiments.tex takes in.
note: >-
  Third parties' public runs, not the papers' own. Breakfast's digest is of labels whose split 1 was rebuilt from public
  annotations and not checked against the official files.
paper: cvpr
datasets: [gtea, 50salads, breakfast]
protocol: mstcn-2019
decimals: 1
bibkeys:
  MS-TCN: farha2019ms
  MS-TCN++: li2020ms
  SSTDA: chen2020action
  BCN: wang2020boundary
  ASRF: ishikawa2021alleviating
  ASFormer: yi2021asformer
  UVAST: behrmann2022unified
  LTContext: bahrami2023much
  DiffAct: liu2023diffusion
  FACT: lu2024fact
  BaFormer: wang2024efficient
  ActFusion: gong2024actfusion
  EAST: wang2025east
models:
  mstcn: &mstcn
    title: MS-TCN, rerun
    path: Self-Action/results/{dataset}/split_{split}
    datasets: [gtea, 50salads]
    tags: {window: 1}
  diffact:
    title: DiffAct, rerun
    path: ProbabilisticActionSegmentRefiener/rafid/GTEA-Trained-S{split}/without_mask
    datasets: [gtea]
  random:
    title: + random
    path: ProbabilisticActionSegmentRefiener/rafid/GTEA-Trained-S{split}/random
    datasets: [gtea]
  uncertain:
    title: + uncertain
    path: ProbabilisticActionSegmentRefiener/rafid/GTEA-Trained-S{split}/most_uncertain
    datasets: [gtea]
    tags: {uncertain: true}
  pgm:
    title: + PGM
    path: ProbabilisticActionSegmentRefiener/rafid/GTEA-Trained-S{split}/most_uncertain_segment_PGM
    datasets: [gtea]
    tags: {uncertain: true, PGM: true}
  mode-5: {<<: *mstcn, title: "MS-TCN, window 5", postprocess: {diffact-mode: 5}, tags: {window: 5}}
  mode-15: {<<: *mstcn, title: "MS-TCN, smoothed", postprocess: {diffact-mode: 15}, tags: {window: 15}}
  mode-31: {<<: *mstcn, title: "MS-TCN, window 31", postprocess: {diffact-mode: 31}, tags: {window: 31}}
  mode-61: {<<: *mstcn, title: "MS-TCN, window 61", postprocess: {diffact-mode: 61}, tags: {window: 61}}
tables:
  main:
    caption: Comparison with published methods. The reruns are third parties' public predictions.
    rows:
      Pre-extracted features:
        [MS-TCN, MS-TCN++, SSTDA, BCN, ASRF, ASFormer, UVAST, LTContext, DiffAct, FACT, BaFormer, ActFusion, mstcn, diffact]
      End to end: [EAST]
    metrics: &usual [f1_10, f1_25, f1_50, edit, acc]
    tags: [venue]
    average: true
    highlight: [mstcn, diffact]
  where:
    caption: Where DiffAct gains, and how much of it smoothing gives to MS-TCN.
    datasets: [gtea]
    rows: [mstcn, mode-15, diffact]
    metrics: [f1_50, f1_class_50_head, f1_class_50_tail, boundary_f1_5]
    baseline: mstcn
    hide: [signature]
    width: column
  smoothing:
    caption: MS-TCN's rerun under a mode filter, by its window in frames.
    datasets: [gtea, 50salads]
    rows: [mstcn, mode-5, mode-15, mode-31, mode-61]
    tags: [window]
    metrics: [f1_50, edit, acc]
    hide: [names, marks, signature]
    width: column
  ablation:
    caption: A third party's variants of DiffAct's inference.
    heading: Variant
    datasets: [gtea]
    rows: [diffact, random, uncertain, pgm]
    tags: [uncertain, PGM]
    metrics: [f1_50, edit, acc]
    difference_from: diffact
    hide: [signature]
    width: column
  per-split:
    caption: DiffAct's rerun on each split.
    datasets: [gtea]
    rows: [diffact]
    metrics: *usual
    by: split
    hide: [signature]
figures:
  qualitative: {kind: timeline, datasets: [gtea], video: S1_Cheese_C1, rows: [mstcn, diffact], title: false}
  thresholds: {kind: curve, datasets: [gtea], rows: [mstcn, mode-15, diffact], x: iou, width: column}
  per-class: {kind: classes, datasets: [gtea], rows: [mstcn, diffact], width: column}
  confusion: {kind: confusion, datasets: [gtea], rows: [diffact], width: column}
  lengths: {kind: lengths, datasets: [gtea], rows: [mstcn, mode-15, diffact], width: column}
  errors: {kind: errors, datasets: [gtea], rows: [mstcn, mode-15, diffact], metrics: [f1_50], width: column}
