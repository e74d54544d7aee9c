# Every 25th frame of Cholec80's test videos, as YuemingJin/TMRNet (ab1b51ca) has them.
extends: cholec80
root: TMRNet/code/eval/matlab-phase
ground_truth: {path: 'gt-phase/{video}-phase.txt', columns: [frame, label]}
