# Chronic kidney disease of any stage. Dialysis only supports it, as it is also given for acute injury.
# Codes: adapted from Quan et al., "Coding algorithms for defining comorbidities in ICD-9-CM and ICD-10 administrative
# data", 2005 (renal disease), narrowed to chronic disease.
name: chronic_kidney_disease
title: chronic kidney disease

concepts:
  chronic_kidney_disease:
    sided: false
    terms:
      - chronic (kidney|renal) (disease|failure|insufficiency|impairment|dysfunction)
      - (end stage|endstage|terminal) (kidney|renal) (disease|failure)
      - (CKD|ESRD|ESKD|ESRF)
      - (CRI|CRF)
      - (kidney|renal) (disease|failure|insufficiency) stage
      - stage (2|3|4|5|II|III|IV|V) (kidney|renal) (disease|failure)
      - (chronic|maintenance) (hemodialysis|haemodialysis|dialysis)
      - (diabetic|hypertensive) (nephropathy|kidney disease|renal disease|nephrosclerosis|glomerulosclerosis)
      - chronic (nephropathy|glomerulonephritis|uremia|uraemia)
      - (dialysis|hemodialysis|haemodialysis) dependent
    categories:
      "1": {terms: [(stage|stg|G) 1], codes: {icd9cm: ["585.1"], icd10cm: ["N18.1"], snomed: ["431855005"]}}
      "2": {terms: [(stage|stg|G) 2], codes: {icd9cm: ["585.2"], icd10cm: ["N18.2"], snomed: ["431856006"]}}
      "3": {terms: [(stage|stg|G) 3], codes: {icd9cm: ["585.3"], icd10cm: ["N18.3*"], snomed: ["433144002"]}}
      "4": {terms: [(stage|stg|G) 4], codes: {icd9cm: ["585.4"], icd10cm: ["N18.4"], snomed: ["431857002"]}}
      # End-stage disease too.
      "5":
        terms: [(stage|stg|G) 5, end stage, endstage, (ESRD|ESKD|ESRF), terminal (kidney|renal)]
        codes: {icd9cm: ["585.5", "585.6"], icd10cm: ["N18.5", "N18.6"], snomed: ["433146000", "46177005"]}
    other_senses:
      - id: ckd.equation
        terms: [CKD]
        when: {after: [epi]}
      - id: ckd.needs_the_kidneys
        terms: [CRI, CRF]
        unless:
          sections: [past_history, problems]
          before: [<history> (|of)]
          around: [renal, kidney*, creatinine, dialysis, nephro*, htn, dm]

  dialysis:
    role: supporting
    sided: false
    terms: [(|hemo|haemo)dialysis]

codes:
  icd9cm: ["585.*", "403.*", "404.*"]
  icd10cm: ["N18.*", "I12.*", "I13.*", "E08.22", "E09.22", "E10.22", "E11.22", "E13.22"]
  snomed: ["709044004", "431855005", "431856006", "433144002", "431857002", "433146000", "46177005", "90688005"]
history_codes: {icd9cm: ["V42.0"], icd10cm: ["Z94.0"]}
code_groups:
  dialysis:
    codes:
      icd9cm: ["V45.11", "V56.*"]
      icd10cm: ["Z99.2", "Z49.*"]
      snomed: ["302497006"]

rule:
  - {codes: 2}
  - {codes: 1, mentions: 1}

examples:
  - {text: "Stage 4 [[CKD]] from diabetes.", category: "4"}
  - {text: "[[CKD]], stage 2 pressure ulcer.", category: []}
  - {text: "No known [[chronic kidney disease]].", status: negated}
  - {text: "eGFR 95 by [[CKD]]-EPI.", status: none}
