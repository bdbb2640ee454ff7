"""Whom a mention is about. A relative who is the subject makes it theirs, unless they only inform or care."""

from dataclasses import dataclass

from nlp_pheno.definitions.rules import BORN_TO, RELATIVE_WHO, RELATIVES_OWN, SAME_RELATIVE, Rules
from nlp_pheno.text.assertion.claims import Claims
from nlp_pheno.text.assertion.parsing import Parse
from nlp_pheno.text.assertion.relatives import is_relative, sex_of
from nlp_pheno.text.assertion.roles import Role, bystander, role_of
from nlp_pheno.text.mention import Mention, Reason
from nlp_pheno.text.segmentation.layout import Layout

_OPENING_PRONOUNS = ("he", "she", "his", "her", "they", "their", "both", "neither")
_MOST_SENTENCES = 3
_MOST_WORDS = 35


@dataclass(slots=True)
class _Reading:
    """Whom the text is about so far."""

    role: Role | None = None
    """The last relative who was a subject."""
    reason: Reason | None = None
    is_topic: bool = False
    patient_sex: str | None = None
    is_earlier: bool = False
    """The relative was named in an earlier sentence."""


class Persons:
    """Follows the subjects of a sentence, and pronouns into the next: "Her uncle had a stroke. He also had gout." """

    def __init__(self, rules: Rules, claims: Claims) -> None:
        self._parse, self._disabled = claims.parse, {each.lower() for each in rules.disabled}

    def relative(self, layout: Layout, mention: Mention, parse: Parse, words: tuple[int, int]) -> Reason | None:
        """The relative whom a mention is about, if any."""
        offset = mention.sentence[0]
        sentences, has_people = [(offset, parse)], _has_people(parse)
        while _opens_with_a_pronoun(sentences[0][1]) and len(sentences) <= _MOST_SENTENCES:
            if not (earlier := layout.sentence_before(sentences[0][0])):
                break
            sentences.insert(0, (earlier[0], self._parse(layout.text[slice(*earlier)])))
            has_people |= _has_people(sentences[0][1])
        if mention.label and (named := self._in_label(layout, mention.label)):
            return named
        if not has_people:
            return None
        reading = _Reading()
        for start, each in sentences[:-1]:
            _follow(reading, each, start, each.size)
            reading.is_topic, reading.is_earlier = False, True
        _follow(reading, parse, offset, words[0])
        role, reason = reading.role, reading.reason
        if reading.is_topic and role and (reading.is_earlier or words[0] - role.noun <= _MOST_WORDS):
            reason = None if _is_the_patients(reading, role, parse, words[0]) else reason
        else:
            reason = None
        reason = reason or _owner(parse, words, offset) or _owner_of_name(parse, mention, words[0])
        return None if reason and {reason.rule, reason.cue.lower()} & self._disabled else reason

    def _in_label(self, layout: Layout, label: tuple[int, int]) -> Reason | None:
        """The relative whose list it is, as in "Has any relative had:"."""
        parse = self._parse(layout.text[slice(*label)] + ":")
        if parse.words[0] in ("maternal", "paternal") and parse.words[1] == "side":
            return _reason(SAME_RELATIVE, parse, 0, label[0])
        for index in parse.find(0, parse.size, "relative"):
            role = role_of(parse, index, parse.size)
            if (role and not role.helps and index + 3 >= parse.size) or (index == 0 and parse.has(2, "placeholder")):
                reason = _reason(SAME_RELATIVE, parse, index, label[0])
                return None if {reason.rule, reason.cue.lower()} & self._disabled else reason
        return None


def _has_people(parse: Parse) -> bool:
    return parse.holds("relative", "other_person", "born")


def _follow(reading: _Reading, parse: Parse, offset: int, last: int) -> None:
    """Read on to the word `last`."""
    for index in range(last + 1):
        if reading.is_topic and reading.role and not reading.is_earlier and _ends_topic(parse, index, reading.role):
            reading.is_topic = False
        if index == last:
            break
        if not is_relative(parse, index):
            if not reading.role:
                reading.patient_sex = sex_of(parse, index) or reading.patient_sex
            elif reading.is_earlier or index > reading.role.verb:
                _take_pronoun(reading, reading.role, parse, index)
        elif role := role_of(parse, index, last):
            rule = BORN_TO if "born" in parse.words[:index] else RELATIVE_WHO if role.is_aside else SAME_RELATIVE
            reading.role, reading.reason = role, _reason(rule, parse, index, offset)
            reading.is_topic, reading.is_earlier = not role.helps, False
            reading.patient_sex = role.patient_sex or reading.patient_sex
        elif not reading.is_topic and last == parse.size and (role := bystander(parse, index)):
            reading.role, reading.reason = role, _reason(SAME_RELATIVE, parse, index, offset)


def _take_pronoun(reading: _Reading, role: Role, parse: Parse, index: int) -> None:
    """Let a word that refers to the patient or to the relative say whom the text is now about."""
    word, sex = parse.words[index], sex_of(parse, index)
    if parse.has(index - 1, "relativiser"):
        return
    if word in ("he", "she", "they") or (reading.is_earlier and index == 0):
        reading.is_topic = _stands_for(reading, role, parse, index)
    elif word == "own" or (word.endswith("self") and parse.has(index - 1, "subject", "comma")):
        # It marks the person who was not expected.
        sex = sex_of(parse, index - 1)
        if reading.is_earlier or parse.has(index - 1, "comma"):
            reading.is_topic = False
        elif sex and role.sex in (sex, None) and reading.patient_sex in (sex, None):
            reading.is_topic = role.helps or (word == "own" and parse.clause(index) == parse.clause(role.noun))
    elif word in ("him", "her") and not parse.is_content(index + 1 + parse.has(index + 1, "ing")):
        if role.sex != sex or parse.has(index - 1, "verb_form"):
            reading.is_topic, reading.patient_sex = False, sex
    elif word in ("his", "her") and role.sex == sex and reading.patient_sex not in (None, sex):
        reading.is_topic |= not reading.is_earlier
    elif parse.has(index, "the_patient") and not any(is_relative(parse, i) for i in range(index + 1, index + 4)):
        # "A child" is not the patient, and "the child" is.
        reading.is_topic &= parse.has(index - 1, "determiner") and parse.words[index - 1] != "the"


def _opens_with_a_pronoun(parse: Parse) -> bool:
    first = parse.beside(-1, 1)
    first += parse.has(first, "comma")
    return parse.words[first] in _OPENING_PRONOUNS and not any(is_relative(parse, i) for i in range(first, first + 3))


def _stands_for(reading: _Reading, role: Role, parse: Parse, index: int) -> bool:
    """Where a pronoun could be either's, as in "Her mother has gout. She has asthma", it is the patient's."""
    verb = parse.beside(index, 1)
    if not (sex := sex_of(parse, index)):
        return role.is_plural and not role.helps and parse.words[index] in _OPENING_PRONOUNS
    if role.is_plural or role.sex not in (sex, None) or (parse.has(verb, "visit") and not parse.has(verb, "past_form")):
        return False
    if reading.patient_sex and reading.patient_sex != sex:
        return True
    if role.helps or not role.sex:
        return parse.words[index + 1] == "too"
    if reading.is_earlier and any(parse.words[i - 1 : i + 1] == ["the", "patient"] for i in range(index, parse.size)):
        return True
    if reading.is_earlier and not reading.patient_sex:
        return True
    is_subordinate = parse.has(index - 1, "may_open_clause") or parse.words[index - 1] in ("when", "because")
    is_more = parse.has(verb, "past_form") and parse.has(verb, "perfect", "suffers") and parse.words[verb + 1] != "been"
    return (is_subordinate and reading.is_topic) or parse.has(verb, "dies") or (is_more and role.has_died)


def _ends_topic(parse: Parse, index: int, role: Role) -> bool:
    """A clause with a subject of its own ends it, and so does the main verb after an aside about the relative."""
    if role.is_aside and index > role.verb and parse.is_finite(index):
        is_shared = parse.words[role.verb] not in ("with", "w/") and parse.has(parse.beside(index, -1), "conjunction")
        return not is_shared and not parse.has(index - 1, "relativiser", "subject")
    if index <= role.verb or index not in parse.clause_starts or parse.has(index, "relativiser", "may_open_clause"):
        return False
    following = parse.beside(index + parse.has(index + 1, "conjunction"), 1)
    has_verb = any(map(parse.is_finite, range(index, parse.clause(index)[1])))
    if parse.has(index, "semicolon") and not has_verb:
        return not parse.has(role.verb, "colon")
    if parse.has(index, "colon", "dash") or parse.words[index] in ("because", "when"):
        return False
    is_shared = parse.has(following, "auxiliary", "verb_form", "subject", "pronoun")
    is_shared &= not parse.has(following, "definite")
    return not is_shared and (has_verb or not parse.has(following, "denial"))


def _is_the_patients(reading: _Reading, role: Role, parse: Parse, at: int) -> bool:
    """In "her son checks her sugars" and "Dad filmed the seizure", the mention is not the subject's own."""
    index = at - 1
    while at - index < 5 and parse.is_content(index) and not parse.has(index, "verb_form", "genitive", "relative"):
        index -= 1
    if reading.is_earlier or index <= role.verb:
        return False
    if parse.has(index, "genitive"):
        return not is_relative(parse, index - 1) and parse.text[parse.starts[index - 1]].isupper() and at == index + 1
    if parse.has(index, "possessive") and (sex := sex_of(parse, index)):
        return sex != role.sex and (role.sex is not None or role.is_plural or reading.patient_sex in (sex, None))
    is_definite = parse.words[index] == "the" and not parse.has(index + 1, "value_link", "pronoun")
    is_acted_on = parse.has(role.verb, "verb_form") and not parse.has(role.verb, "auxiliary", "suffers", "dies")
    return is_definite and is_acted_on


def _owner(parse: Parse, words: tuple[int, int], offset: int) -> Reason | None:
    """The relative in "her mother's gout", or in "gout crippled her mother"."""
    for index in range(words[0] - 1, max(words[0] - 6, 0), -1):
        if parse.has(index, "genitive") and is_relative(parse, index - 1):
            return _reason(RELATIVES_OWN, parse, index - 1, offset)
        is_link = parse.words[index] == "of" or parse.has(index - 1, "suffers")
        if not (parse.is_content(index) or is_link) or parse.has(index, "informs", "verb"):
            break
    verb = parse.beside(words[1] - 1, 1)
    if parse.has(verb, "afflicts") and parse.has(verb + 1, "possessive", "determiner", "count", "relative"):
        victims = [index for index in range(verb + 1, verb + 5) if is_relative(parse, index)]
        return _reason(SAME_RELATIVE, parse, victims[0], offset) if victims else None
    return None


def _owner_of_name(parse: Parse, mention: Mention, value: int) -> Reason | None:
    """The relative in "her mother's vision is 20/400", unless another person comes before the value."""
    offset = mention.sentence[0]
    if not mention.name or not offset <= mention.name[0] < mention.start:
        return None
    name = parse.span(mention.name[0] - offset, mention.name[1] - offset)
    if parse.find(name[1], value, "subject", "possessive", "the_patient", "semicolon"):
        return None
    return _owner(parse, name, offset) if {"hers", "mine"}.isdisjoint(parse.words[name[1] : value]) else None


def _reason(rule: str, parse: Parse, index: int, offset: int) -> Reason:
    start, end = parse.starts[index], parse.ends[index]
    return Reason(rule, parse.text[start:end], offset + start, offset + end)
