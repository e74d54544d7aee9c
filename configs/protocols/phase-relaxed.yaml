name: phase-relaxed
description: The M2CAI16 challenge's script, with its bug. SV-RCNet, TMRNet, Trans-SVNet, Surgformer and DACAT.
family: phases
relaxed: script
order: videos-then-phases
absent: skip
undefined: skip
spread: sample
scores: [acc, phase_precision, phase_recall, phase_jaccard]
