"""What the status of a diagnosis, problem, note, appointment or order says about the row."""

import re

from nlp_pheno.vocabulary.names import plain

# The first that fits wins, both among a cell's readings and among a row's columns.
_PATTERNS = {
    "deleted": r".*(delet|inerror|erroneous|retract|void|removed|expunge|duplicate).*|error|invalid|wrongpatient",
    "refuted": r".*(refut|ruledout|disprove|excluded|notpresent).*|negative|(known)?absent|no(history|hx).*",
    "cancelled": r".*(cancel|noshow|didnotattend|dna$|leftwithout|lwbs|rescheduled|bumped|refus|declin|withheld).*"
    r"|.*(not|never|didnt|doesnt|isnt|wasnt|unableto)(yet|currently|been|be)?(done|given?|taken?|taking|took|performed|administer|start|seen"
    r"|dispensed|filled|applied|received|pickedup|using).*"
    r"|(med|medication|dose|mar|auto|automatically)?(held|missed|omitted|skipped).*"
    r"|(mar|dose)hold|holddose|donot(perform|give).*|revoked|denied(approval)?|wasted|(med|medication|drug)(not|un)available",
    "planned": r"scheduled|planned|booked|proposed|proposal|future|pending|pended|draft|preparation|waitlist(ed)?"
    r"|intended|due",
    "family": r".*(family|famhx|fhx|relative).*|fh|mother|father|sibling|sister|brother",
    "uncertain": r".*(provisional|differential|unconfirmed|notconfirmed|possibl|probabl|suspect|suspici|presum|working"
    r"|preliminary|tentative|query|question|ruleout|unverified|uncertain|underinvestigation).*|ro|likely",
    "resolved": r"resolved.*|inactive|(in)?remission|cured|past|historical|historyof",
}
STATUSES = list(_PATTERNS)
_IN_FORCE = re.compile(
    r"\d*|active|current|chronic|acute|recurren(ce|t)|relapse|confirmed.*|definite|present|final.*|amended|corrected"
    r"|appended|addend.*|signed|unsigned|cosigned|auth.*|complete.*|incomplete|finished|closed|open|arrived|inprogress"
    r"|discharged?|triaged|onleave|fulfilled|sent|verified|given|administered|stopped|discontinued|onhold|dispensed"
    r"|(patient)?tak(en|ing).*|given.*|newbag|(re)?started|ratechange|rateverify|bolus|push|applied"
    r"|ordered|resulted|registered|superseded|unknown|(primary|secondary|principal|admitting|admission|discharge).*"
)
_DRUG_ON_HOLD = re.compile(
    r"(active|med|medication|order|provider|pharmacy|placed|temporar(y|ily))?"
    r"((on)?hold(ing)?|suspended|paused)((for|per|by|until|due).*)?"
)
# An order that was in force, and was cut short. RE2.
STOPPED = r"(?i)stop|discontinu"
# Why a row with each status is left out.
REASONS = {
    "deleted": "deleted or entered in error",
    "refuted": "ruled out",
    "cancelled": "cancelled or not done",
    "planned": "only planned",
    "family": "about a relative",
    "uncertain": "not confirmed",
}


def status(text: str) -> str | None:
    """The meaning of a status cell, or None if the row is in force. An unknown word raises ValueError."""
    word = plain(text.removesuffix(".0"))
    found = next((meaning for meaning, pattern in _PATTERNS.items() if re.fullmatch(pattern, word)), None)
    if text.strip() == "?":
        return "uncertain"
    if found or _IN_FORCE.fullmatch(word):
        return found
    raise ValueError


def drug_status(text: str) -> str | None:
    """As `status`, but a drug on hold is not being taken. A claim or a visit on hold still took place."""
    return "cancelled" if _DRUG_ON_HOLD.fullmatch(plain(text)) else status(text)


def stop_reason(text: str) -> str | None:
    """The status that a reason for stopping implies. Most imply none: a duplicate therapy was still taken."""
    if re.fullmatch(r".*(inerror|erroneous|entryerror|errorentry|wrong(patient|chart)).*|error", plain(text)):
        return "deleted"
    return "cancelled" if re.search("never(started|taken|took|filled|given)", plain(text)) else None


def answer(text: str) -> str | None:
    """The word "no" if a cell, such as one under `given`, says no."""
    return "no" if re.fullmatch("no?|0|f|false|never|none|negative|absent", plain(text.removesuffix(".0"))) else None
