"""The `nlp-pheno` command, and the one place where errors become messages and exit statuses."""

import atexit
import errno
import gc
import os
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from nlp_pheno.cli import annotate, audit, demo, export, lexicon, modelling, report, review, run, simulate, validating
from nlp_pheno.cli.flags import with_flags
from nlp_pheno.errors import RunError, UserError, fault_report, printable
from nlp_pheno.machine import collect_garbage_seldom
from nlp_pheno.version import VERSION

_USERS_OWN = (errno.EACCES, errno.EPERM, errno.ENOENT, errno.ENOTDIR, errno.EISDIR, errno.EROFS, errno.ENAMETOOLONG)


class Commands(TyperGroup):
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
            raise _fail(
                f"{place}{error.strerror or error}. Mend that and run again; finished work is kept.", 1
            ) from None
        except KeyboardInterrupt:
            raise _fail("Stopped. Run the command again to go on; finished work is kept.", 130) from None


def _fail(message: str, status: int) -> typer.Exit:
    typer.echo(printable(with_flags(message)), err=True)
    return typer.Exit(status)


app = typer.Typer(
    cls=Commands, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)
for commands in (demo, run, annotate, audit, modelling, validating, review, report, export, simulate):
    app.add_typer(commands.app)
app.add_typer(lexicon.app, name="lexicon")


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
    # Everything that a command writes may hold patient data.
    os.umask(0o077)
    sys.excepthook = lambda _kind, error, _trace: sys.stderr.write(fault_report(error))
    collect_garbage_seldom()
    # Frozen objects are not collected one by one at exit, which with spaCy loaded takes half a second.
    atexit.register(gc.freeze)
    typer.main.get_command(app)()
