name: mucon
description: MuCon and ATBA. No class is dropped.
family: weak
drop: []
scores: [acc, acc_action, segment_iou, segment_iod]
