# What the installed vocabularies lack: everyday names of conditions, and the wordings of procedures, devices and social
# facts. glossary.py says what each key means. Abbreviations are in abbreviations.yaml.
condition:
  Crohn's disease: {terms: [Crohn's]}
  infectious mononucleosis:
    terms: [mononucleosis, mono]
    other_senses: {after: [spot, test*, screen*, "(|:) <number>", vision, therapy, filament, polar], near: [lymphs, eos, baso*, neut*]}
  influenza:
    terms: [flu]
    other_senses:
      before: [stomach, (h|h.|haemophilus|hemophilus), cold and, (vaccinated|vaccination|immunized) (for|against)]
      after: [shot*, vaccin*, immuniz*, jab, mist, like, season, swab, test*, screen*, (and|or) pneumo* (shot*|vaccin*)]
  Parkinson's disease:
    terms: [Parkinson's]
    other_senses: {before: [wolff, wolf, "(dr|mr|mrs|ms)(|.)"], after: [white, plus]}
  systemic lupus erythematosus:
    terms: [lupus]
    others: [cutaneous lupus erythematosus, discoid lupus erythematosus, lupus nephritis]
    other_senses:
      before: [discoid, cutaneous, neonatal, tumid, drug induced]
      after: [anticoag*, inhibitor, vulgaris, pernio, panel, profile, like]

ambiguous:
  blood clot: {names: [clot], others: [deep vein thrombosis, pulmonary embolism, venous thromboembolism, thrombosis]}

procedure:
  cataract surgery:
    terms: [cataract (extraction|removal|operation|surgeries), "cataract (|was|were) (removed|extracted)", (removal|extraction) of (|the|a) (|left|right) cataract]
    kinds: [phacoemulsification, phaco, (pseudophakia|pseudophakic), (extracapsular|intracapsular) extraction of lens]
    coded_as: [phacofragmentation]
    context: [cataract*, lens, iol]
  cesarean section:
    terms: [(cesarean|caesarean|cesarian|caesarian) (|section|delivery), c section]
    other_senses: {before: [born (by|via) (|a|an) (|repeat|emergency|elective)]}
    lacks: A child's note may name the mother's operation.
    codes: {icd9cm: ["654.2*"], icd10cm: ["O34.21*", "O82"], icd10pcs: ["10D00Z0", "10D00Z1", "10D00Z2"]}
  colonoscopy:
    kinds: [ileocolonoscopy]
    other_senses: {before: [virtual, ct]}
  coronary artery bypass graft:
    terms: [(coronary|coronary artery|aortocoronary|heart|cardiac) bypass (|graft|grafting|surgery)]
    kinds: ["(double|triple|quadruple|quintuple) bypass", "(single|two|three|four|five|2|3|4|5) vessel bypass"]
    coded_as: [bypass anastomosis for heart revascularization]
    other_senses: {after: [machine, time]}
    codes: {icd10pcs: ["0210*", "0211*", "0212*", "0213*"]}
  dialysis:
    is_ongoing: true
    terms: [renal dialysis, (dialyzed|dialysed|dialyzes|dialyses)]
    kinds: [(hemodialysis|haemodialysis), peritoneal dialysis, (hemodiafiltration|haemodiafiltration), (|continuous) renal replacement therapy]
    other_senses: {before: [zonular, retinal, equilibrium, "(need for|future|anticipation of|preparation for|close to)"]}
    context: [renal, kidney*, esrd, fistula, nephro*]
    codes: {icd10pcs: ["5A1D*", "3E1M39Z"]}
  hernia repair:
    terms: [(herniorrhaphy|hernioplasty), hernia (surgery|operation), "hernia (|was|were) (repaired|fixed)"]
    kinds: ["repair of (|the|a|an) (|left|right|bilateral) (|inguinal|femoral|umbilical|ventral|incisional|hiatal) hernia"]
  tonsillectomy:
    terms: ["tonsils (|were) (removed|taken out|out)", removal of (|the|his|her) tonsils]
    kinds: [adenotonsillectomy, "tonsil (|was) (removed|taken out)"]
    codes: {icd10pcs: ["0CTP*"]}

device:
  continuous positive airway pressure:
    lacks: ICD has no code for its use at home. Z99.89 is for any device, and the procedure codes are for hospital ventilation.
  coronary stent:
    terms: [(coronary artery|cardiac|heart) stent, (coronary|coronary artery|cardiac) stenting]
    kinds: ["(LAD|RCA|circumflex) (stent|stenting)", "(stent|stenting) (|placement|placed) (to|of|in) (|the) (|proximal|mid|distal) (LAD|RCA|circumflex|left anterior descending|right coronary)"]
    codes: {icd10cm: ["Z95.5"]}
  feeding tube:
    terms: [tube (feed|feeding|fed)]
    kinds: [gastrostomy, feeding jejunostomy, "(PEG|G|J|GJ|jejunostomy|Dobhoff|Dobbhoff) tube"]
  implantable cardioverter defibrillator:
    names: [defibrillator]
    terms: ["(implantable|implanted|internal) (|cardiac|cardioverter) defibrillator", (cardioverter|pacemaker) defibrillator, defibrillator (implant|implantation|placement)]
    coded_as: [automatic (|implantable) cardiac defibrillator, cardiac resynchronization defibrillator]
    other_senses: {before: [wearable, external], after: ["(9|10|11|ix)", code*, coding]}
    context: [cardi*, pacemaker, pacer, shock*, implant*, ventricular, ejection, interrogat*, generator]
    codes: {icd10pcs: ["0JH??8Z", "0JH??9Z"]}
  insulin pump:
    terms: [insulin infusion pump, continuous subcutaneous insulin infusion]
    kinds: [omnipod]
  intrauterine device:
    terms: [intrauterine (contraceptive device|system)]
    kinds: [(mirena|paragard|kyleena|liletta)]
    context: [contracept*, uter*, strings, birth control]
    codes: {icd10cm: ["Z97.5", "Z30.430", "Z30.431", "Z30.433"]}
  ostomy:
    names: [stoma]
    kinds: [colostomy, ileostomy, urostomy, ileal conduit, stoma (bag|pouch|appliance|output)]
    lacks: It is of the bowel or bladder. Tracheostomy and gastrostomy have drafts of their own.
  pacemaker:
    terms: [(cardiac|permanent) pacemaker, pacer]
    kinds: ["(atrial|ventricular|AV|A V) paced", paced rhythm]
    other_senses: {before: [wandering (|atrial), ectopic (|atrial), gastric, diaphragmatic, temporary (|transvenous), intraoperative (|cardiac)]}
    codes: {icd9proc: ["37.81", "37.82", "37.83"], icd10pcs: ["0JH??4Z", "0JH??5Z", "0JH??6Z", "0JH??7Z"]}
  stent:
    terms: [(stenting|stented)]
    others: [coronary stent, ureteral stent, biliary stent, carotid stent]
    lacks: It takes a stent at any site.
    codes: {icd10cm: ["Z95.5"]}

social fact:
  divorce:
    terms: [divorced]
    other_senses: {near: [parents]}
  food insecurity:
    terms: [food insecure, (lack of|not enough|cannot afford|can't afford|unable to afford) food, (runs|ran|running) out of food]
    kinds: [(uses|relies on|goes to) (|a|the) food (bank|pantry)]
    coded_as: [lack of adequate food]
  homelessness:
    terms: [(homeless|unhoused|undomiciled|houseless), no fixed (abode|address), lack of housing]
    kinds: ["(lives|living|lived|sleeps|sleeping|stays|staying) (in|at) (a|the) shelter", "(lives|living|lived|sleeps|sleeping) on the street", "(lives|living|lived) in (a|his|her|their) (car|tent)", sleeping rough, unsheltered]
    other_senses: {before: ["(works|worked|working|volunteers|volunteering) (at|in|with|for) (|a|the)"]}
  incarceration:
    terms: [(incarcerated|imprisoned|imprisonment|jailed), in (jail|prison), (prisoner|inmate), (jail|prison) (time|sentence|term), (from|out of) (jail|prison)]
    coded_as: [imprisonment and other incarceration, release from prison]
    other_senses:
      before: [works, worked, working]
      after: [of war]
      near: [hernia*, herniorrhaphy, omentum, omental, bowel, strangulat*, sac, fat, iris, vitreous, uterus, reduc*, inguinal, umbilical,
        fracture*, fragment*, tendon]
  lack of health insurance:
    terms: [uninsured, "(has no|without|lacks|does not have) (|any) (|health|medical) insurance", no (health|medical) insurance]
  living alone:
    terms: ["(lives|live|living|lived|resides|residing) (|at home) (alone|by himself|by herself|by themselves|on his own|on her own)"]
  unemployment:
    terms: [(unemployed|jobless), not (|currently|presently) employed, (lost|lose) (his|her|their) job, laid off, (been|is|currently) out of work]
    other_senses: {before: ["(may|might|could|will|would|to)"]}
