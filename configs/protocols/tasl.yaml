name: tasl
description: TASL, and ATBA's second pair. IoU and IoD are of classes, not of segments.
family: weak
drop: []
scores: [acc, class_iou, class_iod]
