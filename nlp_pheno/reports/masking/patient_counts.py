"""Every count of patients in the report, masked together so that no table undoes another."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from nlp_pheno.arrays import Array
from nlp_pheno.cohorts.attrition import AttritionStep
from nlp_pheno.reports.masking.counts import FEWEST, Count, Ledger, is_small, merged_runs
from nlp_pheno.reports.study_facts import ICD_AREAS, StudyFacts, overlap_counts
from nlp_pheno.reports.wording import minus
from nlp_pheno.sources import SOURCES

HIGH_PROBABILITY = 0.9
# In a smaller group nearly every cell would be masked.
_FEWEST_TO_SPLIT = 100
_OLDEST = 90


@dataclass(frozen=True)
class Bin:
    """One range of scores in the report's histogram."""

    name: str
    patients: Count
    are_cases: bool


class PatientCounts:
    """The report's counts of patients. All but `everyone`, `ineligible` and `steps` are among the eligible."""

    def __init__(self, facts: StudyFacts) -> None:
        self._facts, census = facts, facts.census
        self._ledger = ledger = Ledger(census.patients)
        self._eligible = eligible = census.texts["ineligible"] == ""
        flags = {name: flag & eligible for name, flag in census.flags.items()}
        evidence, cases, uncoded = flags["has_evidence"], flags["is_case"], flags["uncoded"]
        flags |= {source: flags[source] & evidence for source in SOURCES}
        scored = eligible & (census.texts["unscored"] == "")

        self.everyone, self.cases = ledger.count(np.ones(len(eligible), dtype=bool)), ledger.count(cases)
        self.uncoded_cases, self.coded_cases = ledger.split([cases & uncoded, cases & ~uncoded])
        self._sizes = ledger.size(cases), ledger.size(cases & uncoded)
        self.ends = {step.id: ledger.count(who) for step, who in census.steps if step.id == step.branch}
        self.evidence, self.eligible = ledger.count(evidence), ledger.count(eligible)
        self.ineligible = self._by_text("ineligible", ~eligible)
        left = {step.id: who for step, who in census.steps}
        self.undecided = ledger.count(left["neither.undecided"])
        self.steps: list[tuple[AttritionStep, Count, Count | None]] = []
        """Each step of the attrition, those left at it, and those whom it removed."""
        for step, who in census.steps:
            remaining = ledger.count(who)
            removed = ledger.count(left[step.follows] & ~who) if step.follows and step.removes else None
            self.steps.append((step, remaining, removed))
        self.uncoded, self.coded = ledger.split([evidence & uncoded, evidence & ~uncoded])
        self.sources = {source: ledger.count(flags[source]) for source in facts.sources}
        self.scored, self.unscored = ledger.count(scored), self._by_text("unscored", eligible & ~scored)

        high = census.bin > census.edges.index(HIGH_PROBABILITY) if facts.has_probabilities else cases
        self._splits_rest = not any(is_small(ledger.size(part)) for part in _two_by_two(eligible, cases, evidence))
        self._splits_high = min(ledger.size(cases & high), ledger.size(cases & ~high)) >= _FEWEST_TO_SPLIT
        bands = {name: band & eligible for name, band in self._bands(cases, evidence, census.bin).items()}
        bands = {name: band for name, band in bands.items() if band.any()}
        self.bands = dict(zip(bands, ledger.split(list(bands.values())), strict=True))
        self.bins = self._bins(scored, cases, [*bands.values(), cases, ~cases])
        self.demographics = {column: self._crossed(column, list(bands.values())) for column in ("sex", "race")}
        self._overlap(flags)
        # Sums and differences of the counts above lead to these, though no table has them.
        for one, other in combinations([scored, *flags.values()], 2):
            for whole in (eligible, evidence):
                for part in _two_by_two(whole, one, other):
                    ledger.guard([part])
        ledger.settle()

    def uncoded_cases_in_words(self) -> str:
        """The number of cases with no billing code or, where it is masked, a range that is safe to show."""
        cases, uncoded = self._sizes
        if self.uncoded_cases.value is not None:
            return str(self.uncoded_cases)
        # Among so few, to say which part is the small one could leave it only one value.
        if self.cases.value is None or cases < 2 * FEWEST:
            return "Some"
        return f"Under {FEWEST}" if is_small(uncoded) else f"Over {cases - FEWEST:,}"

    def _by_text(self, column: str, among: Array) -> dict[str, Count]:
        texts = self._facts.census.texts[column]
        names = sorted(set(texts[among]))
        return dict(zip(names, self._ledger.split([among & (texts == name) for name in names]), strict=True))

    def _bands(self, cases: Array, evidence: Array, bins: Array) -> dict[str, Array]:
        rest = {
            "Not cases, with evidence": ~cases & evidence,
            "Not cases, no evidence": ~cases & ~evidence,
        }
        rest = rest if self._splits_rest else {"Not cases": ~cases}
        if not self._splits_high:
            return {"Cases": cases} | rest
        high = bins > self._facts.census.edges.index(HIGH_PROBABILITY)
        return {
            f"Cases, probability {HIGH_PROBABILITY} or more": cases & high,
            f"Cases, probability under {HIGH_PROBABILITY}": cases & ~high,
        } | rest

    def _bins(self, scored: Array, cases: Array, crossing: list[Array]) -> list[Bin]:
        """Small bins join their neighbours, on their own side of the threshold where that can be."""
        census, ledger, threshold = self._facts.census, self._ledger, self._facts.model.threshold
        sizes = [ledger.size(scored & (census.bin == number)) for number in range(len(census.edges) + 1)]
        cut = census.edges.index(threshold) + 1 if threshold in census.edges else 0
        cut = cut if min(sum(sizes[:cut]), sum(sizes[cut:])) >= FEWEST else 0
        runs = merged_runs(sizes[:cut]) + [range(r.start + cut, r.stop + cut) for r in merged_runs(sizes[cut:])]
        groups = [scored & np.isin(census.bin, run) for run in runs]
        for other in crossing:
            ledger.guard(group & other for group in groups)
        return [
            Bin(self._bin_name(run), count, not (group & ~cases).any())
            for run, group, count in zip(runs, groups, ledger.split(groups), strict=True)
        ]

    def _bin_name(self, run: range) -> str:
        edges = [minus(f"{edge:.4g}") for edge in self._facts.census.edges]
        if run.start == 0:
            return "any" if run.stop > len(edges) else f"under {edges[run.stop - 1]}"
        return f"{edges[run.start - 1]} {'or more' if run.stop > len(edges) else f'to {edges[run.stop - 1]}'}"

    def _crossed(self, column: str, bands: list[Array]) -> dict[str, list[Count]]:
        """For each value of the column, its count in all and in each band. Rare values share a row."""
        ledger, texts = self._ledger, self._facts.census.texts[column]
        groups = {name: self._eligible & (texts == name) for name in sorted(set(texts[self._eligible]))}
        if set(groups) <= {""}:
            return {}
        rest = [name for name, group in groups.items() if name in ("other", "") or is_small(ledger.size(group))]
        rows = {name: group for name, group in groups.items() if name not in rest}
        rows = dict(sorted(rows.items(), key=lambda row: -ledger.size(row[1])))
        if rest:
            rows["other or not recorded" if rows else "any"] = np.any([groups[name] for name in rest], axis=0)
        for row in rows.values():
            ledger.guard(row & band for band in bands)
        columns = [ledger.split([row & band for row in rows.values()]) for band in (self._eligible, *bands)]
        return {name: list(counts) for name, *counts in zip(rows, *columns, strict=True)}

    def _overlap(self, flags: dict[str, Array]) -> None:
        """Billing codes are split by system when both ICD-9 and ICD-10 have enough patients."""
        ledger = self._ledger
        names = {name: source.title for name, source in SOURCES.items() if flags[name].any()}
        by_system = flags["icd9cm"] | flags["icd10cm"]
        if (by_system == flags["billing"]).all() and all(ledger.size(flags[s]) >= _FEWEST_TO_SPLIT for s in ICD_AREAS):
            del names["billing"]
            names = {system: f"{title} code" for system, title in ICD_AREAS.items()} | names
        self.overlap = overlap_counts({title: flags[area] for area, title in names.items()}, ledger.count)

    def ages(self) -> list[str | None]:
        """The median age and its quartiles, in all and in each band. A mean would give counts back."""
        cases, evidence, bins, ages, patients = np.array(self._facts.census.ages, dtype=int).reshape(-1, 5).T
        bands = self._bands(cases == 1, evidence == 1, bins)
        found = []
        for band in (np.ones(len(ages), dtype=bool), *(bands[name] for name in self.bands)):
            by_age = np.bincount(ages[band].clip(0, _OLDEST), patients[band])
            found.append(_quartiles(by_age.cumsum()) if by_age.sum() >= FEWEST else None)
        return found


def _two_by_two(whole: Array, one: Array, other: Array) -> list[Array]:
    return [whole & first & second for first in (one, ~one) for second in (other, ~other)]


def _quartiles(at_most_this_old: Array) -> str:
    found = np.searchsorted(at_most_this_old, np.array([0.5, 0.25, 0.75]) * at_most_this_old[-1])
    return "{} ({}–{})".format(*(f"{_OLDEST}+" if age >= _OLDEST else age for age in found))
