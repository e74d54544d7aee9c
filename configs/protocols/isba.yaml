name: isba
description: TCFPN-ISBA. Means over videos, without background or padding segments, and Breakfast at one frame a second.
family: weak
drop: [background, padding]
average: per-video
score_every: {breakfast: 15}
scores: [acc, acc_action, segment_iou, segment_iod]
