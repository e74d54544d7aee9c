# Clone these GitHub repositories side by side, put the labels in data/ beside them, and name that folder with --root:
#   Nshwei/Self-Action at 9f0d08fb
#   vbhavank/ProbabilisticActionSegmentRefiener at f92cc4fd
#   greenrhyno/NeuralNetwork-Viterbi at 73f2a82b
note: >-
  Third parties' public runs, not the papers' own. The Breakfast figures that ship with tas-harness rest on labels
  for split 1 that were rebuilt from public annotations and not checked against the official files.
data: data
datasets: [gtea, 50salads, breakfast]
models:
  mstcn:
    path: Self-Action/results/{dataset}/split_{split}
    datasets: [gtea, 50salads]
  diffact:
    path: ProbabilisticActionSegmentRefiener/rafid/GTEA-Trained-S{split}/without_mask
    datasets: [gtea]
  diffact-uncertain:
    path: ProbabilisticActionSegmentRefiener/rafid/GTEA-Trained-S{split}/most_uncertain
    datasets: [gtea]
  diffact-pgm:
    path: ProbabilisticActionSegmentRefiener/rafid/GTEA-Trained-S{split}/most_uncertain_segment_PGM
    datasets: [gtea]
  diffact-random:
    path: ProbabilisticActionSegmentRefiener/rafid/GTEA-Trained-S{split}/random
    datasets: [gtea]
  nn-viterbi:
    path: NeuralNetwork-Viterbi/results
    datasets: [breakfast]
    splits: [1]
