"""The hash of a lexicon, which studies store. A key that is added to the schema changes it only where it is used."""

from pydantic import BaseModel

from nlp_pheno.files import fingerprint

# Format 1 hashed these keys even at their defaults. Never add to this table.
_FORMAT_1 = {
    "Lexicon": "title extends words concepts codes code_groups ignore_codes exclude_codes code_sides seed_codes pool "
    "real_words exam_sections copied_text specialties minimum_age threshold rule features rules examples",
    "CodeGroup": "role",
    "Example": "status concept section laterality value",
    "Concept": "role terms cased_terms patterns other_senses history sided measurement",
    "OtherSense": "terms when unless",
    "Surroundings": "before after near around before_pattern after_pattern sections",
    "Measurement": "abnormal needs_decimals ends_at",
    "Abnormal": "at_most at_least",
    "Selection": "concept source system section specialty",
    "Feature": "concept source system section specialty of at_least same_encounter_as merge title",
    "RuleChanges": "headings cues marks disable",
    "Heading": "extent means needs_colon",
    "Cue": "means forward backward stops",
    "Reach": "words lists opens_sentence preceded_by not_preceded_by not_followed_by between not_between "
    "not_in_sentence",
    "Mark": "before after where",
}


def lexicon_hash(lexicon: BaseModel) -> str:
    return fingerprint(_plain(lexicon))


def _plain(value: object) -> object:
    if isinstance(value, BaseModel):
        always, fields = _FORMAT_1.get(type(value).__name__, "").split(), type(value).model_fields
        return {
            key: _plain(item)
            for key, item in value
            if key in always or item != fields[key].get_default(call_default_factory=True)
        }
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, list) else value
