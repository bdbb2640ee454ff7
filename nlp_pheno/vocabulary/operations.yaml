# An operation's name is an action and a site. In wordings, SITE is any name of the site, and NOUN its noun.
#   nouns: "kidney transplant", "transplant of the kidney"    verbs: "kidney was transplanted"
#   ending: follows the site's root                           icd10pcs: the root operation
#   also: further wordings                                    coded_as: what only ICD's titles call it
#   only_for: the list below that holds its sites
actions:
  - nouns: [removal, resection]
    verbs: [removed, taken out]
    ending: ectomy
    icd10pcs: Resection
    coded_as: [absence of NOUN]
    only_for: roots
  - nouns: [replacement, arthroplasty]
    verbs: [replaced]
    icd10pcs: Replacement
    also: [(artificial|prosthetic) NOUN, NOUN (prosthesis|hemiarthroplasty), total NOUN,
      NOUN (joint|total) (replacement|arthroplasty)]
    only_for: joints
  - nouns: [replacement]
    verbs: [replaced]
    icd10pcs: Replacement
    only_for: valves
  - nouns: [transplant, transplantation]
    verbs: [transplanted]
    icd10pcs: Transplantation
    also: [transplanted NOUN, SITE (allograft|txp), transplant NOUN]
    coded_as: [NOUN replaced by transplant]
  - {nouns: [repair], verbs: [repaired, fixed], ending: orrhaphy}
  - {nouns: [amputation], verbs: [amputated]}
  - {nouns: [biopsy, biopsies], verbs: [biopsied]}
  - {nouns: [fusion, arthrodesis], verbs: [fused]}

joints: [ankle, elbow, hip, knee, shoulder, wrist]
valves: [aortic valve, mitral valve, pulmonary valve, tricuspid valve, heart valve, valve]
# Operations that are also done on half of the organ, as a hemicolectomy is.
halved: [colectomy, gastrectomy, glossectomy, hepatectomy, laminectomy, laryngectomy, nephrectomy, thyroidectomy]

# The Greek or Latin root of each site, with its variants.
roots:
  adenoid: [adenoid]
  adrenal: [adrenal]
  appendix: [append, appendic]
  breast: [mast, mamm]
  colon: [col]
  esophagus: [esophag]
  gallbladder: [cholecyst]
  hernia: [herni]
  kidney: [nephr]
  larynx: [laryng]
  liver: [hepat]
  ovary: [oophor, ovari]
  pancreas: [pancreat]
  parathyroid: [parathyroid]
  prostate: [prostat]
  rectum: [proct]
  spleen: [splen]
  stomach: [gastr]
  testis: [orchi, orchid]
  thymus: [thym]
  thyroid: [thyroid]
  tonsil: [tonsill]
  uterus: [hyster]

# Words that end the name of a procedure, and endings of such words.
last_words: [ablation, bypass, catheterization, excision, extraction, graft, implantation, insertion, ligation, operation,
  placement, procedure, reconstruction, resection, surgery]
endings: [ectomy, ectomies, otomy, ostomy, oplasty, oscopy, opexy, orrhaphy, ocentesis, odesis, otripsy]

# What is taken from an organ that stays.
lesions: [abscess, adenoma, calculi, calculus, cancer, carcinoma, cyst, foreign, implant, lesion, lump, mass, nodule,
  polyp, quadrant, segment, stone, tissue, tumor]
