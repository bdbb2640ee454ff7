"""From the name that a user typed to what it means, and its draft."""

from dataclasses import dataclass, field

from nlp_pheno.vocabulary.glossary import Topic
from nlp_pheno.vocabulary.names import key
from nlp_pheno.vocabulary.omop import SiteVocabulary
from nlp_pheno.vocabulary.thesauri import hpo, ingredients, mesh
from nlp_pheno.workbench.drafting.draft import Draft, DraftTerm, draft_condition
from nlp_pheno.workbench.drafting.meaning import usual_meaning
from nlp_pheno.workbench.drafting.topic_draft import draft_topic
from nlp_pheno.workbench.drafting.topics import listed_topic, procedure_by_form, topic_in_icd


@dataclass(frozen=True)
class Named:
    """What a name was taken to mean. It has no topic if the name is unknown or a drug's."""

    topic: Topic | None
    others: list[str] = field(default_factory=list)
    """Other things that it may mean."""


def interpret(name: str) -> Named:
    """Look a name up in the glossary, then by its form, then in ICD's status codes and the thesauri."""
    is_disease = any(key(entry.title) == key(name) for entry in mesh().by_key.get(key(name), ()))
    topic = listed_topic(name) or (None if is_disease else procedure_by_form(name))
    if not topic and not (hpo().find(name) or mesh().find(name) or ingredients(name)):
        topic = topic_in_icd(name)
    if topic:
        return Named(topic, topic.others)
    meaning, others = usual_meaning(name)
    return Named(listed_topic(meaning) or Topic(meaning, "condition") if meaning else None, others)


def draft_of(topic: Topic, site: SiteVocabulary | None = None) -> Draft:
    """The draft of a condition, procedure, device or social fact. An ambiguous name has an empty one."""
    if topic.kind == "ambiguous":
        return Draft()
    if topic.kind != "condition":
        return draft_topic(topic)
    draft = draft_condition(topic.title, site)
    everyday = [DraftTerm(phrase, "an everyday name") for phrase in (*topic.terms, *topic.kinds)]
    listed = {term.phrase.lower() for term in everyday}
    draft.terms = [term for term in draft.terms if term.phrase.lower() not in listed] + everyday
    draft.senses = {"another_meaning": topic.other_senses} if topic.other_senses else {}
    return draft
