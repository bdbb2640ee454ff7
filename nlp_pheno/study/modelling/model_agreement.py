"""How far a language model's answers agree with people's labels."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping

from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.labelling.labels import Verdict
from nlp_pheno.study.labelling.model_labels import ModelLabel, model_labels
from nlp_pheno.validation.intervals import agreement
from nlp_pheno.validation.results import ModelAgreement, Possible

_UNDECIDED = (None, "", "undetermined")


def model_agreement(
    folder: PhenotypeFolder, labelled: Mapping[str, Verdict], judging: Collection[str], possible: Possible
) -> Iterator[ModelAgreement]:
    """One result for each model and prompt. `judging` are the patients whose charts validate the cohort."""
    readers: dict[tuple[str, str], list[ModelLabel]] = defaultdict(list)
    for answer in model_labels(folder).values():
        readers[answer.model, answer.prompt_hash].append(answer)
    decided = {patient for patient, found in labelled.items() if found.label not in _UNDECIDED}
    as_case = ("definite", "possible") if possible == "case" else ("definite",)
    for (model, prompt_hash), answers in sorted(readers.items()):
        both = [answer for answer in answers if answer.patient_id in decided]
        pairs = {
            answer.patient_id: (labelled[answer.patient_id].label in as_case, answer.label in as_case)
            for answer in both
            if answer.label not in _UNDECIDED
        }
        everywhere, validating = (
            agreement([(str(first), str(second)) for first, second in chosen]) if chosen else None
            for chosen in (list(pairs.values()), [pairs[patient] for patient in judging if patient in pairs])
        )
        yield ModelAgreement(
            model=model,
            prompt_hash=prompt_hash,
            answers=len(answers),
            without_label=len(both) - len(pairs),
            missed=sum(person and not said for person, said in pairs.values()),
            added=sum(said and not person for person, said in pairs.values()),
            agreement=everywhere,
            on_validation_charts=validating,
        )
