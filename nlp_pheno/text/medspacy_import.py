"""Importing medspaCy, which would otherwise switch off every warning in the process."""

import warnings

__all__ = [
    "ConText",
    "ConTextGraph",
    "ConTextModifier",
    "ConTextRule",
    "Section",
    "SectionRule",
    "Sectionizer",
    "TargetMatcher",
    "TargetRule",
    "create_medspacy_tokenizer",
    "prune_overlapping_matches",
]

with warnings.catch_warnings():
    from medspacy.common.util import prune_overlapping_matches
    from medspacy.context import ConText, ConTextGraph, ConTextModifier, ConTextRule
    from medspacy.context.context import DEFAULT_ATTRIBUTES
    from medspacy.custom_tokenizer import create_medspacy_tokenizer
    from medspacy.section_detection import Section, Sectionizer, SectionRule
    from medspacy.section_detection.sectionizer import DEFAULT_ATTRS
    from medspacy.target_matcher import TargetMatcher, TargetRule
# medspaCy runs each of its matchers, also those that hold no pattern.
warnings.filterwarnings("ignore", message=r"\[W036\]")

# For each of medspaCy's categories, our meaning: its flag `is_negated` is our `negated`.
CUE_MEANINGS, SECTION_MEANINGS = (
    {category: next(iter(flag)).removeprefix("is_") for category, flag in flags.items()}
    for flags in (DEFAULT_ATTRIBUTES, DEFAULT_ATTRS)
)
