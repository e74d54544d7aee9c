# Clone colincsl/TemporalConvolutionalNetworks (at cccdf868) from GitHub, and name the clone with --root.
note: The TCN paper's own saved predictions (Lea et al., CVPR 2017), on its own labels and folds, under its own protocol.
datasets: [tcn-50salads-mid, tcn-50salads-eval]
protocol: tcn
cite: [ED-TCN]
models:
  ed-tcn:
    title: ED-TCN (saved run)
    key: P
    reproduces: ED-TCN
    datasets:
      tcn-50salads-mid:
        path: predictions/50Salads/mid/mid_video_ED-TCN_L2_C15/{split}.mat
      tcn-50salads-eval:
        path: predictions/50Salads/eval/eval_video_ED-TCN_L2_C18/{split}.mat
  dilated-tcn:
    title: Dilated TCN (saved run)
    key: P
    datasets:
      tcn-50salads-mid:
        path: predictions/50Salads/mid/mid_video_DilatedTCN_B3_L5/{split}.mat
      tcn-50salads-eval:
        path: predictions/50Salads/eval/eval_video_DilatedTCN_L5_B2/{split}.mat
