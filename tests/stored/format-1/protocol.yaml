name: own-headline
description: Other headline scores than the usual five.
family: supervised
scores: [f1_10, f1_25, f1_50, edit, acc, jaccard]
last_segment: short
