# Diabetic retinopathy of any grade. Diabetic macular edema counts, as it does in ICD-9-CM and ICD-10-CM.
name: diabetic_retinopathy
title: diabetic retinopathy
exam_sections: [fundus, vitreous]

words:
  grade: [background, proliferative, nonproliferative, non proliferative, preproliferative, pre proliferative]
  edema: [edema, oedema]
  # Their severity is not that of the retinopathy.
  complication: [<edema>, (DME|CSME|CSDME|CIDME), maculopathy, vitreous, detachment]
  eye:
    - (eye|eyes|ocular|ophth*|optom*|retin*|macul*|fundus|fovea*|vitre*|glaucoma*|cataract*|microaneurysm*)
    - (od|os|ou|iop|oct|dfe|prp|ppv|nvd|nve|nvi|nvg|cme|npdr|avastin|eylea|lucentis|vegf)
  diabetes: [(diabet*|dm|dm1|dm2|dmii|t1dm|t2dm|iddm|niddm|a1c|hba1c|insulin|metformin)]

concepts:
  diabetic_retinopathy:
    terms:
      - (|<grade>) diabetic retinopathy
      - diabetic <grade> retinopathy
      - (background|nonproliferative|non proliferative|preproliferative|proliferative) retinopathy
      - (DM|diabetes|diabetes related) retinopathy
      - (|clinically significant) diabetic (|cystoid) macular <edema>
      - clinically significant macular <edema>
      - diabetic (maculopathy|retinal disease|vitreous hemorrhage|vitreous haemorrhage|tractional retinal detachment)
      - retinopathy
      - (NPDR|BDR|BGDR|PPDR|CSME|CSDME|CIDME)
      - (PDR|DME)
      - <grade> DR
    cased_terms: [DR]
    categories:
      mild:
        axis: severity
        terms: [mild, minimal]
        not_for: <complication>
        codes: {icd9cm: ["362.04"], icd10cm: ["E08.32*", "E09.32*", "E10.32*", "E11.32*", "E13.32*"], snomed: ["312903003"]}
      moderate:
        axis: severity
        terms: [moderate, mod, moderately severe]
        not_for: <complication>
        codes: {icd9cm: ["362.05"], icd10cm: ["E08.33*", "E09.33*", "E10.33*", "E11.33*", "E13.33*"], snomed: ["312904009"]}
      severe:
        axis: severity
        terms: [severe]
        not_for: <complication>
        codes: {icd9cm: ["362.06"], icd10cm: ["E08.34*", "E09.34*", "E10.34*", "E11.34*", "E13.34*"], snomed: ["312905005"]}
      nonproliferative:
        axis: type
        terms: [(non|pre) proliferative, (non|pre)proliferative, background, (NPDR|BDR|BGDR|PPDR)]
        codes:
          icd9cm: ["362.01", "362.03", "362.04", "362.05", "362.06"]
          icd10cm: ["E08.32*", "E09.32*", "E10.32*", "E11.32*", "E13.32*",
            "E08.33*", "E09.33*", "E10.33*", "E11.33*", "E13.33*", "E08.34*", "E09.34*", "E10.34*", "E11.34*", "E13.34*"]
          snomed: ["390834004", "312903003", "312904009", "312905005"]
      proliferative:
        axis: type
        terms: [proliferative, PDR]
        codes: {icd9cm: ["362.02"], icd10cm: ["E08.35*", "E09.35*", "E10.35*", "E11.35*", "E13.35*"], snomed: ["59276001"]}
    other_senses:
      - id: dr.other_retinopathy
        terms: [retinopathy, (background|nonproliferative|non proliferative|proliferative) retinopathy]
        when:
          before: [(hypertensive|htn|nondiabetic|rubella|serous|sickle|sickle cell|radiation|solar|valsalva|purtscher*|pigmentary|autoimmune|toxic|hiv|stasis|plaquenil|hydroxychloroquine|hcq|associated)]
          after: [of prematurity]
      - id: dr.retinopathy_needs_diabetes
        terms: [retinopathy, (background|nonproliferative|non proliferative|proliferative) retinopathy]
        unless: {near: [<diabetes>]}
      - id: dr.doctor_drive_or_delayed_release
        terms: [DR]
        when:
          before: [by, per, to, from, see, sees, saw, cc, mg, hla, (up|appointment|appt|visit|discussed|managed) with]
          after: [<number> mg, tablet*, capsule*, / ec]
      - id: dr.two_letters_need_a_grade_or_side
        terms: [DR]
        unless:
          sections: [fundus]
          before:
            - (mild|moderate|severe|no|without|w/o|h/o|signs of|evidence of|<history> of)
            - <diabetes> (|mellitus) (with|w/|c/b|complicated by)
          after: [od, os, ou]
          near: [retinopathy, dme, macular <edema>]
      - id: dr.drug_reference
        terms: [PDR]
        when: {near: [desk reference, brachytherapy, drug resistan*]}
      - id: dr.medical_equipment
        terms: [DME]
        when: {near: [equipment, supplier*, supplies, vendor*, company, walker, wheelchair, cpap, commode, oxygen, home health]}
      - id: dr.abbreviation_needs_the_eye
        terms: [PDR, DME, BDR]
        unless: {sections: [fundus, vitreous], near: [<diabetes>], around: [<eye>]}

  retinal_signs:
    role: supporting
    terms:
      - (microaneurysm|venous beading|IRMA|NVD|NVE)
      - (dot blot|dot and blot) (hemorrhage|haemorrhage|heme)
      - neovascularization (of the disc|elsewhere)
    other_senses:
      - id: dr.sign_needs_the_eye
        unless: {sections: [fundus, vitreous], around: [<eye>]}

  retinal_laser:
    role: supporting
    terms: [(panretinal|pan retinal) (photocoagulation|laser), (focal|grid) laser, PRP]
    other_senses:
      - id: dr.platelet_rich_plasma
        terms: [PRP]
        when: {near: [platelet*, plasma, serum tears]}
      - id: dr.laser_needs_the_eye
        terms: [PRP, (focal|grid) laser]
        unless: {sections: [fundus], around: [<eye>]}

rules:
  cues:
    - {id: dr.referred, means: uncertain, phrases: [referred for (|an) evaluation of], forward: {words: 2}}

codes:
  icd9cm: ["362.0*"]
  icd10cm: ["E08.31*", "E08.32*", "E08.33*", "E08.34*", "E08.35*", "E08.37*",
    "E09.31*", "E09.32*", "E09.33*", "E09.34*", "E09.35*", "E09.37*",
    "E10.31*", "E10.32*", "E10.33*", "E10.34*", "E10.35*", "E10.37*",
    "E11.31*", "E11.32*", "E11.33*", "E11.34*", "E11.35*", "E11.37*",
    "E13.31*", "E13.32*", "E13.33*", "E13.34*", "E13.35*", "E13.37*"]
  icd10who: ["H36.0"]
  snomed: ["4855003", "390834004", "59276001", "312903003", "312904009", "312905005", "399876000", "312912001",
    "420789003", "422034002", "1551000119108", "1501000119109", "97331000119101"]
history_codes:
  icd10cm: ["E08.355*", "E08.37*", "E09.355*", "E09.37*", "E10.355*", "E10.37*", "E11.355*", "E11.37*", "E13.355*",
    "E13.37*"]
# The seventh character is the side. In shorter codes, such as E11.311, a final 1 means macular edema.
code_sides:
  right: {icd10cm: ["E0?.3??1", "E1?.3??1"]}
  left: {icd10cm: ["E0?.3??2", "E1?.3??2"]}
  both: {icd10cm: ["E0?.3??3", "E1?.3??3"]}
code_groups:
  # Diabetes with an eye complication that the code does not name.
  diabetic_eye_disease:
    codes:
      icd9cm: ["249.5*", "250.5*"]
      icd10cm: ["E08.39", "E09.39", "E10.39", "E11.39", "E13.39"]
      icd10who: ["E10.3", "E11.3", "E12.3", "E13.3", "E14.3"]

rule:
  - {codes: 2}
  - {codes: 1, mentions: 1}

examples:
  - {text: "Moderate [[NPDR]] in the left eye.", laterality: left, category: [moderate, nonproliferative]}
  - {text: "Dilated exam shows no [[diabetic retinopathy]].", status: negated}
  - {text: "Her brother lost his sight to [[proliferative diabetic retinopathy]].", status: family}
  - {text: "Type 1 diabetes, complicated by neuropathy and [[retinopathy]]."}
  - {text: "Diabetes and hypertensive [[retinopathy]].", status: none}
  - {text: "Type 2 diabetes without [[retinopathy]].", status: negated}
  - {text: "DM without retinopathy or [[DME]].", status: negated}
  - {text: "Mild [[non-proliferative DR]] in the right eye.", laterality: right}
  - {text: "Diabetes: follow up with [[DR]] Okafor.", status: none}
  - {text: "DM without nephropathy and with [[PDR]]."}
  - {text: "Mild [[DR]] OU", laterality: both}
  - {text: "DIABETES PER HER PCP, [[DR]]. OKAFOR.", status: none}
  - {text: "Omeprazole [[DR]] 20 mg, metformin 500 mg", status: none}
  - {text: "Looked up the dose in the [[PDR]].", status: none}
  - {text: "OCT shows worse [[DME]] OD.", laterality: right}
  - {text: "The [[DME]] supplier will bring diabetic shoes.", status: none}
  - {text: "Quiet after [[PRP]] OS.", concept: retinal_laser}
  - {text: "Had a [[PRP]] injection of the knee.", status: none}
