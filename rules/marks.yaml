# Signs and answers that touch a mention, as regular expressions in any case. The first that fits decides.
# The start and the end of a note read as line breaks. A slow pattern lists the words or signs that it `needs`.
words:
  ticked: ['\[ ?[x✓✔+] ?\]', '[☒☑✓✔■⊠◉]', '_+x_+', '\( ?[x•●*] ?\)']
  unticked: ['\[[ _]{0,3}\]', '[☐□❑○]', '\( {1,3}\)']
  minus: ['(?:[-–−](?:i?ve\b|/[-–−])?|neg|negative|no|absent|0)']
  plus: ['(?:\++(?:i?ve\b|/\+)?|pos|positive|yes)']
  # A sign that touches a word, or follows a marker, is that word's: "Ph(-) leukemia", "RF -ve arthritis".
  marker: ['[a-z]+-?\d+', 'er|pr|rf|ana|anca|ccp|egfr|alk|kras|braf|hpv|hiv|ebv|rh|ph|gram|node|culture|smear|pylori|triple']
  unowned: ['(?<!\w|\b<marker> )']
  # The rest of a question or label, after the term: a few words, or other items after a slash.
  rest: ['(?: ?\([^()\n]{1,30}\))?(?:(?: ?/ ?|,? or |,? and |, | )(?:\w++|-)+){0,4}?']
  # A short answer ends here, where "no" in "Asthma: no attacks" does not.
  stop: ['(?=[ ]?(?:[\n\r\t;,.(|/]|-\s)|\s\s|(?: (?-i:[A-Z])[\w/]*)(?: [\w/]+){0,3}(?:[:?]| - ))']
  line: ['(?:[\n\r]|[ ]{2})[ \t]*']
  modifiers: ['(?:[a-z][a-z/]+ ){0,2}']
  # The rest of a test's name, as in a table of results: " 1/2 Ag/Ab, serum".
  test_name: ['(?:[ /-](?!no\b)\w+){0,3}?[ /](?:a[bg]|antibod(?:y|ies)|antigen|ig[gm]|rna|dna|pcr|naat|screen|test|serology|culture)\b(?:(?:[ /-]|, )\w+){0,4}?']
  column: ['(?:[ ]{2,}|[ ]*(?:[\t|]|\r?\n)[ \t]*)']
marks:
  # The term is part of the name of a clinic, a test or a leaflet.
  - id: name.of_something
    means: excluded
    after: '["”]? (?:clinic|division|department|cent(?:er|re)|associates|institute|foundation|society|tumou?r board|mdt|conference|registry|nurse|educator|service|program(?:me)?|leaflet|booklet|handout|brochure|pamphlet|questionnaire|guidelines?|information (?:sheet|leaflet|booklet))\b'
  - {id: name.other_substance, means: excluded, written: 'smok\w+', after: ' (?:marijuana|cannabis|pot|weed|crack|cocaine|meth\w*)\b(?! and (?:cig|tob))'}
  - id: form.yes_ticked
    means: affirmed
    needs: [y, "yes"]
    after: '<rest>[:?]?\s*(?:(?:<unticked> ?no?\s+)?<ticked> ?y(?:es)?\b|(?:no? ?<unticked>\s+)?y(?:es)? ?<ticked>)'
  - id: form.no_ticked
    means: negated
    needs: ["no", n, absent, never]
    after: '<rest>[:?]?\s*(?:(?:<unticked> ?\w+\s+)+<ticked> ?(?:no?|absent|never)\b|<ticked> ?no?\b(?:<stop>| <unticked>)|(?:y(?:es)? ?<unticked>\s+)?no? ?<ticked>(?! ?\w{4}))'
  - {id: form.no_first, means: negated, before: '<ticked> ?no?\s+<unticked> ?y(?:es)?[\s–—-]+|<unticked> ?y(?:es)?\s+<ticked> ?no?\s+|yes ?(?:<unticked>|_+)\s*no ?<ticked>\s+'}
  - id: form.unanswered
    means: uncertain
    needs: [y, "yes", suspect*, possible*, unsure*, unknown*]
    after: '<rest>[:?]?\s*(?:<unticked> ?y(?:es)?\s+<unticked> ?no?\b|y(?:es)? ?/ ?no?\b(?!\)?:? +[yn]\b)|(?:<unticked> ?\w+\s+)*<ticked> ?(?:suspect|possible|unsure|unknown))'
  - {id: form.crossed, means: negated, after: ':? ?[✗✘]'}
  - id: form.box_empty
    means: negated
    needs: ["]", \), ☐, □, ❑, ○]
    before: '<unticked>[ \t]*(?:[a-z/]+ ){0,3}(?:[a-z]+ ?/ ?)?'
  - id: form.box_ticked
    means: affirmed
    needs: ["]", \), _, ☒, ☑, ✓, ✔, ■, ⊠, ◉]
    before: '<ticked>[ \t]*(?!no\b|denies|possible|suspect|r/o)(?:[a-z]+ )?'
  - {id: form.box_empty_after, means: negated, after: '[:\s]{0,30}<unticked>[ \t]*[\n\r]'}

  # "Asthma/COPD? Yes" does not say which, unless the answer goes on to.
  - id: form.yes_to_another
    means: uncertain
    after: ' ?/ ?(?P<other>\w+) ?[?:]\s*yes(?:\W{1,4}(?P=other)\b(?!,| and|/)|(?=[ ]?[\n\r]|\s\s+[^\s-]))'
  - id: form.no
    means: negated
    needs: ["?", y, "yes"]
    after: '<rest>(?: ?\?|\??\s+\(?y(?:es)? ?/ ?no?\)?:?)\s*(?:no|n|none|never|denies|denied|negative)\b(?!/)'
  - id: form.no_after_label
    means: negated
    needs: ["no", n, none, nil, never, neg, negative, absent, denies, denied, "false", "0", non*, not]
    after: '<rest>(?: ?[:=]\s*| ?[-–—|]+ ?|[ .]*\t\s*|\.{3,} ?)(?:no|n|none|nil|never|neg|negative|absent|denies|denied|false|0(?![.,]\d)|non-?reactive|not (?:present|seen|identified|detected))<stop>'
  # A table may give the reference value, which is negative, before the result or after it.
  - id: table.positive_result
    means: affirmed
    needs: [positive, reactive, detected]
    after: '<test_name><column>(?:(?:negative|non-? ?reactive|not detected)<column>)?(?:positive|reactive|detected)\b(?! for)'
  - id: table.negative_result
    means: negated
    needs: [neg, negative, non*, nr, not]
    after: '<test_name><column>(?:neg|negative|non-? ?reactive|nr|not detected)\b(?! for)'
  - id: score.no_points
    means: negated
    needs: ["0"]
    after: '(?:[^\n:.;,]{0,50}: ?no ?\(0| \(?0(?: points?| pts?)?)\)?(?![.,]\d)(?=[ ]?[\n\r;,)]|\s\s|\.\s| points?\b)'
  - {id: form.no_in_column, means: negated, after: '[ ]+(?:no|n|none|nil|neg|negative|absent)(?=[ ]?[\n\r\t;,]|\s\s|\.\s)'}
  - id: form.unknown
    means: uncertain
    needs: [unknown, unsure, not, uncertain, maybe, possibly, possible, suspected, n, "?"]
    after: '<rest> ?[?:]\s*(?:unknown|unsure|not sure|uncertain|maybe|possibly|possible|suspected|not assessed|n/a|\?)(?!\w)'
  - id: form.yes
    means: affirmed
    needs: [y, "yes", present, positive, "true"]
    after: '<rest> ?(?:[?:=]\s*|[-–—]+ ?|\t\s*)(?:yes\b|y<stop>|present\b|positive\b|true\b)'
  - {id: form.answered, means: affirmed, after: '(?:/\w+)?\? ?(?:in childhood|as a child|since|childhood|mild|in the past)\b'}

  - id: sign.minus_in_brackets
    means: negated
    needs: ["]", \)]
    before: '(?<!\w ?)[(\[] ?<minus> ?[)\]] ?<modifiers>|(?<!\w)[(\[][-–−][)\]]'
  - {id: sign.plus_in_brackets, means: affirmed, before: '(?<![a-z] ?)[(\[] ?<plus> ?[)\]] ?|(?<!\w)[(\[]\+[)\]]'}
  - {id: sign.minus_after, means: negated, after: '[(\[]<minus>[)\]]|(?::| is| was)? ?[-–−](?:i?ve\b|/[-–−])|:? ?⊖|(?: ?:? ?[(\[] ?<minus> ?[)\]]|:? ?[-–−](?=[,;])|[-–−](?=\.(?!\d)|/\w))(?=[ ]?[\n\r\t;,./]|\s\s| (?:od|os|ou|re|le)\b)|[-–−](?= (?-i:[A-Z]\w*)[-–−+])|(?<![a-z])[-–−] ?[\n\r]| ?x0\b'}
  - {id: sign.plus_after, means: affirmed, after: '\(<plus>\)|:? ?\+(?:i?ve\b)|\++(?![\w/]-)(?!\w)|(?: ?:? ?\(<plus>\)| \++)(?=[ ]?[\n\r\t;,.]|/\w|\s\s| (?:od|os|ou|re|le)\b)'}
  - id: sign.minus_in_list
    means: negated
    needs: ["]", \)]
    before: '<unowned>[(\[] ?<minus> ?[)\]] ?<modifiers>'
  - {id: sign.plus_in_list, means: affirmed, before: '[(\[] ?\+ ?[)\]] ?'}
  - id: sign.nil
    means: negated
    needs: [ø, ∅, ⊖, ✗, ✘, °, ve*, ive*]
    before: '(?:[ø∅⊖✗✘]|<unowned>[-–−]i?ve) ?<modifiers>|(?<![\d.] ?)°'
  - {id: sign.plus_or_minus, means: uncertain, before: '(?:\+/-|±) ?'}
  # A minus at the start of a line, or with a statement after its term, is a bullet.
  - {id: sign.minus_in_exam, means: negated, where: exam_row, before: '(?:\S[ ]+|[,:(\t])[-–−]|, [-–−] '}
  - id: sign.minus
    means: negated
    before: '(?:[^\s.-][ ]|[,(])[-–−]'
    after: '(?=[,;.)]|[ ]?[\n\r]|\s\s| [-+]\w)'
  - {id: sign.minus_among_pluses, means: negated, before: '\s\+[a-z][^\n]{0,40}\s+[-–−]', after: '(?=[,;.]|[ ]?[\n\r]|\s\s| [-+]\w)'}
  - {id: sign.plus, means: affirmed, before: '(?:[\s,:(]|\d)\+'}
  - {id: name.of_a_body, means: excluded, before: '\b(?:initiative|society|foundation|institute|association) for '}
  - {id: doubt.like, means: uncertain, after: '[- ]like (?:symptom|ep|ill|feat|les|att)|-like\b'}
  - id: sign.query
    means: uncertain
    needs: ["?"]
    before: '(?:[\s(,:/-]\?{1,3}\)? ?|\w\?)(?:[a-z/]+ )?'
  - {id: sign.query_after, means: uncertain, after: '(?:(?:/| or )\w+| (?:od|os|ou))?(?:\?(?!\w)| ?\(\?\)| \?(?=\s*[\n\r,.;]))'}
  # Columns of a family history table.
  - id: table.relative
    means: family
    after: '[ \t]+(?=(?-i:[A-Z]))(?:<kin> )?<relative>(?=[ ]?[\n\r\t]|\s\s| \d\d\b)'
  - {id: table.negative_family_history, means: family, after: '\s+neg hx\b'}
