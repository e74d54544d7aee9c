# Run inside a checkout of ActFusion after its prediction step, or name the checkout with --root.
note: Predictions from a checkout of ActFusion, under the protocol of the code released with its paper.
warning: >-
  ActFusion's code overwrites its prediction folder with anticipation from 30% of each video, so these scores may not
  be of its segmentation. Make main.py stop before its anticipation tests, and predict again.
data: datasets
datasets: [gtea, 50salads, breakfast]
protocol: mstcn-2019
models:
  actfusion:
    title: ActFusion ({model})
    path: result/{model}/{dataset}/split{split}/prediction/{video}.txt
    reproduces: ActFusion
