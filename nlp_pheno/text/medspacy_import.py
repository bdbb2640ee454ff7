"""Importing medspaCy, which would otherwise switch off every warning in the process."""

import warnings

__all__ = ["ConTextRule", "SectionRule"]

with warnings.catch_warnings():
    from medspacy.context import ConTextRule
    from medspacy.section_detection import SectionRule
# medspaCy runs each of its matchers, also those that hold no pattern.
warnings.filterwarnings("ignore", message=r"\[W036\]")
