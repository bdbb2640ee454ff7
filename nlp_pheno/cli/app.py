"""The `nlp-pheno` command, and the one place where errors become messages and exit statuses."""

import atexit
import errno
import gc
import os
import sys
from pkgutil import resolve_name
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from nlp_pheno.cli.flags import with_flags
from nlp_pheno.errors import RunError, UserError, fault_report, printable
from nlp_pheno.machine import ONE_THREAD, collect_garbage_seldom
from nlp_pheno.version import VERSION

_USERS_OWN = (errno.EACCES, errno.EPERM, errno.ENOENT, errno.ENOTDIR, errno.EISDIR, errno.EROFS, errno.ENAMETOOLONG)


# Each command's function in `commands`, and its help. A module loads only when its command runs, so help is instant.
_COMMANDS = {
    "demo": ("demo:demo", "Simulate an extract of 3,000 adults, and run everything on it."),
    "run": ("run:run", "From an extract to scored patients. Run again, it does only what changed."),
    "annotate": ("annotate:annotate", "Show how a text is read."),
    "audit": ("results:audit", "One patient's score, with every code, problem entry and sentence behind it."),
    "train": ("run:train", "Fit a model, and score the study with it."),
    "score": ("run:score", "Apply the study's model, or one from another site."),
    "assist": ("assist:assist", "Have a language model read charts, as a second reader whom people check."),
    "sample": ("labelling:sample", "Draw charts for review."),
    "review": ("review:review", "Label the sampled charts in a browser, and look through the cohort."),
    "labels": ("labelling:labels", "Count, import or export labels."),
    "validate": ("labelling:validate", "Measure the cohort against reviewed charts."),
    "overlap": ("labelling:overlap", "Show how the sources of evidence overlap."),
    "uncoded": ("labelling:uncoded", "List the cases who have no billing code for the condition."),
    "report": ("results:report", "Write a report that can be shared. Without -p, for every phenotype."),
    "export": ("results:export", "Write the cohort and its tables as CSV, xlsx, Parquet or OMOP."),
    "conditions": ("results:conditions", "Write one table of patients by conditions."),
    "dataset": ("dataset:dataset", "Write a dataset for analysis: matched controls, covariates, outcomes, Table 1."),
    "codes": ("lexicon:codes", "Search the descriptions of codes."),
    "simulate": ("demo:simulate", "Write a synthetic extract and its truth."),
}
_LEXICON_COMMANDS = {
    "new": ("lexicon:new", "Draft a lexicon from a condition's name."),
    "check": ("workbench:check", "Report every mistake and hazard, run the examples, and score labelled spans."),
    "suggest": ("workbench:suggest", "List words and codes in the study's extract that the lexicon may be missing."),
    "diff": ("workbench:diff", "Show what an edited lexicon would change. The study stays as it is."),
    "list": ("lexicon:list_bundled", "Name the bundled lexicons, and say how far each was checked."),
    "show": ("lexicon:show_bundled", "Print a bundled lexicon, or the reading rules with their ids."),
    "schema": ("lexicon:schema", "Print the JSON Schema of lexicons, for completion in editors."),
}


def _usual_spelling(option: str) -> str:
    """--out is an older spelling of --output."""
    return "output" if option == "out" else option


class _LateCommand(TyperCommand):
    """Holds a command's place in the list, and loads the real one when it is called."""

    def make_context(self, info_name: str | None, args: list[str], parent: Any = None, **extra: Any) -> Any:
        place, help_text = (_COMMANDS | _LEXICON_COMMANDS)[self.name or ""]
        # OMOP ids are often negative, and must not be taken for options.
        settings = {"ignore_unknown_options": self.name == "audit", "token_normalize_func": _usual_spelling}
        real = typer.Typer(add_completion=False, rich_markup_mode=None)
        real.command(self.name, help=help_text, context_settings=settings)(
            resolve_name(f"nlp_pheno.cli.commands.{place}")
        )
        return typer.main.get_command(real).make_context(info_name, args, parent, **extra)


class _ReportingErrors(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except UserError as error:
            raise _fail(str(error), 2) from None
        except RunError as error:
            raise _fail(str(error), 1) from None
        except BrokenPipeError:
            raise
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            if error.errno in _USERS_OWN:
                raise _fail(f"{place}{error.strerror}. Check the path and its permissions.", 2) from None
            raise _fail(f"{place}{error.strerror or error}. Fix this and rerun; finished work is kept.", 1) from None
        except KeyboardInterrupt:
            raise _fail("Stopped. Run the command again to go on; finished work is kept.", 130) from None


def _fail(message: str, status: int) -> typer.Exit:
    typer.echo(printable(with_flags(message)), err=True)
    return typer.Exit(status)


app = typer.Typer(
    cls=_ReportingErrors,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
_lexicon = typer.Typer(help="Write, check and improve a lexicon.", no_args_is_help=True)
app.add_typer(_lexicon, name="lexicon")
for _group, _commands in ((app, _COMMANDS), (_lexicon, _LEXICON_COMMANDS)):
    for _name, (_, _help) in _commands.items():
        _group.command(_name, cls=_LateCommand, help=_help)(lambda: None)


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"nlp-pheno {VERSION}")
        raise typer.Exit


@app.callback()
def options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Find which patients really have a condition, from EHR notes, billing codes and problem lists."""


def main() -> None:
    """Run the command line, with private files and with no traceback that could quote a note."""
    # Everything that a command writes may hold patient data.
    os.umask(0o077)
    sys.excepthook = lambda _kind, error, _trace: sys.stderr.write(fault_report(error))
    collect_garbage_seldom()
    for name, value in ONE_THREAD.items():
        os.environ.setdefault(name, value)
    # Frozen objects are not collected one by one at exit, which with spaCy loaded takes half a second.
    atexit.register(gc.freeze)
    typer.main.get_command(app)()
