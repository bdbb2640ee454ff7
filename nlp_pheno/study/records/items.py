"""A patient's drugs and lab tests, each with all of its rows as they were supplied."""

import datetime
import re
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from nlp_pheno.codes import system_title
from nlp_pheno.study.records.code_names import library_name


class Amount(NamedTuple):
    """A number with its comparator and unit."""

    value: float
    comparator: str | None
    unit: str | None

    def written(self, digits: int = 15) -> str:
        """As in "<5 mg/dL", to this many significant digits."""
        return f"{self.comparator or ''}{Decimal(f'{self.value:.{digits}g}'):f} {self.unit or ''}".strip()


class ItemRow(NamedTuple):
    """One medication record or lab result. Its text is the extract's own."""

    date: datetime.date | None
    time: datetime.time | None
    end_date: datetime.date | None
    """A drug's last day, cut off at the end of the study's window."""
    route: str | None
    status: str | None
    left_out: str | None
    """Why its status makes it no record of a drug taken or a test done, such as "cancelled or not done"."""
    value: float | None
    comparator: str | None
    unit: str | None
    result: str | None
    """Where that is not just the number."""
    flag: str | None
    converted: Amount | None
    """In the lexicon's unit, if that gives another number."""

    @property
    def supplied(self) -> str:
        """The result as it came, with its unit. Words from another column than the number's follow it."""
        if self.value is None and not self.result:
            return ""
        if self.value is None:
            has_unit = self.unit and re.search(r"\d", self.result or "")
            return (
                f"{self.result} {self.unit}"
                if has_unit and str(self.unit) not in str(self.result)
                else str(self.result)
            )
        amount = Amount(self.value, self.comparator, self.unit).written()
        if not self.result:
            return amount
        if _digits(f"{self.value:.15g}") not in re.sub(r"\D", "", self.result) or not re.search(r"\d", self.result):
            return f"{amount} ({self.result})"
        return self.result if not self.unit or self.unit in self.result else f"{self.result} {self.unit}"

    @property
    def amount(self) -> Amount | None:
        """The number after any conversion."""
        return self.converted or (None if self.value is None else Amount(self.value, self.comparator, self.unit))


def _digits(number: str) -> str:
    return re.sub(r"\D", "", number).strip("0")


@dataclass(frozen=True, slots=True)
class Item:
    """A drug or a lab test. Its rows are oldest first, and undated ones last."""

    source: str
    """`medication` or `lab`."""
    name: str | None
    specimen: str | None
    codes: list[tuple[str, str]]
    """Each as system and code."""
    local_id: str | None
    is_listed: bool
    """The lexicon takes it as one of its drugs or measurements."""
    concepts: list[str]
    """Those that take it. Empty without readings."""
    refused: str | None
    """Why the lexicon does not take it, though it looks like one of its own. None without readings."""
    rows: list[ItemRow]

    @property
    def title(self) -> str:
        """Its name as supplied, or else what the library knows of its code, or else the code itself."""
        if self.name:
            return self.name
        if not self.codes:
            return f"Unidentified {self.local_id or ''}".strip()
        system, code = self.codes[0]
        known = library_name(system, code)
        return f"{known} ({system_title(system)} {code})" if known else f"{system_title(system)} {code}"

    @property
    def written_codes(self) -> list[str]:
        """Its codes, each after the title of its system."""
        return [f"{system_title(system)} {code}" for system, code in self.codes]
