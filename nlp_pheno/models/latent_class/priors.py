"""What is assumed about each class before the data are seen: a normal prior for every parameter.

The counts alone cannot tell a thinly documented case from a patient who was only worked up, so the priors say what the
classes mean. A work-up is short: its evidence does not grow with the record, and it is seldom written down as a fact.
The rest is loose, and learnt from the study.
"""

import math

import numpy as np

from nlp_pheno.arrays import Array
from nlp_pheno.models.latent_class.likelihood import Kind

Normal = tuple[float, float]
"""A mean and a standard deviation. With a deviation of 0 the parameter is fixed."""

_ZERO: Normal = (0, 0)


def _prior(
    rate: Normal,
    slope: Normal = _ZERO,
    concentration: Normal = (1, 0),
    never: Normal = (1e-9, 0),
    severity: Normal = _ZERO,
) -> list[Normal]:
    """The means of `rate`, `never` and `concentration` are on their own scales, and the deviations on the logit or log.

    A slope of 0 means that the count grows in step with the encounters, and -1 that it does not grow at all.
    """
    return [_logit(*rate), slope, (math.log(concentration[0]), concentration[1]), _logit(*never), severity]


def _logit(chance: float, deviation: float) -> Normal:
    return math.log(chance / (1 - chance)), deviation


def _recorded_in_a_case(rate: float, never: Normal) -> list[Normal]:
    return _prior((rate, 0.5), (-0.3, 0.1), (20, 0.5), never, severity=(0.9, 0.1))


_STRAY = _prior((0.001, 0.9), (0, 0.1), (300, 0))
_RULE_OUT_CODE = _prior((0.14, 0.3), (-0.9, 0.1), (100, 0))
_STATED_AS_FACT = _prior((0.025, 0.15), (-0.8, 0.1), (20, 0))
_LOOSE: Normal = (0, 0.5)

# For each kind of indicator, one prior for each class: unaffected, ruled out, unconfirmed, case.
_RATES: dict[Kind, list[list[Normal]]] = {
    "code": [_STRAY, _RULE_OUT_CODE, _RULE_OUT_CODE, _recorded_in_a_case(0.25, never=(0.15, 1))],
    "mention": [_STRAY, _STATED_AS_FACT, _STATED_AS_FACT, _recorded_in_a_case(0.3, never=(0.04, 0.5))],
    "flag": [_prior((0.001, 2), _LOOSE), *[_prior((0.05, 0.5))] * 2, _prior((0.4, 1), _LOOSE, severity=(0.7, 0.4))],
    "copied": [
        *[_prior((0.1, 1), (-0.5, 0.3), (5, 0.5))] * 3,
        _prior((0.1, 1.5), (-0.3, 0.3), (5, 0.7), severity=(0.7, 0.3)),
    ],
    "negated": [
        _prior((0.02, 2), _LOOSE, (10, 1.5)),
        _prior((0.2, 0.4), (-0.7, 0.4), (20, 1.5)),
        _prior((0.02, 1), (-0.7, 0.4), (20, 1.5)),
        _prior((0.03, 1.5), (-0.3, 0.4), (10, 1.5)),
    ],
    "uncertain": [
        _prior((0.002, 2), _LOOSE, (30, 1.5)),
        _prior((0.05, 1.5), (-0.8, 0.4), (30, 1.5)),
        _prior((0.1, 1), (-0.8, 0.4), (30, 1.5)),
        _prior((0.05, 1), (-0.4, 0.4), (20, 1.5), severity=(0.3, 0.3)),
    ],
    "supporting": [
        _prior((0.02, 2), _LOOSE),
        *[_prior((0.1, 1.5), _LOOSE)] * 2,
        _prior((0.3, 1.5), _LOOSE, severity=(0.3, 0.4)),
    ],
    "normal": [
        _prior((rate, deviation), _LOOSE) for rate, deviation in ((0.02, 2), (0.2, 1.5), (0.03, 1.5), (0.05, 1.5))
    ],
}
# The unaffected, as a share of patients, are never taken to be fewer than this.
_FEWEST_UNAFFECTED = 0.05


def rate_prior(kind: Kind) -> Array:
    """With the axes class, parameter, and mean or deviation."""
    return np.array(_RATES[kind], dtype=float)


def share_prior(with_evidence: float) -> Array:
    """The same for the classes' shares, in a study where this share of patients has defining evidence."""
    unaffected = [(math.log(max(1 - with_evidence, _FEWEST_UNAFFECTED)), 0), _ZERO, _ZERO]
    others = [
        [(math.log(with_evidence * ratio), deviation), (0.2, 0.2), (0, 0.3)]
        for ratio, deviation in ((0.15, 0.7), (0.08, 0.35), (0.5, 2))
    ]
    return np.array([unaffected, *others], dtype=float)
