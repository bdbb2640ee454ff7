"""Which patients' scores must stay hidden, and how blind a label was."""

from nlp_pheno.definitions.code_sets import by_system
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.reports.review_modes import review_mode
from nlp_pheno.review.worklist import Item, Worklist
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.labelling.review_state import Seen, has_seen


def same_condition(folder: PhenotypeFolder) -> list[PhenotypeFolder]:
    """This phenotype, and any other with its title or one of its defining terms or codes. Their scores go together."""
    own = _identifiers(folder.lexicon())
    folders = (PhenotypeFolder(folder.study, name) for name in folder.study.record().phenotypes)
    return [other for other in folders if other.name == folder.name or own & _identifiers(other.lexicon())]


def _identifiers(lexicon: Lexicon) -> set[str]:
    found = {lexicon.title or lexicon.name}
    for name in lexicon.defining:
        if concept := lexicon.concepts.get(name):
            found.update(term if isinstance(term, str) else term.model_dump_json() for term in concept.terms)
        if group := lexicon.all_code_groups.get(name):
            found.update(f"{system}:{code}" for system, codes in by_system(group.codes).items() for code in codes)
    return {text.casefold() for text in found}


def withheld(folder: PhenotypeFolder) -> set[str]:
    """The patients who wait for a label or a settlement on this condition."""
    return {item.patient_id for other in same_condition(folder) for item in Worklist(other).items if item.is_waiting}


def seen_by(folder: PhenotypeFolder, reviewer: str, item: Item) -> set[Seen]:
    """A score or readings count from any lexicon for this condition, and other reviewers' labels only from this one."""
    names = [other.name for other in same_condition(folder)]
    anywhere = has_seen(folder.study, names, reviewer, item.patient_id) - {"labels"}
    return anywhere | has_seen(folder.study, [folder.name], reviewer, item.patient_id)


def mode_of(folder: PhenotypeFolder, reviewer: str, item: Item, shows_readings: bool, settling: bool) -> str:
    seen = seen_by(folder, reviewer, item)
    return review_mode(
        saw_readings=shows_readings or "readings" in seen,
        saw_score="score" in seen,
        settles_own=settling and item.reading_by(reviewer) is not None,
    )
