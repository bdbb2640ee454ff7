"""The estimators, in scikit-learn's style. They load on first use, since applying a stored model does not need them."""

from typing import TYPE_CHECKING

from nlp_pheno.late import on_first_use

if TYPE_CHECKING:
    from nlp_pheno.models.bic_lasso import BICLasso
    from nlp_pheno.models.cv_lasso import CVLasso
    from nlp_pheno.models.fellegi_sunter import FellegiSunter
    from nlp_pheno.models.latent_class.estimator import LatentClass
    from nlp_pheno.models.phenorm import PheNorm

__all__ = ["BICLasso", "CVLasso", "FellegiSunter", "LatentClass", "PheNorm"]
__getattr__ = on_first_use(
    {
        "BICLasso": "nlp_pheno.models.bic_lasso:BICLasso",
        "CVLasso": "nlp_pheno.models.cv_lasso:CVLasso",
        "FellegiSunter": "nlp_pheno.models.fellegi_sunter:FellegiSunter",
        "LatentClass": "nlp_pheno.models.latent_class.estimator:LatentClass",
        "PheNorm": "nlp_pheno.models.phenorm:PheNorm",
    }
)
