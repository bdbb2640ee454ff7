import pytest

from nlp_pheno import Study
from tests.extracts import write_extract, write_lexicon

LEXICON = """\
name: gout
concepts:
  gout: {terms: [gout]}
  urate:
    role: supporting
    sided: false
    terms: [urate]
    codes: {loinc: ["3084-1"]}
    measurement: {plausible: [1, 20], unit: mg/dL, convert: {umol/L: {times: 0.0168}}, abnormal: {at_least: 7}}
  allopurinol: {role: supporting, kind: drug, terms: [allopurinol], codes: {rxnorm: ["519"]}}
codes: {icd10cm: ["M10.*"]}
code_groups:
  pseudogout: {codes: {icd10cm: ["M11.*"]}}
"""


@pytest.fixture
def run(tmp_path):
    def run(more, limits=None, **tables):
        study = Study(tmp_path / "study")
        study.run(write_extract(tmp_path / "data", **tables), write_lexicon(tmp_path, LEXICON + more), **limits or {})
        return study

    return run
