"""Importing medspaCy without its side effects."""

import sys
import warnings
from importlib import import_module
from types import ModuleType

__all__ = ["ConTextRule", "SectionRule"]


class _Deferred(ModuleType):
    """Stands in for a module, and imports the real one on first use."""

    def __getattr__(self, name: str) -> object:
        if name.startswith("__"):
            raise AttributeError(name)
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]
        return getattr(import_module(self.__name__), name)


# medspaCy imports QuickUMLS, which we never run, and that imports NLTK, which takes most of medspaCy's start-up.
_nltk = sys.modules.setdefault("nltk", _Deferred("nltk"))
try:
    # Importing medspaCy also switches off every warning in the process.
    with warnings.catch_warnings():
        from medspacy.context import ConTextRule
        from medspacy.section_detection import SectionRule
finally:
    if isinstance(_nltk, _Deferred) and sys.modules.get("nltk") is _nltk:
        del sys.modules["nltk"]
# medspaCy runs each of its matchers, also those that hold no pattern.
warnings.filterwarnings("ignore", message=r"\[W036\]")
