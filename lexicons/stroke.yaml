# Ischemic or hemorrhagic stroke, now or in the past. A transient ischemic attack only supports it.
# Codes: adapted from Quan et al., "Coding algorithms for defining comorbidities in ICD-9-CM and ICD-10 administrative
# data", 2005 (cerebrovascular disease), narrowed to stroke.
name: stroke
title: stroke
course: acute

concepts:
  stroke:
    terms:
      - stroke
      - (cerebrovascular|cerebral vascular) (accident|insult)
      - CVA
      - (cerebral|cerebellar|brain|brainstem|lacunar|pontine|thalamic|MCA|PCA|ACA|cortical|subcortical|basal ganglia|frontal|parietal|occipital|temporal|cerebral artery) (|lobe|territory) (infarct|infarction)
      - (intracerebral|cerebral|intraparenchymal|cerebellar|thalamic|pontine|basal ganglia) (hemorrhage|haemorrhage)
      - (aneurysmal|spontaneous) subarachnoid (hemorrhage|haemorrhage)
      - cerebrovascular (infarct|infarction)
      - (capsular|internal capsule|putaminal|hemispheric|watershed|corona radiata) (infarct|infarction)
      - (intracerebral|cerebral|brain) (bleed|hematoma|haematoma)
      - (brain|brainstem|putaminal|lobar) (hemorrhage|haemorrhage)
      - (infarct|infarction) (of|in) the (|left|right) (brain|cerebellum|pons|thalamus|basal ganglia|internal capsule)
    other_senses:
      - id: stroke.other_meaning
        terms: [stroke]
        when:
          before: [heat, sun, breast, back, brush, heart and, code]
          after: [volume, index, work, scale, protocol, code, alert, team, prevention, prophylaxis, work up, workup,
            risk, like]
      - id: stroke.costovertebral_angle
        terms: [CVA]
        when:
          after: [tender*, angle, pain, percussion, (or|and) (flank|spinal|suprapubic|spine|vertebral)]
          near: [costovertebral, tenderness]
      - id: stroke.kidney
        when: {before: [renal]}

  tia:
    title: transient ischemic attack
    role: supporting
    sided: false
    terms: [transient (ischemic|ischaemic) attack, TIA]

codes:
  icd9cm: ["430", "431", "433.?1", "434.?1", "436", "438.*"]
  icd10cm: ["I60.*", "I61.*", "I63.*", "I69.0*", "I69.1*", "I69.3*"]
  snomed: ["230690007", "422504002", "432504007", "274100004", "371041009", "230698000"]
history_codes: {icd9cm: ["438.*", "V12.54"], icd10cm: ["I69.*", "Z86.73"], snomed: ["275526006"]}
code_groups:
  tia:
    codes:
      icd9cm: ["435.*"]
      icd10cm: ["G45.0", "G45.1", "G45.2", "G45.8", "G45.9"]
      snomed: ["266257000"]

rule:
  - {codes: 2}
  - {codes: 1, mentions: 1}

examples:
  - {text: "Left-sided weakness since a [[CVA]] in May."}
  - {text: "Her father died of a [[stroke]].", status: family}
  - {text: "Mild right [[CVA]] tenderness.", status: none}
  - {text: "The [[stroke]] volume is 60 mL.", status: none}
