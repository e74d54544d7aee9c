# FACT's copy. Written from its README and readers, and not tried on its real labels.
name: egoprocel
title: EgoProceL
credit: Bansal et al.
ground_truth: groundTruth/{video}.txt
mapping: mapping.txt
splits:
  1: split1.test
background: [0]  # by its id
padding: []
