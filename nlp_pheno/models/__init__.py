"""The estimators, in scikit-learn's style, and models as they are stored.

The estimators load on first use: scikit-learn takes seconds to import, and applying a stored model does not need it.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nlp_pheno.models.bic_lasso import BICLasso
    from nlp_pheno.models.cv_lasso import CVLasso
    from nlp_pheno.models.fellegi_sunter import FellegiSunter
    from nlp_pheno.models.phenorm import PheNorm

__all__ = ["BICLasso", "CVLasso", "FellegiSunter", "PheNorm"]

_MODULES = {"BICLasso": "bic_lasso", "CVLasso": "cv_lasso", "FellegiSunter": "fellegi_sunter", "PheNorm": "phenorm"}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
