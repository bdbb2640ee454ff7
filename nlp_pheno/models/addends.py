"""A stored model's score as a sum of named parts. Scoring and explaining share it, so they cannot disagree."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from nlp_pheno.definitions.features import HAS_EVIDENCE, SOURCES
from nlp_pheno.models import mixtures
from nlp_pheno.models.odds import Array
from nlp_pheno.models.stored import Linear, Ranking, Rule, Votes

Columns = Mapping[str, Array]

SOURCE_TITLES = {
    "billing": "a billing code",
    "problem_list": "a problem list entry",
    "procedure": "a procedure",
    "exam": "an exam finding",
    "text": "a mention in the notes",
}


@dataclass(frozen=True)
class Addend:
    name: str
    title: str
    values: Array
    weight: float
    missing_as: float = 0
    column: str | None = None
    """Its column in features.parquet, if it has one."""
    sources: list[str] = field(default_factory=list)

    @property
    def contributions(self) -> Array:
        return np.asarray(self.weight * np.nan_to_num(self.values, nan=self.missing_as))


def feature_columns(parameters: Linear | Votes | Rule | Ranking) -> list[str]:
    if isinstance(parameters, Linear):
        return [coefficient.name for coefficient in parameters.coefficients]
    return parameters.features if isinstance(parameters, Votes) else []


def addends(
    parameters: Linear | Votes | Rule | Ranking, patients: Columns, features: Columns
) -> tuple[float, list[Addend]]:
    """The baseline and the parts, from columns of patients.parquet and features.parquet with NaN for null."""
    if isinstance(parameters, Linear):
        return parameters.intercept, [
            Addend(part.name, part.title, features[part.name], part.weight, sources=list(SOURCES))
            if part.name == HAS_EVIDENCE
            else Addend(part.name, part.title, features[part.name], part.weight, part.missing_as, column=part.name)
            for part in parameters.coefficients
        ]
    if isinstance(parameters, Votes):
        return _votes(parameters, patients, features)
    if isinstance(parameters, Rule):
        return 0, [Addend("rule", parameters.words, patients["meets_rule"], 1, sources=list(SOURCES))]
    return 0, [
        Addend(source, f"ln(1 + encounters with {title})", np.log1p(patients[source]), 1, sources=[source])
        for source, title in SOURCE_TITLES.items()
        if not np.isnan(patients[source]).all()
    ]


def phenorm_inputs(
    surrogates: list[list[str]], names: list[str], patients: Columns, features: Columns
) -> tuple[Array, Array, Array]:
    """Surrogate counts, utilisation and other features."""
    counts = np.column_stack([sum(patients[source] for source in sources) for sources in surrogates])
    others = np.column_stack([np.empty((len(counts), 0)), *(features[name] for name in names)])
    return counts, patients["encounters"], np.nan_to_num(others)


def _votes(parameters: Votes, patients: Columns, features: Columns) -> tuple[float, list[Addend]]:
    groups: dict[str, list[str]] = {name: list(sources) for name, sources in parameters.surrogates.items()}
    inputs = phenorm_inputs(list(groups.values()), parameters.features, patients, features)
    if len(groups) > 1:
        groups["codes and mentions"] = [source for sources in groups.values() for source in sources]
    columns = mixtures.design(*inputs)
    weights = np.array([vote.weights for vote in parameters.votes])
    intercepts = np.array([vote.intercept for vote in parameters.votes])
    votes = columns @ weights.T + intercepts

    each = zip(columns.T, weights.mean(axis=0), strict=True)
    parts = [Addend(name, f"ln(1 + {name}, by encounter)", *next(each), sources=groups[name]) for name in groups]
    parts += [Addend(name, name, *next(each), column=name) for name in parameters.features]
    parts.append(
        Addend("encounters", "ln(1 + encounters), which allows for how often the patient is seen", *next(each))
    )
    has_evidence = inputs[0].sum(axis=1) > 0
    adjustment = mixtures.log_odds(votes, has_evidence) - votes.mean(axis=1)
    parts.append(Addend("averaging", "averaging probabilities in place of log-odds", adjustment * has_evidence, 1))
    parts.append(Addend("no_evidence", "no defining evidence, which rules a case out", adjustment * ~has_evidence, 1))
    return float(intercepts.mean()), parts
