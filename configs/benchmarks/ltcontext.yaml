# Run inside a checkout of LTContext after a test with saving turned on, and name the labels with --data.
# Its path names no split: give a run's with --split, or let `tas-harness init` find the split of each run.
note: Predictions from a checkout of LTContext, under the protocol of the code released with its paper.
data: data
datasets: [gtea, 50salads, breakfast]
protocol: ltcontext
models:
  ltcontext:
    title: LTContext ({model})
    path: experiments/results/{dataset}/{model}/{video}/pred.npy
    labels: ids
    reproduces: LTContext
