# The public runs beside published rows. `make results` writes results/paper from this file.
note: >-
  Third parties' public runs, not the papers' own. Breakfast's digest is of labels whose split 1 was rebuilt from public
  annotations and not checked against the official files.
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
  mstcn:
    title: MS-TCN, rerun
    path: Self-Action/results/{dataset}/split_{split}
    datasets: [gtea, 50salads]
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
tables:
  main:
    caption: Comparison with published methods. The reruns are third parties' public predictions.
    rows:
      Pre-extracted features:
        [MS-TCN, MS-TCN++, SSTDA, BCN, ASRF, ASFormer, UVAST, LTContext, DiffAct, FACT, BaFormer, ActFusion, mstcn, diffact]
      End to end: [EAST]
    tags: [venue]
    average: true
    highlight: [mstcn, diffact]
  ablation:
    caption: A third party's variants of DiffAct's inference.
    datasets: [gtea]
    rows: [diffact, random, uncertain, pgm]
    tags: [uncertain, PGM]
    metrics: [f1_50, edit, acc]
    difference_from: diffact
    width: column
  per-split:
    caption: DiffAct's rerun on each split.
    datasets: [gtea]
    rows: [diffact]
    by: split
