import functools

import pytest

from nlp_pheno.definitions.loading import load_lexicon
from nlp_pheno.text.reader import Reader


@pytest.fixture(scope="session")
def reader():
    return functools.cache(lambda name: Reader(load_lexicon(name)))
