"""Find which patients really have a condition, from EHR notes, billing codes and problem lists."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from nlp_pheno.errors import RunError, UserError
from nlp_pheno.version import VERSION

if TYPE_CHECKING:
    from nlp_pheno import models
    from nlp_pheno.study.api import Study
    from nlp_pheno.text.pipeline import load

__all__ = ["RunError", "Study", "UserError", "load", "models"]
__version__ = VERSION

_HOMES = {"Study": "nlp_pheno.study.api", "load": "nlp_pheno.text.pipeline"}


def __getattr__(name: str) -> Any:
    """spaCy and pandas take seconds to import, so each is imported when it is first needed."""
    if name in _HOMES:
        return getattr(import_module(_HOMES[name]), name)
    if name == "models":
        return import_module("nlp_pheno.models")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
