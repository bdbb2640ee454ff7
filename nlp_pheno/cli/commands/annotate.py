"""The `annotate` command."""

import json
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any

import typer

from nlp_pheno.cli.commands.options import Phenotypes
from nlp_pheno.errors import UserError
from nlp_pheno.study.annotating import Annotator


def annotate(
    text: Annotated[
        str | None, typer.Argument(metavar="[TEXT]", help="Put -- before text that starts with a minus.")
    ] = None,
    phenotypes: Phenotypes = None,
    jsonl: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", allow_dash=True, help='Lines with "text", and "phenotype" or "spans". - is standard input.'
        ),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print TEXT's mentions as JSON.")] = False,
) -> None:
    """Print the mentions in one text, or answer each line of a JSON Lines file."""
    if (text is None) == (jsonl is None):
        raise UserError('Give either a text, as in: nlp-pheno annotate -p NAME "TEXT", or --jsonl FILE.')
    annotator = Annotator(phenotypes or [])
    if jsonl:
        is_stdin = str(jsonl) == "-"
        with nullcontext(sys.stdin.buffer) if is_stdin else jsonl.open("rb") as lines:
            for number, line in enumerate(lines, 1):
                place = f"{'standard input' if is_stdin else jsonl}, line {number}"
                typer.echo(json.dumps(annotator.answer(line, place)))
    elif as_json:
        typer.echo(json.dumps({"mentions": annotator.read(text or "")}))
    else:
        typer.echo("\n".join(map(_describe, annotator.read(text or ""))) or "No mentions.")


def _describe(mention: dict[str, Any]) -> str:
    details = [
        mention["concept"],
        mention["section"] and f"{mention['section']} section",
        mention["laterality"],
        mention["category"] and f"category {mention['category']}",
        mention["historical"] and "historical",
        mention["distance"] and f'taken as "{mention["term"]}"',
        mention["rule"] and f'rule {mention["rule"]}, cue "{mention["cue"]}"',
    ]
    place = f"{mention['start']}-{mention['end']}"
    return f"{place:9} {mention['status']:12} {' '.join(mention['text'].split())}: {', '.join(filter(None, details))}"
