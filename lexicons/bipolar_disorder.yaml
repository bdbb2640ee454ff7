# Bipolar disorder of either type, or a manic episode.
# Codes: chosen from the ICD titles.
name: bipolar_disorder
title: bipolar disorder

concepts:
  bipolar_disorder:
    sided: false
    terms:
      - bipolar
      - manic (depression|depressive|episode)
      - BPAD
      - (hypomanic|mixed affective) episode
    other_senses:
      - id: bipolar.needs_the_mind
        terms: [bipolar]
        unless:
          after: [disorder*, affective, disease, illness, depress*, mani*, type, i, ii, "1", "2", d/o]
          sections: [past_history, problems]
          around: [psychiatr*, lithium, mood, depress*, anxiety, schizo*, manic]
      - id: bipolar.device
        terms: [bipolar]
        when:
          after: [cauter*, electro*, forceps, coagul*, lead*, montage*, hemiarthroplasty, prosthesis, pacing, diathermy]

codes:
  icd9cm: ["296.0*", "296.1*", "296.4*", "296.5*", "296.6*", "296.7", "296.80", "296.89"]
  icd10cm: ["F30.*", "F31.*"]
  snomed: ["13746004", "371596008", "83225003"]
history_codes:
  icd9cm: ["296.05", "296.06", "296.1*", "296.45", "296.46", "296.55", "296.56", "296.65", "296.66"]
  icd10cm: ["F30.3", "F30.4", "F31.7*"]
  snomed: ["400998002"]

rule:
  - {codes: 2}
  - {codes: 1, mentions: 1}

examples:
  - {text: "Lithium for [[bipolar]] disorder."}
  - {text: "Her mother has [[manic depression]].", status: family}
  - {text: "Hemostasis with [[bipolar]] cautery.", status: none}
