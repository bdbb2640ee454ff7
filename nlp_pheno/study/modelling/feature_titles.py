"""A feature in words."""

from nlp_pheno.definitions.features import HAS_EVIDENCE
from nlp_pheno.definitions.lexicon import Lexicon

_DEMOGRAPHICS = {"age": "age in years", "female": "female", "white": "white", "encounters": "number of encounters"}


def feature_title(lexicon: Lexicon, column: str) -> str:
    if column == HAS_EVIDENCE:
        return "any evidence of the condition"
    name, _, codes = column.partition(":")
    feature = lexicon.all_features[name]
    if codes:
        return f"has the code {codes.replace('+', ' or ')}"
    if feature.title or not feature.reads_findings:
        return feature.title or _DEMOGRAPHICS[feature.measure]
    what = " or ".join(feature.concept) or lexicon.title or lexicon.name
    places = [*feature.source, *feature.system, *feature.section, *feature.specialty]
    counted = f"{feature.of} {'of' if feature.of == 'mentions' else 'with'} {what}"
    counted += f" ({', '.join(places)})" if places else ""
    words = {"log": "ln(1 + {})", "share": "share of {}", "count": "number of {}"}
    return words.get(feature.measure, f"{feature.at_least} or more {{}}").format(counted).replace("_", " ")
