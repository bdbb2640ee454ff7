# Peripheral artery disease of the legs, after "Model-Based Algorithms for Detecting Peripheral Artery Disease Using
# Administrative Data From an Electronic Health Record Data System". That paper's code lists are not in its text:
# these were built from its categories and the CMS code lists.
name: pad
title: peripheral artery disease
threshold: 0.45

words:
  legs: [lower extremity, lower extremities, lower limb, leg, legs]
  vascular:
    - (claudicat*|abi|abis|arter*|vascular|bypass|stent*|angio*|ischemi*|ischaemi*|amputat*|bka|aka|ulcer*|gangrene|pulses)
    - (cad|chf|cva|tia|ckd|esrd|copd|htn|hld|dm|dm2|t2dm|mi|cabg|dvt|statin|aspirin|asa|plavix|clopidogrel|cilostazol|smok*)

concepts:
  pad:
    terms:
      - (peripheral|periph) (artery|arterial|vascular|vasc) (|occlusive|obstructive) (disease|dz|insufficiency)
      - peripheral (occlusive|obliterative|atherosclerotic) (artery|arterial|vascular) disease
      - (lower extremity|lower limb|leg) (artery|arterial) (|occlusive|obstructive) (disease|insufficiency)
      - (critical|chronic|chronic critical) (limb|lower limb|leg|lower extremity) (ischemia|ischaemia)
      - (|chronic) limb threatening (ischemia|ischaemia)
      - (atherosclerosis|arterial insufficiency|arterial disease) (,|of|of the|in the) (|both|bilateral|right|left) <legs>
      - atherosclerosis of (|the) native (artery|arteries) of (|the) (|both|bilateral|right|left) (<legs>|extremities)
      - (aortoiliac|aorto iliac|femoropopliteal|fem pop|tibial|infrainguinal|iliac|SFA) (|artery|arterial) occlusive disease
      - (arteriosclerosis obliterans|peripheral atherosclerosis|leriche syndrome|arterial occlusive disease)
      - (PAD|pad|PVD|PAOD|PVOD|CLTI|CLI|ASPVD)
    other_senses:
      - id: pad.vitreous_detachment
        terms: [PVD]
        when:
          sections: [vitreous, fundus, lens]
          before: [acute, hemorrhagic, partial, complete]
          after: [od, os, ou, "(|,|in|of) (|the) (right|left|both) eye*", \( posterior]
          near: [vitre*, floater*, flashes, weiss, retina*, erm, macula*, tear*, syneresis]
      - id: pad.pvd_in_an_eye_note
        terms: [PVD]
        when: {around: [vitre*, floater*, od, os, ou, iop, retinal, glaucoma, cataract*]}
        unless: {near: [<vascular>, peripheral, leg, legs, foot, feet]}
      - id: pad.a_pad
        terms: [PAD, pad]
        when:
          before:
            - (abd|abdominal|heating|heat|heated|cooling|fat|eye|gauze|foam|telfa|heel|peri|lap|laparotomy|bovie|grounding|chux|bed|k)
            - (sanitary|incontinence|alcohol|metatarsal|met|finger|thumb|felt|gel|toe|knee|adenoid|sterile|absorbent|maxi|mini|one|per|kerlix|dry|moist|cotton|crutch|thermal|defib*)
          after: [count, sign, test, site*, (|was|were|is) (applied|placed|changed|removed|soaked|saturated), (a|per) day, /day, applied, placed, changed, in place, all (pressure|bony)]
      - id: pad.small_letters
        terms: [pad]
        unless: {before: [<history> (|of), known, severe, "(cad|chf|htn|dm|ckd|copd|hld)(,|/| and)"], after: [s/p, (with|w/) claudication, ", (cad|chf|htn|dm|ckd|copd|hld)"]}
      - id: pad.intensive_care
        terms: [PAD]
        when: {near: [pas, pcwp, wedge, cvp, swan]}
      - id: pad.other_arteries
        terms: [arterial occlusive disease]
        when: {near: [carotid*, coronary, cerebral, renal, mesenteric, retinal, vertebral, subclavian, intracranial, upper extremit*]}
        unless: {near: [<legs>, femoral, iliac, popliteal, tibial]}

  claudication:
    role: supporting
    terms: [(|intermittent) claudication, claudicant, claudicating, claudicates]
    other_senses:
      - id: pad.other_claudication
        when:
          before: [(neurogenic|neurologic*|neuro|spinal|pseudo|venous|jaw|tongue|masseter|arm|upper extremity|upper limb) (|type)]
          after: [(of|in) (|the|her|his) (jaw|tongue|arm*)]

  abi: {use: abi, role: supporting}

codes:
  icd9cm: ["440.2*", "440.3*", "440.4", "443.9"]
  icd10cm: ["I70.2*", "I70.3*", "I70.4*", "I70.5*", "I70.6*", "I70.7*", "I70.92", "I73.9"]
  icd10who: ["I70.2*", "I73.9"]
  snomed: ["399957001", "840580004", "400047006"]
history_codes: {icd9cm: ["440.3*"], icd10cm: ["I70.3*", "I70.4*", "I70.5*", "I70.6*", "I70.7*", "Z95.820", "Z98.62"]}
# These mean a limb other than a leg. In I70.?38 and I70.?48 the 8 is a part of the lower leg, so they stay.
ignore_codes:
  icd10cm: ["I70.?08", "I70.?18", "I70.?28", "I70.?68", "I70.?98", "I70.25", "I70.35", "I70.45", "I70.55", "I70.65", "I70.75"]
seed_codes:
  icd9cm: ["443.9"]
  icd10cm: ["I73.9"]
code_sides:
  right: {icd10cm: ["I70.?01", "I70.?11", "I70.?21", "I70.?3?", "I70.?61", "I70.?91"]}
  left: {icd10cm: ["I70.?02", "I70.?12", "I70.?22", "I70.?4?", "I70.?62", "I70.?92"]}
  both: {icd10cm: ["I70.?03", "I70.?13", "I70.?23", "I70.?63", "I70.?93"]}

code_groups:
  related:
    title: diabetic angiopathy, leg ulcer, arterial embolism or gangrene
    codes:
      icd9cm: ["249.7*", "250.7*", "443.81", "444.22", "444.81", "445.02", "707.1*", "785.4"]
      icd10cm: ["E08.51", "E08.52", "E09.51", "E09.52", "E10.51", "E10.52", "E11.51", "E11.52", "E13.51", "E13.52",
        "I74.3", "I74.5", "I75.02*", "I96", "L97.*"]
      icd10who: ["E10.5", "E11.5", "E13.5", "E14.5", "I74.3", "I74.5", "I79.2", "L97", "R02"]
  revascularisation:
    codes:
      icd9proc: ["00.55", "00.60", "17.56", "38.08", "38.18", "38.38", "38.48", "39.25", "39.29", "39.50", "39.90"]
      # Bypass, dilation, extirpation, replacement and supplement, from the common iliac artery down.
      icd10pcs: ["041C*", "041D*", "041H*", "041J*", "041K*", "041L*", "041M*", "041N*", "041P*", "041Q*", "041R*", "041S*",
        "041T*", "041U*", "041V*", "041W*", "047C*", "047D*", "047H*", "047J*", "047K*", "047L*", "047M*",
        "047N*", "047P*", "047Q*", "047R*", "047S*", "047T*", "047U*", "047V*", "047W*", "04CC*", "04CD*",
        "04CH*", "04CJ*", "04CK*", "04CL*", "04CM*", "04CN*", "04CP*", "04CQ*", "04CR*", "04CS*", "04CT*",
        "04CU*", "04CV*", "04CW*", "04RC*", "04RD*", "04RH*", "04RJ*", "04RK*", "04RL*", "04RM*", "04RN*",
        "04RP*", "04RQ*", "04RR*", "04RS*", "04RT*", "04RU*", "04RV*", "04RW*", "04UC*", "04UD*", "04UH*",
        "04UJ*", "04UK*", "04UL*", "04UM*", "04UN*", "04UP*", "04UQ*", "04UR*", "04US*", "04UT*", "04UU*",
        "04UV*", "04UW*",
        # Bypass to the iliac arteries or the leg from the aorta or the axillary artery, and drug-eluting leg stents.
        "0410??6", "0410??7", "0410??8", "0410??D", "0410??F", "0410??G", "0410??H", "0410??J", "0410??K", "0410??Q",
        "0315??6", "0315??7", "0315??8", "0315??9", "0315??B", "0315??C", "0316??6", "0316??7", "0316??8", "0316??9",
        "0316??B", "0316??C", "X27H*", "X27J*", "X27K*", "X27L*", "X27M*", "X27N*", "X27P*", "X27Q*", "X27R*", "X27S*",
        "X27T*", "X27U*"]
      # 37254 to 37299 replaced 37220 to 37235 in 2026.
      cpt: ["37254", "37255", "37256", "37257", "37258", "37259", "3726?", "3727?", "3728?", "3729?",
        "3722?", "37230", "37231", "37232", "37233", "37234", "37235", "35302", "35303", "35304", "35305", "35351",
        "35355", "35371", "35372", "35556", "35558", "35565", "35566", "35570", "35571", "35583", "35585", "35587",
        "35621", "35646", "35647", "35654", "35656", "35661", "35665", "35666", "35671"]
  imaging:
    title: vascular imaging
    codes:
      icd9proc: ["88.42", "88.48", "88.77"]
      icd10pcs: ["B40D*", "B40F*", "B40G*", "B41D*", "B41F*", "B41G*", "B42F*", "B42G*", "B42H*", "B43F*", "B43G*",
        "B43H*", "B44F*", "B44G*", "B44H*"]
      cpt: ["93922", "93923", "93924", "93925", "93926", "73706", "73725", "75630", "75635", "75710", "75716"]

pool: [pad, related]
rule:
  - {codes: 2}
  - {codes: 1, mentions: 1}

features:
  code: {measure: flag_per_code, concept: [pad, related], source: billing, merge: [["443.9", "I73.9"]]}
  revascularisation: {measure: flag, concept: revascularisation, source: procedure, title: any leg revascularisation}
  imaging:
    measure: flag
    concept: imaging
    source: procedure
    same_encounter_as: {concept: [pad, related], source: billing}
    title: arterial imaging at a visit with a PAD code
  two_encounters: {measure: flag, at_least: 2, concept: [pad, related], source: billing, title: two or more PAD visits}
  specialist:
    measure: flag
    concept: [pad, related]
    source: billing
    specialty: [cardiology, vascular surgery, cardiovascular, interventional radiology, podiatr, wound]
    title: a PAD visit with a specialist
  text_log: {measure: log, source: text, title: visits whose notes affirm PAD (log)}
  claudication: {measure: flag, concept: claudication, source: text, title: claudication in the notes}
  abnormal_abi: {measure: flag, concept: abi, source: text, title: an ABI of at most 0.9 or at least 1.4}

examples:
  - {text: "Diabetes and [[peripheral arterial disease]] of the left leg.", laterality: left}
  - {text: "PMH: CAD, [[PVD]], gout"}
  - {text: "Flashes and a new floater: [[PVD]] OS", status: none}
  - {text: "Known primary antibody deficiency ([[PAD]]).", status: none}
  - {text: "A foam [[pad]] was applied.", status: none}
  - {text: "She denies rest pain or [[claudication]].", concept: claudication, status: negated}
  - {text: "Lumbar stenosis with neurogenic [[claudication]].", status: none}
  - {text: "ABI [[0.64]] on the right and 1.05 on the left.", concept: abi, value: 0.64, laterality: right}
  - {text: "ABI 1.1 (normal [[0.9]]-1.3)", status: none}
