from math import log2

import numpy as np
import pytest
from scipy import sparse

from nlp_pheno.models import FellegiSunter


def one_code(seeds_with, seeds, others_with, others):
    has_code = np.r_[np.arange(seeds) < seeds_with, np.arange(others) < others_with]
    return sparse.csr_array(has_code[:, None]), np.arange(seeds + others) < seeds


@pytest.mark.parametrize(
    ("counts", "shrinkage", "bits"),
    [
        pytest.param((5, 10, 5, 30), 0, 1.585, id="the paper's example"),
        pytest.param((117, 9898, 548, 141653), 0, 1.6114, id="a common code"),
        pytest.param((5, 10, 0, 30), 0, log2(15), id="u is floored at one patient"),
        pytest.param((0, 10, 20, 30), 0, 0, id="m = 0 is skipped"),
        pytest.param((5, 10, 5, 30), 0.2, log2(5.2 / (10 / 6 + 0.2)), id="shrunk"),
        pytest.param((0, 8, 1, 30259), 0.2, 0, id="a rare code earns nothing for a rare disease"),
        pytest.param((0, 10, 20, 40), 0.2, log2(0.2 / 5.2), id="a code that seed patients should have had"),
    ],
)
def test_weight(counts, shrinkage, bits):
    assert FellegiSunter(shrinkage=shrinkage).fit(*one_code(*counts)).weights_[0] == pytest.approx(bits, abs=1e-4)


def test_a_code_counts_once():
    codes, seed = one_code(5, 10, 5, 30)
    assert FellegiSunter(shrinkage=0).fit(codes * 3, seed).decision_function([[7], [0]]) == pytest.approx([log2(3), 0])


def test_disagreement_weighs_a_missing_code():
    model = FellegiSunter(shrinkage=0, disagreement=True).fit(*one_code(5, 10, 5, 30))
    assert model.decision_function([[1], [0]]) == pytest.approx([log2(3), log2((5 / 10) / (25 / 30))])


def test_the_seed_has_a_finite_weight():
    assert FellegiSunter().fit(*one_code(1, 4, 1, 32)).seed_weight_ == 5


@pytest.mark.parametrize("patient", [0, 3, 20, 59])
def test_leaving_one_out_equals_refitting_without_them(patient):
    codes, seed = np.random.default_rng(0).random((60, 30)) < 0.15, np.arange(60) < 12
    rest = np.arange(60) != patient
    refitted = FellegiSunter().fit(codes[rest], seed[rest]).decision_function(codes[[patient]])[0]
    weights = FellegiSunter().fit(codes, seed).leave_one_out_weights(seed[patient])
    assert weights[codes[patient]].sum() == pytest.approx(refitted)


def test_no_seed_patient_is_refused():
    with pytest.raises(ValueError, match="must have the seed code"):
        FellegiSunter().fit(*one_code(0, 0, 5, 30))
