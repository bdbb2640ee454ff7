# ConText cues for procedures and drugs, which count only when they were done or taken.
cues:
  - id: plan.procedure
    means: hypothetical
    only_for: [procedure, span]
    verbs: [(plan|schedule|reschedule|book|slate) (|for), (await|postpone|arrange|order|request|intend|want|wish|desire|advise|(put|push) (back|off)), (list|consent|pencil in|put down) for]
    phrases: [upcoming, overdue (|for), due (for|a|an|her|his|its)]
    frame: {denied: negated, unable: negated}
    forward: &offered {words: 8, lists: closed}
    backward: &subject {words: 12, lists: closed}
  - id: plan.wanted
    means: hypothetical
    only_for: procedure
    verbs:
      - (prepare|prep|refer|wait|evaluate|assess|work up|clear|submit) for
      - (anticipate|envisage|contemplate|consider|discuss|propose|suggest|favor|favour|need|warrant|indicate|delay)
      - head (for|toward|towards)
      - (think|talk|counsel) (about|through)
      - (agree|consent) to
    phrases:
      - (pending|(tomorrow|next (week|month|year)) (|for)|interested in)
      - (ready|eligible|keen|referral|appointment|preop|pre op|consultation|npo|nbm|preparation) (for|on)
      - (nervous|anxious|apprehensive|hesitant|undecided|ambivalent) about
      - (anticipation of|clearance for|nearing|approaching)
    frame: {denied: negated, unable: negated}
    forward: *offered
    backward: *subject
  - id: plan.future
    means: hypothetical
    only_for: procedure
    phrases: [(will|intends|intend|intention|recommendation|authorization|auth|options), with a view]
    forward: {words: 10, lists: closed, between: [(for|to|with|include*)], not_between: [(follow up|f/u|see|because)]}
  - {id: plan.due, means: hypothetical, only_for: procedure, phrases: [(|is) (due|to follow)], backward: {words: 0, not_followed_by: [to]}}
  - id: plan.later
    means: hypothetical
    only_for: procedure
    phrases:
      - in (1|5|10|12|one|a|a few|<count>|1-2|2-3|2-4|3-4|3-5|3-6|4-6|6-8|6-12) (days|week|weeks|wks|month|months|year|years|yrs)
      - in (|the) (am|morning)
    forward: {words: 3, between: [for], not_between: [post*]}
    backward: {words: 1, not_between: [(<preposition>|*ed|again|check|visit)]}
  - id: plan.work_up
    means: hypothetical
    only_for: procedure
    phrases: [(evaluation|eval|workup|work up|work-up|candidate|candidacy|consult|consultation|referral|planning|listing|waitlist|(wait|waiting) list)]
    # What is evaluated in a device is how it works.
    backward: {words: 0, not_preceded_by: [(pacemaker|ppm|icd|aicd|defibrillator|shunt|pump|stimulator|graft|stent)], not_followed_by: [(show*|reveal*)]}
  - id: plan.before
    means: hypothetical
    only_for: procedure
    phrases: [prior to, before, ahead of]
    forward: {words: 3, in_sentence: [(clearance|preop*|pre op*|pre-op*|must)], not_in_sentence: [(was|were|had|did|underwent|each|every)]}
  - id: plan.offered
    means: hypothetical
    only_for: [drug, procedure, span]
    verbs: [recommend, offer]
    phrases: [candidate for]
    frame: {denied: negated, unable: negated}
    forward: *offered
    backward: *subject
  - id: plan.option
    means: hypothetical
    only_for: [drug, procedure]
    phrases: [option (|of), alternative, reasonable, step]
    frame: {}
    forward: {words: 4, lists: closed}
    backward: {words: 3}
  - id: plan.start
    only_for: [drug, procedure, span]
    verbs: [(add|start|begin|initiate|try|trial|prescribe|give|administer|need|switch to)]
    frame: {denied: negated, unable: negated, possible: hypothetical, intended: hypothetical}
    forward: {words: 3, lists: closed, not_between: [(for|with|on|and <auxiliary>|increas*|decreas*|stop*|her|his)]}
    backward: {words: 2}
  - id: plan.drug
    only_for: drug
    verbs: [take]
    frame: {denied: negated, unable: negated}
    forward: {words: 4, lists: closed, not_between: [<preposition>]}
  - id: procedure.done
    means: affirmed
    only_for: procedure
    verbs:
      - (undergo|perform|do|have|get|receive|complete|undertake|conduct|attempt|require|repeat|pursue|obtain|tolerate|administer|place|insert|site|give|accomplish|carry out|take place)
      - (proceed (|with|to)|go (ahead|through) (|with)|go for|submit to)
    frame: {denied: negated, unable: negated, possible: hypothetical, intended: hypothetical, under_way: affirmed}
    forward: {words: 6, lists: closed, not_between: [(with|for|in|on|at)]}
    backward: *subject
  - id: procedure.agreed
    only_for: procedure
    verbs: [(accept|attend|choose|elect|opt for|benefit from|like|be)]
    phrases: [(suitable|fit|amenable) (for|to), necessary, feasible]
    frame: {denied: negated, unable: negated, possible: hypothetical, intended: hypothetical}
    forward: {words: 4, lists: closed, not_between: [(in|on|at)]}
    backward: *subject
  - id: drug.refused
    means: negated
    only_for: [drug, procedure, span]
    verbs: [decline, refuse, avoid, reject, turn down, (opt|decide|advise|recommend|elect) against]
    frame: {}
    forward: {words: 8, lists: closed, not_between: [(on|takes|taking|and <auxiliary>)]}
    backward: *subject
  # The loser of a choice.
  - id: procedure.passed_over
    means: negated
    only_for: [drug, procedure]
    phrases: [over]
    forward: {words: 1, in_sentence: [(prefer*|choos*|chose|chosen|opt|opts|opted|elect|elects|elected|favor*|favour*)], not_preceded_by: [(went|go|going|gone|switch*|chang*)], not_between: [<preposition>]}
  - id: procedure.less_liked
    means: hypothetical
    only_for: procedure
    phrases: [to]
    forward: {words: 0, preceded_by: [(prefer|prefers|preferred) (|*) *], not_preceded_by: [(go|going|come|coming|drive|driving|ride|transport*|prior|due)]}
  - id: procedure.not_done
    means: negated
    only_for: [procedure, span]
    verbs: [(cancel|defer|abandon|scrap|shelve|forgo|forego|withhold|dna|call off|stand down|hold off (|on)|opt out of)]
    frame: {}
    forward: {words: 6, lists: closed}
    backward: *subject
  - id: procedure.spared
    means: negated
    only_for: procedure
    verbs: [(abort|withdraw|omit|skip|miss|spare|avert|obviate|preclude)]
    phrases: [(unfit|unsuitable|ineligible|frail) (for|to), contraindicated, unnecessary]
    frame: {}
    forward: {words: 6, lists: closed}
    backward: *subject
  - id: drug.allergy
    means: negated
    only_for: drug
    phrases: [allergy, contraindicated, (allergic|allergy|allergies) to]
    forward: {words: 8, lists: closed, not_between: [(on|takes|taking|for)]}
    backward: {words: 1}
