# Named lists of wordings. In any rule or lexicon, <name> stands for any one of them.
words:
  relative:
    - (mother|father|mom|mum|dad|parent|sister|brother|sibling|sib|twin|son|daughter|aunt|uncle|cousin|niece|nephew)(|s)
    - (grand|grand-|great grand)(mother|father|parent|parents|ma|pa|son|daughter|child)
    - (wife|husband|spouse|partner|boyfriend|girlfriend|friend|roommate|flatmate|housemate|classmate|neighbor|neighbour|coworker|colleague|donor)
    - (relative|relatives|family member|family members|mgm|mgf|pgm|pgf|granny|nana)
    - (one|another|two|three|her|his|their|both) (child|children|kids)
  their: [his, her, their, the, a, an, one, two, both, my, your, "patient's", "the patient's", "pt's", several, multiple]
  kin: [maternal, paternal, mat, pat, older, younger, elder, half, twin, late, identical, first degree, other]
  history: [history, hx, h/o]
  was: [is, was, are, were, has been, have been, had been]
  seen: [seen, noted, found, identified, present, detected, observed, appreciated, visible, evident, visualized, visualised,
    demonstrated, elicited, apparent, reported, confirmed]
  count: [two, three, four, five, six, "2", "3", "4", "5", "6"]
