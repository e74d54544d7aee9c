name: cholec80
title: Cholec80
credit: Twinanda et al.
fps: 25
score_every: 25  # as most papers do
ground_truth:
  path: phase_annotations/{video}-phase.txt
  columns: [frame, label]
classes: [Preparation, CalotTriangleDissection, ClippingCutting, GallbladderDissection,
          GallbladderPackaging, CleaningCoagulation, GallbladderRetraction]
background: []
boundaries:  # any other phase forgives the one before it (late) and the one after it (early)
  GallbladderDissection: {late: [ClippingCutting], early: [GallbladderPackaging, CleaningCoagulation]}
  GallbladderPackaging: {late: [GallbladderDissection], early: [CleaningCoagulation, GallbladderRetraction]}
  CleaningCoagulation: {late: [GallbladderDissection, GallbladderPackaging], early: [GallbladderRetraction]}
  GallbladderRetraction: {late: [GallbladderPackaging, CleaningCoagulation], early: []}
splits:
  test: [video41, video42, video43, video44, video45, video46, video47, video48, video49, video50,
         video51, video52, video53, video54, video55, video56, video57, video58, video59, video60,
         video61, video62, video63, video64, video65, video66, video67, video68, video69, video70,
         video71, video72, video73, video74, video75, video76, video77, video78, video79, video80]
expect: {videos: 40, classes: 7, seconds_a_video: 2450}
