"""The `report` command."""

from nlp_pheno.cli.commands.options import Phenotypes, StudyPath
from nlp_pheno.cli.render.console import say
from nlp_pheno.study.api import Study


def report(study: StudyPath, phenotypes: Phenotypes = None) -> None:
    opened = Study(study)
    for name in phenotypes or opened.phenotypes:
        page = opened.report(name)
        say(f"Report: {page}\nIts figures, tables and methods: {page.with_suffix('')}")
