"""A choice of findings, as features and criteria make it."""

from pydantic import Field

from nlp_pheno.codes import System
from nlp_pheno.definitions.base import Definition, OneOrMore
from nlp_pheno.sources import SourceName
from nlp_pheno.sql import holds_any, one_of


class Selection(Definition):
    """Which findings to take. A finding must fit every key that is given."""

    concept: OneOrMore[str] = Field(default=[])
    """Concepts or code groups. Left out, it means the defining ones."""
    source: OneOrMore[SourceName] = Field(default=[])
    system: OneOrMore[System] = Field(default=[])
    section: OneOrMore[str] = Field(default=[])
    specialty: OneOrMore[str] = Field(default=[])
    """Words of which the encounter's specialty must hold one, in any case."""

    def condition(self) -> str:
        """As SQL on the columns of a finding."""
        tests = [one_of("concept", self.concept) if self.concept else "defining"]
        tests += [one_of(key, values) for key in ("source", "system", "section") if (values := getattr(self, key))]
        if self.specialty:
            tests.append(holds_any("specialty", self.specialty))
        return " AND ".join(tests)
