"""The `report` command."""

import typer

from nlp_pheno.cli.options import Phenotypes, StudyPath

app = typer.Typer()


@app.command()
def report(study: StudyPath, phenotypes: Phenotypes = None) -> None:
    """Write a report that can be shared, with its figures and tables as files. Without -p, for every phenotype."""
    from nlp_pheno.study.folder import StudyFolder
    from nlp_pheno.study.report_files import files_folder
    from nlp_pheno.study.results.reporting import write_report

    found = StudyFolder(study)
    for folder in [found.phenotype(name) for name in phenotypes or found.record().phenotypes]:
        typer.echo(f"Report: {write_report(folder)}")
        typer.echo(f"Its figures, tables and methods: {files_folder(folder)}")
