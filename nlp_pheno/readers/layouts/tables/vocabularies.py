"""The tables that explain an extract's own ids."""

from nlp_pheno.readers.layouts.tables.fields import ID, Field, InputTable

MODIFIERS = InputTable({"modifier": Field(), "name": Field(), "path": Field()}, "modifier name|path", "")
# The codes and names behind ids, such as OMOP's vocabulary and Epic's dictionary of diagnoses.
CONCEPTS = InputTable(
    {"concept": ID, "system": Field(), "code": Field("code", several=True), "name": Field(), "class": Field()},
    required="concept code|name",
    feeds="diagnoses procedures problems rejected encounters medications labs code_names",
)
ANCESTORS = InputTable({"ancestor": ID, "descendant": ID}, "ancestor descendant", "medications", on_demand=True)
RELATIONSHIPS = InputTable(
    {"concept": ID, "target": ID, "relationship": Field(), "invalid": Field()},
    required="concept target relationship",
    feeds="medications",
    on_demand=True,
)
