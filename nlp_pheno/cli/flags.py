"""The library's messages name Python arguments. The commands print them as flags."""

import re

_ARGUMENT = re.compile(r"""`([a-z_]+)=(?:True|"([^"`]*)"|([\d.]*))`""")
_RENAMED = {
    "start": "--from",
    "minimum_age": "--min-age",
    "phenotype": "-p",
    "phenotypes": "-p",
    "purpose": "--for",
    "tables": "--table",
    "design": "--from",
    "out": "-o",
    "adjudication": "--settle",
}


def with_flags(message: str) -> str:
    """`dates="dmy"` becomes --dates dmy, and `with_text=True` or `with_text=` becomes --with-text."""

    def flag(argument: re.Match[str]) -> str:
        name, value = argument[1], argument[2] or argument[3]
        return _RENAMED.get(name, f"--{name.replace('_', '-')}") + (f" {value}" if value else "")

    return _ARGUMENT.sub(flag, message)
