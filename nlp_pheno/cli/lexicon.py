"""The `lexicon` commands."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from nlp_pheno.cli.options import Phenotype, StudyPath
from nlp_pheno.errors import UserError

app = typer.Typer(help="Write, check and improve a lexicon.", no_args_is_help=True)

LexiconName = Annotated[str, typer.Argument(metavar="LEXICON", help="A YAML file or a bundled name.")]
Most = Annotated[int, typer.Option("--top", min=1, help="How many to show in each list.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


@app.command()
def new(
    name: Annotated[str, typer.Argument(metavar="NAME", help='The condition, such as gout or "heart failure".')],
    output: Annotated[Path | None, typer.Option("--output", "-o", help="By default, NAME.yaml.")] = None,
) -> None:
    """Write a short lexicon that already runs."""
    from nlp_pheno.workbench.starting import SCHEMA_FILE, new_lexicon

    path = new_lexicon(name, output)
    typer.echo(f"Wrote {path}, and {SCHEMA_FILE} for your editor.")
    typer.echo(f"Add terms and codes, then: nlp-pheno lexicon check {path}")


@app.command()
def check(
    lexicon: LexiconName,
    cases: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Labelled spans as JSON Lines, or a study with misread marks.")
    ] = None,
) -> None:
    """Report every mistake and hazard, run the examples, and score labelled spans."""
    from nlp_pheno.cli.workbench_results import case_lines, show
    from nlp_pheno.definitions.mistakes import DefinitionError
    from nlp_pheno.workbench.cases import read_cases, score_cases
    from nlp_pheno.workbench.checking import check_lexicon

    result = check_lexicon(lexicon)
    checked = result.reader.grammar.lexicon
    show(f"Warning: {warning}" for warning in result.warnings)
    if cases:
        show(case_lines(score_cases(result.reader, read_cases(cases, checked.name))))
    if result.failed_examples:
        raise DefinitionError(result.failed_examples)
    terms = len(result.reader.grammar.terms.terms)
    typer.echo(
        f"{checked.name} has no mistakes. Wordings: {terms:,}. Examples read as stated: {len(checked.examples)}."
    )


@app.command()
def suggest(study: StudyPath, phenotype: Phenotype = None, most: Most = 20, as_json: AsJson = False) -> None:
    """List words and codes in the study's extract that the lexicon may be missing."""
    from nlp_pheno.cli.workbench_results import show, suggestion_lines
    from nlp_pheno.study.folder import StudyFolder
    from nlp_pheno.workbench.suggesting import suggest

    found = suggest(StudyFolder(study).phenotype(phenotype), most)
    show([json.dumps(asdict(found))] if as_json else suggestion_lines(found))


@app.command()
def diff(
    study: StudyPath, lexicon: LexiconName, phenotype: Phenotype = None, most: Most = 30, as_json: AsJson = False
) -> None:
    """Show what an edited lexicon would change. The study stays as it is."""
    from nlp_pheno.cli.progress import showing_progress
    from nlp_pheno.cli.workbench_results import difference_lines, show
    from nlp_pheno.definitions.loading import load_lexicon
    from nlp_pheno.study.folder import StudyFolder
    from nlp_pheno.workbench.diffing import diff

    edited, folder = load_lexicon(lexicon), StudyFolder(study)
    same = next((name for name in (edited.name, edited.extends) if name in folder.record().phenotypes), None)
    with showing_progress() as progress:
        found = diff(folder.phenotype(phenotype or same), edited, most, progress)
    show([json.dumps(asdict(found))] if as_json else difference_lines(found))


@app.command("list")
def list_bundled() -> None:
    """Name the bundled lexicons."""
    from nlp_pheno.definitions.loading import bundled_lexicons, load_lexicon

    for name in bundled_lexicons():
        typer.echo(f"{name:22} {load_lexicon(name).title}")


@app.command("show")
def show_bundled(name: Annotated[str, typer.Argument(metavar="NAME", help="A bundled lexicon, or `rules`.")]) -> None:
    """Print a bundled lexicon, or the reading rules with their ids."""
    from nlp_pheno.definitions.loading import bundled_lexicons, bundled_rule_files
    from nlp_pheno.definitions.mistakes import nearest

    bundled = bundled_lexicons()
    if name not in (*bundled, "rules"):
        raise UserError(f"`{name}` is not bundled; {nearest(name, [*bundled, 'rules'])}")
    for file in bundled_rule_files() if name == "rules" else [bundled[name]]:
        typer.echo(file.read_bytes(), nl=name == "rules")


@app.command()
def schema() -> None:
    """Print the JSON Schema of lexicons, for completion in editors."""
    from nlp_pheno.workbench.starting import json_schema

    typer.echo(json_schema())
