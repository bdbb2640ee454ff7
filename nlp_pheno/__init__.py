"""Find which patients really have a condition, from EHR notes, billing codes and problem lists."""

from typing import TYPE_CHECKING

from nlp_pheno import models
from nlp_pheno.errors import RunError, UserError
from nlp_pheno.late import on_first_use
from nlp_pheno.version import VERSION

if TYPE_CHECKING:
    from nlp_pheno.study.api import Study
    from nlp_pheno.text.pipeline.building import load

__all__ = ["RunError", "Study", "UserError", "load", "models"]
__version__ = VERSION
__getattr__ = on_first_use({"Study": "nlp_pheno.study.api:Study", "load": "nlp_pheno.text.pipeline.building:load"})
