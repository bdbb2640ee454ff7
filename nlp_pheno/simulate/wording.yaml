# What synthetic clinicians write. A {blank} is filled by the caller, by a term, or by another phrase.

# Long terms are sometimes misspelt.
terms:
  pxf: [PXF, PXF, pseudoexfoliation, pseudoexfoliation, PEX, PXE, XFS, exfoliation syndrome, pseudo-exfoliation]
  pxg: [pseudoexfoliation glaucoma, pseudoexfoliative glaucoma, exfoliation glaucoma, PXF glaucoma, PXG, XFG]
  material: [PXF, PXF material, pseudoexfoliation, pseudoexfoliative material, exfoliation material, PEX material]
  tids: [TIDs, TID, transillumination defects]
  tremble: [phacodonesis]
  pad: [PAD, PAD, PVD, peripheral arterial disease, peripheral artery disease, peripheral vascular disease]
  claudication: [claudication, intermittent claudication]
  wheezy: [asthma, asthma, asthma, bronchial asthma]
  mm: [melanoma, melanoma, malignant melanoma]

phrases:
  # Layout
  history_heading: ["HPI:", "History:", "Subjective:", "HISTORY OF PRESENT ILLNESS:"]
  family_heading: ["Family history:", "FHx:", "FAMILY HISTORY:"]
  exam_heading: ["Exam:", "Objective:", "EXAMINATION:"]
  plan_heading: ["Assessment and Plan:", "A/P:", "Impression:", "ASSESSMENT:"]
  prose_opening: ["Seen today in {specialty}.", "Thank you for involving {specialty} in this patient's care."]
  prose_same: ["{part} findings in both eyes were {right}.", "{part}: {right} in both eyes."]
  prose_differs:
    - "The right {part} showed {right}. The left {part} showed {left}."
    - "{part} on the right: {right}; on the left: {left}."
  relative: [mother, father, sister, brother, aunt, maternal grandmother]
  interval: [6 weeks, 3 months, 4 months, 6 months, 1 year]

  # General care
  visit_reason: ["Here about {reason}.", "Presents with {reason}.", "Main concern today is {reason}."]
  general_exam:
    - "Looks well. Heart regular, lungs clear, abdomen soft."
    - "Afebrile, in no distress."
    - "Vitals stable. No focal findings."
  general_plan:
    - "Supportive care; call if no better in a week."
    - "Labs ordered. Medications reconciled."
    - "Options discussed. Recheck in {interval}."
  general_family: ["{relative} had a stroke.", "{relative} with diabetes.", "{relative} had {pad}."]
  general_other_sense:
    - "Uses a heating pad at night."
    - "Takes gabapentin 300 mg TID."
    - "Has a tender fat pad under the left heel."
    - "Skin exfoliation on both palms after a new detergent."
    - "Excoriation on the forearms from scratching."
    - "Remote shoulder dislocation while skiing."
    - "Last PEX was a year ago, with normal labs."
    - "Wears one pad a day for leakage."

  # Eyes
  eye_history:
    - "Vision about the same. No pain, flashes or new floaters."
    - "Some glare when driving at night."
    - "Here for a pressure check and dilated exam."
    - "Eyes feel gritty by evening."
    - "Small print is getting harder to read."
  eye_other_sense:
    - "Using artificial tears TID."
    - "Finished a course of prednisolone drops TID."
    - "Old PVD in the left eye, floater less noticeable."
    - "Wore an eye pad overnight after a scratch."
    - "Irritation began after a facial exfoliation scrub."
    - "Contact lens wear about ten hours a day."
  pressures: ["IOP {od}/{os}.", "Applanation {od} OD, {os} OS.", "Pressures were {od} and {os} mmHg."]
  cornea: [clear, clear, trace guttata, arcus, mild punctate staining]
  cornea_pigment: [Krukenberg spindle, endothelial pigment]
  chamber: [deep and quiet, "deep, no cell"]
  vitreous: [normal, normal, clear, syneresis, PVD]
  iris_normal: [normal, round and reactive, flat]
  iris_denied: ["no {tids}", "no {material}", "round, no {tids} or {material}", "(-) {tids}", "flat without {tids}"]
  iris_exfoliation:
    - "{material} at pupil margin"
    - "{material} on the ruff, dilates poorly"
    - "peripupillary {tids}, {material}"
    - "white flakes at pupil border"
  iris_defects: ["peripupillary {tids}", "few {tids}", "patchy {tids}, no NVI", "{tids}, mild iridodonesis"]
  iris_spokes: ["radial midperipheral {tids}", "spoke-like {tids}", "concave, {tids} 360"]
  lens_clear: [clear, clear, trace NS]
  cataract: [1+ NS, 2+ NS, 2+ NS with cortical spokes, 3+ NS]
  implant: [PCIOL, PCIOL in the bag, PCIOL with trace PCO, PCIOL with open capsule]
  lens_exfoliation:
    - "{material}"
    - "{material} on anterior capsule"
    - "+{material}"
    - "{material} in a target pattern"
    - "{material}, no {tremble}"
  lens_denied: ["no {material}", "no {material} or {tremble}", "(-) {material}", "neg {material}", "no {tremble}"]
  loose_lens: ["mild {tremble}", "{tremble}", "lens subluxed inferiorly"]
  loose_implant: [pseudophacodonesis, IOL subluxed inferiorly, dislocated IOL]
  xfs_glaucoma:
    - "{pxg} {eye}, pressure at goal on latanoprost."
    - "{pxg} {eye}, moderate stage. Add dorzolamide TID."
    - "Open-angle glaucoma secondary to {pxf}, {eye}."
    - "{pxg} {eye}, no progression on fields."
  xfs_syndrome:
    - "{pxf} {eye} without glaucoma."
    - "{pxf} {eye}. Nerves healthy."
    - "Known {pxf} {eye}, at risk for weak zonules."
    - "No change in {pxf} {eye}."
  xfs_doubt:
    - "?early {pxf} {eye}, recheck dilated."
    - "Possible {pxf} {eye}."
    - "Pigmented angle {eye}: pigment dispersion vs {pxf}."
    - "Cannot exclude {pxf} through this small pupil."
  xfs_not_present:
    - "No sign of {pxf} or pigment dispersion."
    - "Will watch for {pxf} at future visits."
    - "Secondary causes such as {pxf} were not seen."
  xfs_retracted: ["On a dilated look there is no {pxf}; the earlier finding was debris.", "I do not see {pxf} today."]
  xfs_family: ["{relative} has {pxg}.", "{pxf} in {relative}.", "{relative} lost vision from {pxg}."]
  xfs_glaucoma_problem: ["{pxg}", "Glaucoma, pseudoexfoliation", "Capsular glaucoma with pseudoexfoliation of lens"]
  xfs_lens_problem: ["{pxf}", "Pseudoexfoliation of lens capsule"]
  xfs_family_problem: ["Family history of {pxg}", "FHx {pxf}"]
  routine_eye: ["Refractive error, new glasses given.", "Dry eye, lubricate as needed.", "Stable exam {eye}."]
  glaucoma_suspect: ["Glaucoma suspect {eye} by disc appearance.", "Ocular hypertension {eye}, observing."]
  open_angle_glaucoma: ["POAG {eye}, controlled on timolol.", "Open-angle glaucoma {eye}. Brimonidine TID."]
  pigment_dispersion: ["Pigment dispersion {eye}.", "PDS {eye} with dense meshwork pigment."]
  eye_trauma: ["Old blunt injury {eye} with angle recession.", "Remote trauma {eye}, zonules weak."]
  cataract_surgery: ["Cataract extraction with lens implant. Risks were reviewed, including lens dislocation."]
  eye_plan: ["Return in {interval}.", "RTC {interval} with OCT.", "Recheck in {interval}, sooner for any change."]

  # Legs
  pad_silent_history: ["Walks daily and denies {claudication}.", "Feet feel cold. No rest pain."]
  pad_claudication_history:
    - "Reports {leg} calf {claudication} at two blocks."
    - "The {leg} calf cramps on hills and eases with rest."
    - "{claudication} now limits shopping. No rest pain or ulcers."
  pad_limb_threat_history: ["Pain in the {leg} forefoot at night.", "A sore on the {leg} great toe is not healing."]
  pad_silent: ["Asymptomatic {pad}. Statin and aspirin.", "Mild {pad}, {leg} leg.", "Reduced pulses; treat risk factors."]
  pad_claudication:
    - "{pad} with {leg} leg {claudication}. Walking program."
    - "Symptomatic {pad}; start cilostazol."
    - "Occlusive disease of the {leg} superficial femoral artery."
  pad_limb_threat: ["Critical limb ischemia of the {leg} leg.", "Severe {pad} with tissue loss, {leg} foot."]
  pad_past: ["History of {pad}.", "Past history includes {pad} and high cholesterol.", "Known {pad}, on aspirin."]
  pad_doubt: ["Leg pain, r/o {pad}.", "Possible {pad}; arterial studies requested.", "{pad} vs spinal stenosis."]
  pad_excluded: ["No evidence of {pad}.", "Study is negative for {pad}.", "{pad} ruled out; pain is not arterial."]
  pad_not_present: ["Denies chest pain, palpitations or {claudication}.", "No history of {pad}.", "Asks about screening for {pad}."]
  rule_out_history: ["Both legs ache after standing.", "Night cramps in the {leg} calf.", "Cold feet and tingling toes."]
  rule_out: ["Neurogenic claudication from the lumbar spine.", "Muscular leg pain; stretching advised."]
  foot_care_history: ["Diabetic, here for routine foot care.", "Thick nails and numb toes."]
  foot_care: ["Nails debrided. Felt pad placed under the {leg} forefoot.", "Diabetes raises the risk of {pad}; check feet daily."]
  neuropathic_ulcer_history: ["Painless sore under the {leg} foot."]
  neuropathic_ulcer: ["Neuropathic ulcer of the {leg} foot. Offload.", "Ulcer debrided and covered with a foam pad."]
  venous_ulcer_history: ["Weeping sore above the {leg} ankle, with swelling."]
  venous_ulcer: ["Venous ulcer. ABD pad and compression.", "Stasis ulcer without signs of {pad}."]
  embolism_history: ["The {leg} foot turned suddenly cold and pale after missed warfarin."]
  embolism: ["Cardiac embolus to the {leg} leg. Anticoagulate."]
  pulses_weak: ["Pedal pulses faint on the {leg}.", "The {leg} DP is found only by Doppler.", "Feet cool and hairless."]
  pulses_normal: ["Pedal pulses 2+ bilaterally.", "Feet warm, with brisk refill."]
  abi:
    - "ABI right {right}, left {left}."
    - "Right ABI {right}. Left ABI {left}."
    - "Ankle-brachial index was {right} on the right and {left} on the left."
    - "ABI R {right} / L {left} (normal 1.00-1.39)."
  angioplasty: ["Angioplasty of the {leg} leg performed, with good runoff."]
  bypass: ["Underwent {leg} femoral-popliteal bypass."]
  amputation: ["Amputation on the {leg} for gangrene."]

  # Airways
  asthma_history: ["Wheezes with colds and exercise.", "Needs albuterol twice a week.", "Wakes with a tight chest."]
  cough_history: ["Cough for three weeks after a cold.", "Short of breath on stairs."]
  chest_exam: ["Scattered expiratory wheeze.", "Lungs clear.", "Prolonged expiration, no crackles."]
  asthma:
    - "{wheezy}, well controlled on inhaled fluticasone."
    - "Asthma exacerbation. Prednisone for five days."
    - "Moderate persistent {wheezy}, not at goal. Step up."
    - "Known asthmatic; inhaler technique reviewed."
  asthma_past: ["History of {wheezy}.", "Has {wheezy} and carries an inhaler.", "No flare of {wheezy} this year."]
  asthma_doubt: ["Bronchitis vs {wheezy}. Trial of albuterol.", "Possible {wheezy}; spirometry ordered.", "?asthma."]
  asthma_excluded: ["Methacholine challenge negative; no evidence of {wheezy}.", "Cough has cleared. This is not {wheezy}."]
  asthma_not_present: ["No history of {wheezy} or COPD.", "Denies diabetes, {wheezy} and seizures.", "Asthma: no. Seizures: no."]
  asthma_family: ["{relative} has {wheezy}.", "{wheezy} in {relative}."]

  # Skin
  skin_history: ["Here for a full skin check.", "Has noticed a spot that itches.", "Many sunburns when young."]
  skin_exam: ["Scattered nevi and lentigines.", "Waxy papules on the trunk.", "Sun damage on the face and forearms."]
  skin_plan:
    - "Benign lesions. Warning signs of {mm} reviewed."
    - "Nothing today to suggest {mm}."
    - "Sunscreen advised, to lower the risk of {mm} and non-melanoma skin cancer."
    - "Keratoses frozen. Gentle exfoliation is fine."
  melanoma_doubt: ["Irregular dark macule, biopsied to rule out {mm}.", "Atypical nevus vs {mm}; biopsy sent."]
  biopsy_benign: ["Pathology showed a dysplastic nevus, negative for {mm}.", "Biopsy was benign; no {mm} seen."]
  melanoma_excision: ["Biopsy confirmed {tumour}. Wide excision today.", "{tumour}, excised with clear margins."]
  melanoma_follow_up: ["History of {tumour}, no sign of recurrence.", "{tumour}, s/p excision. Scar is clear."]
  melanoma_past: ["Had a {mm} removed.", "History of {mm}, treated by excision."]
  melanoma_family: ["{relative} had {mm}.", "{mm} in {relative}.", "No family history of {mm}."]
