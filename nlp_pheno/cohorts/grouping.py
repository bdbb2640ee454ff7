"""Each patient's group and its reason, from the criteria's verdicts and the scores."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nlp_pheno.arrays import Array
from nlp_pheno.cohorts.membership import NOT_PREDICTED, NOT_SCORED, PREDICTED, Paths
from nlp_pheno.cohorts.steps import CohortStep
from nlp_pheno.columns import is_true

FROM_PATIENTS = ["verdicts", "ineligible", "has_evidence", "own_index_date", "index_date", "incident"]
FROM_PATIENTS += ["present_at_index", "index_age", "age", "sex", "race", "site"]
FROM_SCORES = ["score", "predicted", "reason"]
_GROUPS = ["excluded", "case", "control", "neither"]
_PREFIXES = {"excludes": "", "fails": "does not meet: ", "undecided": "undecided: ", "meets": "meets: "}


class _Stops:
    """The step of a path at which each patient stops: the first that holds. Those not `on_path` stop at none."""

    def __init__(self, path: list[CohortStep], verdicts: pa.Array, by_model: Mapping[str, Array], on_path: Array):
        self._path, nowhere = path, len(path)
        places = pc.index_in(pc.list_flatten(verdicts), pa.array([step.id for step in path], pa.string()))
        first = np.full(len(verdicts), nowhere)
        np.minimum.at(first, np.asarray(pc.list_parent_indices(verdicts)), np.asarray(places.fill_null(nowhere), int))
        for place, step in enumerate(path):
            if step.id in by_model:
                first[by_model[step.id] & (first > place)] = place
        self._places = np.where(on_path, first, nowhere)
        self.ids = self._texts([step.id for step in path])
        self.reasons = self._texts([_PREFIXES[step.kind] * (step.id != PREDICTED) + step.words for step in path])

    def at(self, kind: str) -> Array:
        return np.asarray(np.array([*(step.kind == kind for step in self._path), False])[self._places])

    def _texts(self, by_step: list[str]) -> pa.Array:
        return pa.array([*by_step, None], pa.string()).take(self._places)


def cohort_table(paths: Paths, patients: pa.Table, scores: pa.Table) -> pa.Table:
    """The rows of cohort.parquet. Both tables have patient_id, and the same patients in the same order."""
    if not patients["patient_id"].equals(scores["patient_id"]):
        raise ValueError("the scores are of other patients")
    verdicts, everyone = patients["verdicts"].combine_chunks(), np.ones(len(patients), bool)
    is_scored = np.asarray(scores["score"].is_valid())
    is_refused = is_true(pc.invert(scores["predicted"])) & (paths.pool_only | is_scored)
    by_model = {NOT_PREDICTED: is_refused, NOT_SCORED: ~is_scored, PREDICTED: everyone}
    case = _Stops([*paths.eligibility, *paths.cases], verdicts, by_model, everyone)
    control = _Stops(paths.controls, verdicts, {}, case.at("fails"))

    is_excluded, own_index_date = np.asarray(patients["ineligible"].is_valid()), patients["own_index_date"]
    group = np.select([is_excluded, case.at("meets"), control.at("meets")], range(3), 3)
    is_case = group == _GROUPS.index("case")
    has_index_age = is_case | is_excluded | np.asarray(own_index_date.is_valid())
    return pa.table(
        {
            "patient_id": patients["patient_id"],
            "group": pa.array(_GROUPS).take(group),
            "index_date": pc.if_else(is_case, patients["index_date"], own_index_date),
            **{name: pc.if_else(is_case, patients[name], None) for name in ("incident", "present_at_index")},
            "reason": _reasons(case, control, _case_reasons(paths, case, patients["has_evidence"], scores["reason"])),
            "undecided": case.at("undecided") | control.at("undecided"),
            "age": pc.if_else(has_index_age, patients["index_age"], patients["age"]),
            **{name: patients[name] for name in ("sex", "race", "site")},
            "case_step": case.ids,
            "control_step": control.ids,
        }
    )


def _case_reasons(paths: Paths, case: _Stops, has_evidence: pa.ChunkedArray, given: pa.ChunkedArray) -> pa.Array:
    """A model may have `given` a reason of its own."""
    reasons = case.reasons
    for step in paths.cases:
        if step.id == NOT_PREDICTED:
            own = pc.coalesce(given, pc.if_else(is_true(has_evidence), f"not {step.words}", "no evidence"))
        elif step.id == NOT_SCORED:
            own = _joined(_PREFIXES[step.kind], given)
        else:
            continue
        reasons = pc.if_else(is_true(pc.equal(case.ids, step.id)), own, reasons)
    return reasons


def _reasons(case: _Stops, control: _Stops, case_reasons: pa.Array) -> pa.Array:
    """Where the patient's last path ends. One who fails on it is told of both."""
    no_control = _joined("; not a control (", control.reasons, ")").fill_null("")
    neither = _joined("not a case (", case_reasons, ")", no_control)
    as_control = pc.if_else(np.asarray(control.ids.is_valid()) & ~control.at("fails"), control.reasons, neither)
    return pc.if_else(case.at("fails"), as_control, case_reasons)


def _joined(*parts: str | pa.Array) -> pa.Array:
    return pc.binary_join_element_wise(*parts, "")
