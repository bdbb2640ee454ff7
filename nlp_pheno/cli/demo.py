"""The `demo` command."""

import shlex

import typer

from nlp_pheno.cli.options import StudyPath

app = typer.Typer()


@app.command()
def demo(study: StudyPath) -> None:
    """Simulate an extract of 3,000 adults, and run everything on it."""
    from rich.console import Console

    from nlp_pheno.cli.progress import showing_progress
    from nlp_pheno.cli.run_summary import print_run
    from nlp_pheno.cli.scores import say
    from nlp_pheno.cli.validation_results import print_validation
    from nlp_pheno.study.demo import run_demo
    from nlp_pheno.study.folder import StudyFolder

    with showing_progress() as progress:
        result = run_demo(StudyFolder(study), progress)
    console, name = Console(), shlex.quote(str(study))
    print_run(console, result.run)
    say(console, "\nxfs, validated against a simulated reviewer (synthetic)", "bold")
    print_validation(console, result.validation)
    say(console, "\nTry next", "bold")
    say(console, f"  nlp-pheno audit {name} {result.likeliest} -p xfs")
    say(console, f"  nlp-pheno review {name} -p xfs")
    say(console, f"Report: {study / 'xfs' / 'report.html'}")
