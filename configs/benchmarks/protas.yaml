# Run inside a checkout of ProTAS after its prediction step, or name the checkout with --root.
note: Predictions from a checkout of ProTAS, at each run's last epoch, under the protocol of its own evaluator.
data: data
datasets: [gtea, 50salads, breakfast]
protocol: east
metrics: [acc_foreground]  # its Acc-bg
models:
  protas:
    title: ProTAS ({model})
    path: results/{model}/{dataset}/epoch{epoch}/split_{split}
