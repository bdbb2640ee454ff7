"""A methods section from which someone else could repeat the study."""

from collections.abc import Iterator, Sequence
from io import StringIO
from typing import Any

from ruamel.yaml import YAML

from nlp_pheno.cohorts.titles import title_of
from nlp_pheno.definitions.plan import FIRST_COLUMNS, Plan
from nlp_pheno.reports.charts import Painter
from nlp_pheno.reports.masking.counts import MASKED, mask_numbers
from nlp_pheno.reports.table1 import Column, Table1
from nlp_pheno.reports.wording import listed, plural
from nlp_pheno.sources import SOURCES, available_sources
from nlp_pheno.study.dataset.charlson import comorbidities
from nlp_pheno.study.dataset.inputs import Inputs, Phenotype
from nlp_pheno.study.modelling.methods import method_of
from nlp_pheno.study.modelling.model_files import read_training
from nlp_pheno.study.modelling.validations import current_validation
from nlp_pheno.version import VERSION

_NOT_PART_OF_THE_DEFINITION = {"guidance", "extends", "words", "from_value_sets", "examples", "example_patients"}


def design_in_words(plan: Plan, cohort: Phenotype) -> str:
    """Who is in the dataset, in a sentence or two."""
    words = f"{'Incident cases' if plan.incident_only else 'Cases'} of {cohort.title}"
    if not (controls := plan.controls):
        return f"{words}."
    age = [f"age within {plural(controls.age_within, 'year')}"] if controls.age_within is not None else []
    matched = f", matched on {on}" if (on := listed([*controls.match, *age])) else ""
    return f"{words}, each with up to {plural(controls.per_case, 'control')} from the risk set{matched}."


def table1_in_words(plan: Plan) -> str:
    """How to read Table 1."""
    compared = (
        "A control counts once for each match. The standardised mean difference (SMD) is the cases' mean less the "
        "controls', over the square root of the mean of the two variances. "
    )
    return (
        f"{compared * bool(plan.controls)}Percentages are of those with a value, or of all where few lack one. "
        f"Counts of one to ten patients are {MASKED}, with any other figure that would give them back."
    )


def methods_text(inputs: Inputs, plan: Plan, columns: Sequence[Column], table: Table1) -> str:
    """Its only counts of patients are those of Table 1, so it can be shared as that can."""
    cohort = inputs.phenotypes[plan.cohort]
    own = [f"- {each.name}: {each.meaning}. Empty where {each.empty_when}." for each in columns[len(FIRST_COLUMNS) :]]
    sections = {
        "Data": " ".join(_data(inputs)),
        "Cases": " ".join(_cases(plan, cohort, table)),
        "Controls": " ".join(_controls(plan, cohort, table)),
        "Covariates and outcomes": "\n".join(own),
        "Table 1": table1_in_words(plan),
        "The plan": _as_yaml(_without_paths(plan, inputs)),
    }
    for each in {each.lexicon.name: each for each in inputs.phenotypes.values()}.values():
        sections[f"Phenotype {each.lexicon.name}: {each.title}"] = f"{' '.join(_decided(each))}\n\n{_lexicon(each)}"
    for names, each in inputs.uses.items():
        sections[f"Library entry {', '.join(names)}"] = _as_yaml(_definition(each)["concepts"])
    if any(each.score for each in plan.covariates.values()):
        sections["Charlson comorbidity index"] = "\n".join(_charlson())
    return "\n\n".join(f"{title}\n{'-' * len(title)}\n{text}" for title, text in sections.items() if text) + "\n"


def _data(inputs: Inputs) -> Iterator[str]:
    record = inputs.study.record()
    tables, limits = record.extract.tables, record.limits
    if record.synthetic:
        yield "All patients in this study are synthetic."
    sources = listed([SOURCES[name].plural for name in available_sources(tables) if name != "exam"])
    yield f"The dataset was made with nlp-pheno {VERSION}{f', from {sources}' if sources else ''}."
    if dates := [f"{word} {day}" for word, day in (("from", limits.start), ("until", limits.until)) if day]:
        yield f"Cases were sought {' '.join(dates)}."
    if "notes" in tables:
        yield (
            "Terms were matched in the notes with allowance for misspelling, and each mention was classed by rules as "
            "affirmed, negated, uncertain, hypothetical, about a relative or of another sense. Only affirmed mentions "
            "counted, and none in a sentence that many patients share as a template."
        )
    records = "from their first dated record to their last, which for those who died is their death"
    if "observation_periods" in tables:
        records = f"during the extract's observation periods, joined where they touch, or with none {records}"
    yield f"A patient was under observation {records}."
    yield (
        "Follow-up ran from the index date to the end of that period of observation"
        f"{f', or to {limits.until} if that was earlier' if limits.until else ''}. Records after a death were ignored."
    )


def _cases(plan: Plan, cohort: Phenotype, table: Table1) -> Iterator[str]:
    definition = cohort.lexicon.cohort
    yield f"The dataset has {table.sizes[0].of('case')} of {cohort.title}, defined below as {cohort.lexicon.name}."
    own = "the first day on which they met its criteria" if definition.cases else "the day of their first evidence"
    yield f"A case's index date was the one that the extract gave, if any, and otherwise {own}."
    if plan.incident_only:
        yield (
            f"Only incident cases were kept: those whose record began at least {definition.washout_days} days before "
            "their first evidence, with nothing to show an earlier onset."
        )
    yield "Cases whose index date was after their death were left out. Age is in whole years on the index date."


def _controls(plan: Plan, cohort: Phenotype, table: Table1) -> Iterator[str]:
    if not plan.controls:
        return
    yield design_in_words(plan, cohort)
    yield (
        "A case's risk set was the patients under observation on the case's index date who were not yet cases, and "
        "whom the phenotype neither excluded nor left undecided. Later cases belonged to it until their first evidence."
    )
    if cohort.lexicon.cohort.controls:
        yield (
            "Controls also met the phenotype's criteria for controls: a later case on their record before that "
            "evidence, and everyone else on their whole record."
        )
    yield (
        f"They were drawn at random (seed {plan.controls.seed}), without replacement within a set and independently "
        "for each case, and took the case's index date. Cases with too few controls were kept. "
        f"The dataset has {table.sizes[1].of('control')}, counted once for each match."
    )


def _decided(phenotype: Phenotype) -> Iterator[str]:
    lexicon, model, folder = phenotype.lexicon, phenotype.model, phenotype.folder
    limits = folder.study.record().limits
    if age := lexicon.minimum_age if limits.minimum_age is None else limits.minimum_age:
        yield f"Patients younger than {age:g} were excluded."
    own = lexicon.cohort
    cases = lexicon.case_criterion if own.cases or model.name == "rule" else None
    for lead, criterion in (
        ("Patients were excluded for", own.exclude),
        ("A case had", cases),
        ("A control had", own.controls),
    ):
        if criterion:
            yield f"{lead} the following: {title_of(criterion, lexicon, in_full=True)}."
    if not cases:
        scorer = method_of(model).describe(folder, read_training(folder), Painter(folder.study.record().synthetic))
        yield scorer.method
        if scorer.threshold:
            yield f"{scorer.threshold} ({mask_numbers(model.threshold_origin or '')})."
    if not phenotype.is_by_criteria:
        yield f"The model ({model.name}, id {model.id}) saw each whole record, after the index date too."
    if current_validation(folder):
        yield "It was validated by chart review in this study; its report gives the accuracy."
    else:
        yield "It has not been validated by chart review in this study."
    yield f"Its lexicon (version {lexicon.digest[:10]}) follows. In a code, * is any ending and ? any character."


def _definition(phenotype: Phenotype) -> dict[str, Any]:
    """The lexicon with all that it takes from others written out, so that it stands alone."""
    whole = phenotype.lexicon.model_dump(mode="json", exclude_defaults=True, exclude=_NOT_PART_OF_THE_DEFINITION)
    for concept in whole.get("concepts", {}).values():
        concept.pop("use", None)
    return whole


def _lexicon(phenotype: Phenotype) -> str:
    return _as_yaml(_definition(phenotype))


def _without_paths(plan: Plan, inputs: Inputs) -> dict[str, Any]:
    written = plan.model_dump(mode="json", exclude_unset=True)
    written["cohort"] = inputs.phenotypes[plan.cohort].lexicon.name
    for part in (*written.get("covariates", {}).values(), *written.get("outcomes", {}).values()):
        if "phenotype" in part:
            part["phenotype"] = inputs.phenotypes[part["phenotype"]].lexicon.name
    return written


def _as_yaml(value: dict[str, Any]) -> str:
    yaml, text = YAML(typ="safe", pure=True), StringIO()
    # A term is never cut by the end of a line, so it can be searched for.
    yaml.width, yaml.sort_base_mapping_type_on_output = 2**30, False  # type: ignore[assignment]
    yaml.dump(value, text)
    return text.getvalue().rstrip()


def _charlson() -> Iterator[str]:
    yield (
        "The weights are those of Charlson et al. (1987), and the codes those of Quan et al. (2005). Codes were taken "
        "from diagnoses and problem lists, each with its subdivisions, and a condition counted once."
    )
    for name, each in comorbidities().items():
        unless = f", unless there is {each.yields_to}" if each.yields_to else ""
        codes = f"ICD-9-CM {', '.join(each.icd9.split())}; ICD-10 {', '.join(each.icd10.split())}"
        yield f"- {name} ({plural(each.weight, 'point')}{unless}): {codes}."
