# Run inside a checkout of DeST or LaDy after its predictions are saved, or name the checkout with --root.
# LaDy keeps its labels in datasets/, so there add --data datasets.
note: Predictions from a checkout of DeST or a fork of it, under the protocol of the code released with DeST's paper.
data: dataset
datasets: [mcfs-22, mcfs-130, pku-subject, pku-view, lara]
protocol: mstcn-2019
metrics: [f1_75, f1_90]
models:
  dest:
    labels: ids
    path: result/{dataset}/{model}/split{split}/predictions/{video}_refined_pred.npy
    datasets:  # each dataset's folder has capitals that its name lacks
      mcfs-22:
        path: result/MCFS-22/{model}/split{split}/predictions/{video}_refined_pred.npy
      mcfs-130:
        path: result/MCFS-130/{model}/split{split}/predictions/{video}_refined_pred.npy
      pku-subject:
        path: result/PKU-subject/{model}/split{split}/predictions/{video}_refined_pred.npy
      pku-view:
        path: result/PKU-view/{model}/split{split}/predictions/{video}_refined_pred.npy
      lara:
        path: result/LARA/{model}/split{split}/predictions/{video}_refined_pred.npy
        stride: 4  # it predicts every fourth frame
