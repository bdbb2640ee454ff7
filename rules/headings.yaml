# Headings are known by their letters alone, in any case. One counts where a line starts, with a colon or alone on
# its line, and inside a line only when it is capitalised and has a colon. docs/reading.md explains `extent`.
headings:
  - id: section.family
    section: family
    means: family
    extent: block
    phrases:
      - (|past|pertinent|relevant|significant) (family|fam) (|medical|ocular|eye|cancer|health|skin cancer|derm) <history>
      - (fh|fhx|f/h|fmh|fmhx|fohx|foh|famhx|f hx|fam med hx|pfh|pfhx)
      - (relation|problem relation) (|name) (|age of onset|status) (|comments)
      - (relatives|relatives health|family members)
      - family (history of|history includes|status)
  - id: section.family_and_social
    section: family
    means: family
    unless: [(<habit>|live*|work*|married|widow*|retired|<subject>)]
    extent: block
    phrases: [(|pertinent|relevant) (family (|and) social|social (|and) family) <history>, (fh (|and) sh|sh (|and) fh)]
  - id: section.relative
    section: family
    means: family
    extent: block
    needs_colon: true
    phrases: [family, (|maternal|paternal) (mother|father|sister|brother|siblings|grandmother|grandfather|aunt|uncle)]

  - id: section.past_history
    section: past_history
    means: historical
    phrases:
      - (past|previous|prior|personal|primary|significant) (medical|surgical|ocular|eye|ophthalmic|medical and surgical|) <history>
      - (medical|surgical|ocular|eye|ophthalmic|oncology|oncologic|derm|dermatologic|cardiac|vascular|skin cancer) <history>
      - (resolved|past|inactive|previous|prior|discontinued) (problems|medications|meds|diagnoses)
      - ((pmh|pmhx) (|and) (fh|fhx|psh|pshx)|(|past) medical (|and) family <history>)
      - (pmh|pmhx|psh|pshx|poh|pohx|p o hx|mhx|past illnesses|childhood illnesses|comorbidities|co-morbidities|background)
  - id: section.social
    section: social
    phrases: [(social|personal and social|soc) <history>, (social|shx|sochx|habits)]
  - id: section.problems
    section: problems
    phrases: [(|patient) (|active|current|chronic|ongoing) (problem list|problems), specialty problems]
  - id: section.history
    section: history
    phrases:
      - (chief|presenting) (complaint|complaints)
      - history of (|the) (present|presenting) (illness|complaint)
      - (cc|hpi|hpc|subjective|interval|interval history|brief history|clinical history|patient history|hospital course|course|specialty comments)
      - (reason for|purpose of) (visit|admission|consultation|consult|referral|exam|study)
      - (indication|indications) (|for procedure|for surgery)
      - (family social and allergy history|past medical family and social history|past family and social history)
  - id: section.review_of_systems
    section: review_of_systems
    phrases: [review of (systems|symptoms), systems review, ros]
  - id: section.medications
    section: medications
    phrases:
      - (|current|home|discharge|active) (|outpatient|ocular|eye) (medications|medication|meds|drops|prescriptions)
      - (gtts|rx|drug history|medication list)
  - id: section.allergies
    section: allergies
    means: negated
    only_for: drug
    extent: block
    phrases: [(|drug) (allergies|allergy), allergies intolerances (|ineffective|ineffective medications)]
  - id: section.exam
    section: exam
    phrases:
      - (|physical|ocular|eye|external|fundus|dilated fundus|skin|clinical|main ophthalmology|base eye) (exam|examination)
      - slit lamp (|exam|examination)
      - (optic nerve|optic disc|disc|fundus|macula|retina) (photo|photos|photography|oct)
      - (sle|dfe|anterior segment|posterior segment|biomicroscopy|objective|vitals|vital signs|on examination)
      - (findings|results|labs|laboratory data|imaging|studies|data|investigations|tonometry|gonioscopy|gonio|pathology)
  - id: section.assessment
    section: assessment
    phrases:
      - (assessment|impression|impressions|imp) (|and plan|plan|and recommendations)
      - (|final|discharge|admission|admitting|primary|secondary|principal|preoperative|postoperative|clinical|visit|encounter) (diagnosis|diagnoses)
      - (a/p|a&p|dx|plan|recommendations|conclusion|conclusions|summary|disposition|follow up|discussion|comment)
  - id: section.procedure
    section: procedure
    phrases: [(procedure|procedures|operation) (|performed|note|in detail), description of (|the) procedure]
  - id: section.soap
    section: other
    needs_colon: true
    phrases: [s, o, a, p, pe, sh, history, hx, tobacco, smoking, alcohol, occupation, contact lens, contact lenses]

  - id: section.instructions
    section: instructions
    means: hypothetical
    extent: block
    phrases:
      - patient (education|information|handout|leaflet)
      - (education|teaching|return precautions|warning signs|when to call|what to watch for|side effects|precautions)
  - id: section.risks
    section: risks
    means: hypothetical
    extent: list
    needs_colon: true
    phrases: [(risks|possible complications|potential complications|risks discussed|risks explained|risks include|watch for|call for|options reviewed|options discussed|treatment options)]
  - id: section.denied
    section: denied
    means: negated
    extent: list
    needs_colon: true
    phrases: [(|patient|pt) denies, (negative|neg) for, (pertinent|) negatives, not present, no <history> of, ruled out]
  - id: section.differential
    section: differential
    means: uncertain
    extent: list
    needs_colon: true
    phrases: [differential (|diagnosis|diagnoses|includes|dx), ddx, rule out, r/o]

  # The rows of an eye exam. A row's label needs no colon when it stands among other rows.
  - {id: section.lids, section: lids, extent: row, phrases: [lids (|lashes|and lashes), eyelids, l/l, adnexa]}
  - id: section.conjunctiva
    section: conjunctiva
    extent: row
    phrases: [(conjunctiva|conj) (|sclera|and sclera), sclera, c/s]
  - {id: section.cornea, section: cornea, extent: row, phrases: [cornea, corneas, k]}
  - id: section.anterior_chamber
    section: anterior_chamber
    extent: row
    phrases: [(anterior|ant) (chamber|chambers), ac, a/c]
  - {id: section.iris, section: iris, extent: row, phrases: [(iris|irides) (|pupil|pupils|and pupil|findings|exam), pupil iris]}
  - {id: section.pupils, section: pupils, extent: row, needs_colon: true, phrases: [pupil, pupils]}
  - {id: section.lens, section: lens, extent: row, phrases: [lens, lenses, lens (iol|capsule|status|findings|exam), crystalline lens]}
  - {id: section.implant, section: lens, extent: row, needs_colon: true, phrases: [iol, (anterior|ant) capsule]}
  - {id: section.vitreous, section: vitreous, extent: row, phrases: [(|anterior|ant) (vitreous|vit)]}
  - id: section.fundus
    section: fundus
    extent: row
    phrases: [(|optic) (disc|discs|disk), optic nerve, onh, c/d (|ratio), macula, vessels, periphery, retina, fundus]
  - {id: section.pressure, section: exam, extent: row, needs_colon: true, phrases: [iop, va, angles, angle, ta]}
