"""`Study`'s methods that make something of the cohort."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nlp_pheno import late
from nlp_pheno.cohorts.membership import CohortKind
from nlp_pheno.readers.options import Data
from nlp_pheno.readers.single_files import read_patient_list
from nlp_pheno.reports.audit.trail import Audit
from nlp_pheno.study.api.tables import File, Phenotype, StudyTables, as_path
from nlp_pheno.study.cohort_files import cases_by_phenotype
from nlp_pheno.study.dataset.making import make_dataset
from nlp_pheno.study.results import audit_files, auditing, census, exporting, reporting
from nlp_pheno.study.written import write_table

if TYPE_CHECKING:
    from pandas import DataFrame


class StudyResults(StudyTables):
    """Audits, lists, datasets, the report and exports."""

    def conditions(self, *, out: File = None) -> DataFrame:
        """One row for each patient, and for each phenotype whether they are a case. `out` is a CSV file to write.

        It is as of any index date in the extract, and empty where the patient is excluded or the extract cannot decide.
        """
        folders = list(map(self._scored, self.phenotypes))
        table = cases_by_phenotype(folders)
        if out:
            write_table(folders[0], table, Path(out), "table of conditions")
        frame: DataFrame = table.to_pandas()
        return frame.astype(dict.fromkeys(self.phenotypes, "boolean"))

    def dataset(self, plan: str | Path | Mapping[str, Any], *, out: File = None, data: Data | None = None) -> DataFrame:
        """One row for each patient and match, as `plan` says: a YAML file or a dictionary (see docs/dataset.md).

        `out` is a folder for it, with Table 1, a dictionary, the methods and the attrition. `data` is the study's
        extract, for when the plan needs more of it and it is no longer where it was.
        """
        made = make_dataset(self.folder, plan, as_path(out), self._frames if data is None else data)
        for note in made.notes:
            warnings.warn(note, stacklevel=2)
        return made.frame()

    def audit(self, patient_id: str, phenotype: Phenotype = None) -> Audit:
        """One patient's score, with every code, problem entry and sentence behind it."""
        return auditing.audit(self.folder.phenotype(phenotype), str(patient_id))

    def write_audit(
        self, patient_id: str, out: str | Path, phenotype: Phenotype = None, *, format: audit_files.Format | None = None
    ) -> Path:
        """Write that audit to the file `out`, as `format` or else as the file's name ends."""
        return audit_files.write_audit(self.folder.phenotype(phenotype), str(patient_id), Path(out), format)

    def write_audits(
        self,
        patients: Iterable[str] | str | Path,
        out: str | Path,
        phenotype: Phenotype = None,
        *,
        format: audit_files.Format = "html",
    ) -> Path:
        """Write the audits of these ids, or of those in this file, to the private folder `out`. Returns its index."""
        ids = read_patient_list(Path(patients)) if isinstance(patients, str | Path) else map(str, patients)
        return audit_files.write_audits(self.folder.phenotype(phenotype), ids, Path(out), format)

    def overlap(self, phenotype: Phenotype = None) -> DataFrame:
        """Patients with evidence in both the row's area of the record and the column's. The diagonal has totals."""
        both = census.overlap(self.folder.phenotype(phenotype))
        return late.pandas.DataFrame(both, index=list(both))

    def uncoded(self, phenotype: Phenotype = None, *, out: File = None) -> DataFrame:
        """The cases with no billing code for the condition, highest score first. `out` is a CSV file to write."""
        folder = self.folder.phenotype(phenotype)
        cases = census.uncoded_cases(folder)
        if out:
            write_table(folder, cases, Path(out), "list of uncoded cases")
        frame: DataFrame = cases.to_pandas()
        return frame

    def report(self, phenotype: Phenotype = None) -> Path:
        """Write report.html, which can be shared, with its figures and tables in `report/`. Returns the page's path."""
        return reporting.write_report(self.folder.phenotype(phenotype))

    def export(
        self,
        phenotype: Phenotype = None,
        *,
        out: File = None,
        format: exporting.Format = "csv",
        tables: Sequence[exporting.Table] = (),
        cohort: CohortKind = "predicted",
        cohort_id: int = 1,
        first_id: int = 1,
        concept_ids: Mapping[str, int] | None = None,
    ) -> exporting.Exported:
        """Write `tables` into the folder `out`, and return their row counts and any warnings.

        `cohort` says who is in the cohort. The last three are OMOP's cohort_definition_id, its first note_nlp_id, and
        its concept id for each of the lexicon's concepts.
        """
        omop = exporting.OmopOptions(cohort_id, first_id, concept_ids or {})
        return exporting.export(self.folder.phenotype(phenotype), as_path(out), format, tables, cohort, omop)
