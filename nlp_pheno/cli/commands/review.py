"""The `review` command."""

from typing import Annotated

import typer

from nlp_pheno.cli.commands.options import StudyPath
from nlp_pheno.cli.render.console import say, showing_progress
from nlp_pheno.review.server import serve
from nlp_pheno.review.session import Session
from nlp_pheno.study.migration import open_study
from nlp_pheno.study.running.whole_record import complete_charts


def review(
    study: StudyPath,
    phenotype: Annotated[
        str | None, typer.Option("--phenotype", "-p", help="Review only this one. Unless given, the page offers each.")
    ] = None,
    reviewer: Annotated[str | None, typer.Option(help="Who is reviewing. Unless given, the page asks.")] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="Unless given, any free one.", show_default=False)] = 0,
    hide_readings: Annotated[
        bool, typer.Option("--hide-readings", help="Hide the readings on training charts too, as on validation charts.")
    ] = False,
) -> None:
    """Serve the review pages until Ctrl-C."""
    folder = open_study(study)
    folder.record()
    only = folder.phenotype(phenotype).name if phenotype else None
    with showing_progress() as progress:
        lacking = complete_charts(folder, None, progress)
    for warning in lacking:
        say(warning)

    def announce(address: str) -> None:
        typer.echo(f"Open {address}\nThe address is the key to the notes: give it to nobody else. Ctrl-C stops.")

    serve(Session(folder, only, reviewer, hide_readings), port, announce)
