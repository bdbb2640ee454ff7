# A diagnosis is its ICD-9-CM code, its ICD-10-CM code and its name. `#` and `@` stand for the digit of the side.
# Within any group the first entries are the commonest; an entry is repeated to make it commoner.
diagnoses:
  # Eyes
  xfs_glaucoma:
    - "365.52 H40.14#1 Pseudoexfoliation glaucoma"
    - "365.52 H40.14#2 Pseudoexfoliation glaucoma"
    - "365.52 H40.14#3 Pseudoexfoliation glaucoma"
  xfs_lens: ["366.11 H26.8 Pseudoexfoliation of lens capsule", "366.11 H25.89 Pseudoexfoliation of lens capsule"]
  open_angle_glaucoma: ["365.11 H40.10X1 Open-angle glaucoma", "365.12 H40.12#1 Low-tension glaucoma"]
  glaucoma_suspect: ["365.01 H40.01# Glaucoma suspect", "365.04 H40.05# Ocular hypertension"]
  pigment_dispersion: ["364.53 H21.23# Pigment dispersion syndrome", "365.13 H40.13#1 Pigmentary glaucoma"]
  eye_trauma: ["364.77 H21.55# Angle recession", "379.32 H27.11# Subluxation of lens"]
  routine_eye:
    - "367.4 H52.4 Presbyopia"
    - "375.15 H04.12# Dry eye"
    - "367.1 H52.1# Myopia"
    - "379.21 H43.81# Vitreous degeneration"
    - "362.56 H35.37# Macular pucker"
    - "372.14 H10.45 Allergic conjunctivitis"
  cataract: ["366.16 H25.1# Nuclear cataract", "366.15 H25.01# Cortical cataract"]
  pseudophakia: ["V43.1 Z96.1 Pseudophakia"]
  family_eye_disease: ["V19.11 Z83.511 Family history of glaucoma"]

  # Legs. Every group from here to `embolism` puts a patient in the coded pool.
  pad_unspecified: ["443.9 I73.9 Peripheral vascular disease"]
  pad_silent:
    - "440.20 I70.20# Atherosclerosis of leg arteries"
    - "440.20 I70.209 Atherosclerosis of leg arteries"
    - "440.29 I70.29# Atherosclerosis of leg arteries"
  pad_claudication:
    - "440.21 I70.21# Atherosclerosis of leg with claudication"
    - "440.21 I70.213 Atherosclerosis of both legs with claudication"
    - "440.4 I70.92 Chronic total occlusion of a leg artery"
  pad_limb_threat:
    - "440.22 I70.22# Atherosclerosis of leg with rest pain"
    - "440.23 I70.2@5 Atherosclerosis of leg with ulcer"
    - "707.15 L97.5#9 Foot ulcer"
    - "440.24 I70.26# Atherosclerosis of leg with gangrene"
    - "785.4 I96 Gangrene"
    - "444.22 I74.3 Thrombosis of a leg artery"
  pad_graft: ["440.30 I70.30# Atherosclerosis of bypass graft", "440.31 I70.41# Atherosclerosis of vein graft"]
  rule_out:
    - "443.9 I73.9 Peripheral vascular disease"
    - "443.9 I73.9 Peripheral vascular disease"
    - "443.9 I73.9 Peripheral vascular disease"
    - "440.20 I70.209 Atherosclerosis of leg arteries"
    - "440.21 I70.21# Atherosclerosis of leg with claudication"
  foot_care:
    - "250.70 E11.51 Diabetes with circulatory disorder"
    - "443.81 E11.51 Diabetic angiopathy"
    - "443.9 I73.9 Peripheral vascular disease"
    - "440.20 I70.203 Atherosclerosis of leg arteries"
  neuropathic_ulcer: ["707.15 L97.5#9 Foot ulcer", "707.14 L97.4#9 Heel ulcer", "785.4 I96 Gangrene"]
  venous_ulcer: ["707.12 L97.2#9 Calf ulcer", "707.13 L97.3#9 Ankle ulcer", "707.10 L97.9#9 Leg ulcer"]
  embolism: ["444.22 I74.3 Embolism of a leg artery", "445.02 I75.02# Atheroembolism", "444.81 I74.5 Iliac embolism"]
  leg_pain:
    - "729.5 M79.606 Leg pain"
    - "724.4 M54.16 Lumbar radiculopathy"
    - "729.82 R25.2 Cramp"
    - "459.81 I87.2 Venous insufficiency"

  # Airways
  asthma:
    - "493.90 J45.909 Asthma"
    - "493.00 J45.20 Mild intermittent asthma"
    - "493.92 J45.901 Asthma with exacerbation"
    - "493.10 J45.40 Moderate persistent asthma"
    - "493.81 J45.990 Exercise-induced bronchospasm"
    - "493.82 J45.991 Cough variant asthma"
  airway_symptom:
    - "786.07 R06.2 Wheezing"
    - "786.05 R06.02 Shortness of breath"
    - "466.0 J20.9 Acute bronchitis"
    - "519.11 J98.01 Acute bronchospasm"
    - "486 J18.9 Pneumonia"
  family_asthma: ["V17.5 Z82.5 Family history of asthma"]

  # Skin
  melanoma:
    - "172.5 C43.59 Melanoma of the back"
    - "172.6 C43.6# Melanoma of the right arm"
    - "172.3 D03.39 Melanoma in situ of the cheek"
    - "172.7 C43.7# Melanoma of the right calf"
    - "172.4 C43.4 Melanoma of the scalp"
    - "172.9 C43.9 Malignant melanoma"
  past_melanoma: ["V10.82 Z85.820 Personal history of melanoma"]
  melanoma_staging: ["785.6 R59.0 Enlarged lymph nodes", "196.3 C77.3 Lymph node metastasis"]
  uncertain_lesion: ["238.2 D48.5 Skin neoplasm of uncertain behavior"]
  skin_finding:
    - "702.19 L82.1 Seborrheic keratosis"
    - "216.5 D22.5 Nevus of trunk"
    - "702.0 L57.0 Actinic keratosis"
    - "709.09 L81.4 Lentigines"
    - "V76.43 Z12.83 Skin cancer screening"
    - "173.31 C44.319 Basal cell carcinoma of face"
    - "695.3 L71.9 Rosacea"

  # Lasting conditions
  hypertension: ["401.9 I10 Hypertension", "401.1 I10 Benign hypertension"]
  lipids: ["272.4 E78.5 Hyperlipidemia", "272.2 E78.2 Mixed hyperlipidemia"]
  diabetes: ["250.00 E11.9 Type 2 diabetes", "250.02 E11.65 Uncontrolled diabetes", "250.60 E11.42 Diabetic neuropathy"]
  smoking: ["305.1 F17.210 Tobacco use"]
  former_smoking: ["V15.82 Z87.891 Former smoker"]
  coronary: ["414.01 I25.10 Coronary artery disease", "412 I25.2 Old myocardial infarction"]
  carotid: ["433.10 I65.29 Carotid stenosis"]
  heart: ["427.31 I48.91 Atrial fibrillation", "428.0 I50.9 Heart failure", "424.1 I35.0 Aortic stenosis"]
  antiplatelet: ["V58.66 Z79.82 Long-term aspirin", "V58.63 Z79.02 Long-term antiplatelet"]
  kidney: ["585.9 N18.9 Chronic kidney disease", "585.4 N18.4 Chronic kidney disease, stage 4"]
  copd: ["496 J44.9 COPD", "492.8 J43.9 Emphysema"]
  rhinitis: ["477.9 J30.9 Allergic rhinitis", "477.0 J30.1 Hay fever"]
  sinusitis: ["473.9 J32.9 Chronic sinusitis", "471.9 J33.9 Nasal polyps"]
  eczema: ["691.8 L20.9 Atopic dermatitis"]
  steroids: ["V58.65 Z79.51 Long-term inhaled steroid"]
  reflux: ["530.81 K21.9 Reflux"]
  obesity: ["278.00 E66.9 Obesity", "278.01 E66.01 Morbid obesity"]
  sleep: ["327.23 G47.33 Sleep apnea", "780.52 G47.00 Insomnia"]
  mood: ["311 F32.9 Depression", "300.00 F41.9 Anxiety", "296.80 F31.9 Bipolar disorder"]
  thyroid: ["244.9 E03.9 Hypothyroidism", "241.1 E04.2 Multinodular goiter"]
  arthritis: ["715.90 M19.90 Osteoarthritis", "274.9 M10.9 Gout", "714.0 M06.9 Rheumatoid arthritis"]
  bones: ["733.00 M81.0 Osteoporosis", "268.9 E55.9 Vitamin D deficiency"]
  migraine: ["346.90 G43.909 Migraine"]
  prostate: ["600.00 N40.0 Enlarged prostate", "185 C61 Prostate cancer"]
  breast: ["V10.3 Z85.3 History of breast cancer", "174.9 C50.919 Breast cancer"]
  hearing: ["389.9 H91.90 Hearing loss"]
  sun_damage: ["692.74 L57.8 Sun-damaged skin"]
  past_skin_cancer: ["V10.83 Z85.828 History of non-melanoma skin cancer"]
  scar: ["709.2 L90.5 Scar"]

  # Reasons for other visits
  preventive:
    - "V70.0 Z00.00 Annual examination"
    - "V04.81 Z23 Vaccination"
    - "V76.51 Z12.11 Colon cancer screening"
    - "V58.69 Z79.899 Long-term medication"
  musculoskeletal:
    - "719.46 M25.56# Knee pain"
    - "719.41 M25.51# Shoulder pain"
    - "719.45 M25.55# Hip pain"
    - "723.1 M54.2 Neck pain"
    - "728.71 M72.2 Plantar fasciitis"
    - "354.0 G56.0# Carpal tunnel syndrome"
    - "845.00 S93.40#A Ankle sprain"
    - "726.32 M77.1# Tennis elbow"
    - "831.00 S43.004A Shoulder dislocation"
  acute:
    - "465.9 J06.9 Upper respiratory infection"
    - "724.5 M54.9 Back pain"
    - "780.79 R53.83 Fatigue"
    - "599.0 N39.0 Urinary tract infection"
    - "789.00 R10.9 Abdominal pain"
    - "786.50 R07.9 Chest pain"
    - "461.9 J01.90 Acute sinusitis"
    - "780.4 R42 Dizziness"
    - "462 J02.9 Sore throat"
    - "466.0 J20.9 Acute bronchitis"
    - "782.1 R21 Rash"
    - "786.05 R06.02 Shortness of breath"
    - "285.9 D64.9 Anemia"
    - "564.00 K59.00 Constipation"
    - "785.1 R00.2 Palpitations"
    - "787.91 R19.7 Diarrhea"
    - "782.3 R60.0 Edema"
    - "380.4 H61.23 Impacted earwax"
    - "790.29 R73.09 Abnormal glucose"
    - "787.02 R11.0 Nausea"
    - "692.9 L25.9 Contact dermatitis"
    - "788.1 R30.0 Dysuria"
    - "682.9 L03.90 Cellulitis"
    - "486 J18.9 Pneumonia"
    - "780.2 R55 Syncope"
    - "110.1 B35.1 Nail fungus"
    - "053.9 B02.9 Shingles"
    - "592.0 N20.0 Kidney stone"
    - "599.70 R31.9 Hematuria"
    - "787.20 R13.10 Dysphagia"
    - "276.1 E87.1 Hyponatremia"
    - "783.21 R63.4 Weight loss"
    - "455.6 K64.9 Hemorrhoids"
    - "487.1 J11.1 Influenza"
    - "562.11 K57.32 Diverticulitis"
    - "008.8 A08.4 Viral gastroenteritis"
    - "784.7 R04.0 Nosebleed"
    - "574.20 K80.20 Gallstones"
    - "388.30 H93.19 Tinnitus"
    - "550.90 K40.90 Inguinal hernia"
    - "708.9 L50.9 Hives"
    - "333.94 G25.81 Restless legs"
    - "351.0 G51.0 Facial palsy"
    - "443.0 I73.00 Raynaud phenomenon"
    - "088.81 A69.20 Lyme disease"
    - "435.9 G45.9 Transient ischemic attack"

# The chance of each lasting condition, for each risk group that a patient is in.
rates:
  everyone:
    {hypertension: 0.15, lipids: 0.12, diabetes: 0.06, smoking: 0.13, rhinitis: 0.07, sinusitis: 0.02, eczema: 0.02,
     reflux: 0.13, obesity: 0.14, sleep: 0.09, mood: 0.17, migraine: 0.04, scar: 0.005}
  older:
    {hypertension: 0.4, lipids: 0.35, diabetes: 0.14, former_smoking: 0.15, coronary: 0.1, carotid: 0.02, heart: 0.11,
     antiplatelet: 0.08, kidney: 0.07, copd: 0.06, steroids: 0.015, arthritis: 0.22, hearing: 0.07, sun_damage: 0.03,
     past_skin_cancer: 0.03}
  female: {thyroid: 0.13, bones: 0.12, breast: 0.04, migraine: 0.05}
  male: {thyroid: 0.03, prostate: 0.13}
  pad:
    {hypertension: 0.5, lipids: 0.5, coronary: 0.35, carotid: 0.2, antiplatelet: 0.45, kidney: 0.15, former_smoking: 0.2}
  asthma: {rhinitis: 0.5, sinusitis: 0.17, eczema: 0.14, steroids: 0.4, reflux: 0.17, obesity: 0.12, sleep: 0.08}
  melanoma: {sun_damage: 0.45, past_skin_cancer: 0.25, scar: 0.35}

cpt:
  office_visit: ["99213", "99214", "99212", "99215"]
  emergency_visit: ["99283", "99284"]
  laboratory: ["80053", "80061", "85025", "83036", "84443", "93000"]
  eye_visit: ["92014", "92012"]
  glaucoma_test: ["92083", "92133", "92020"]
  cataract_surgery: ["66984", "66982"]
  arterial_study: ["93922", "93923", "93925", "93924"]
  angiography: ["75710", "75716", "75635"]
  angioplasty: ["37224", "37226", "37221", "37225", "37228"]
  foot_treatment: ["99213", "97597", "11042", "11721"]
  airway_procedure: ["94060", "94010", "94640", "94664", "95012"]
  skin_pathology: ["88305"]
  excision: ["11603", "11604", "11606"]
  node_biopsy: ["38525", "38500"]

# The ICD-9 procedure code, then the ICD-10-PCS codes for the right and the left leg.
operations:
  angioplasty: [["39.50", "047K3ZZ", "047L3ZZ"], ["39.90", "047C3DZ", "047D3DZ"]]
  bypass: [["39.29", "041K09L", "041L09L"], ["39.29", "041K0JL", "041L0JL"]]
  embolectomy: [["38.08", "04CK0ZZ", "04CL0ZZ"]]
  amputation: [["84.11", "0Y6P0Z0", "0Y6Q0Z0"], ["84.15", "0Y6H0Z1", "0Y6J0Z1"]]
