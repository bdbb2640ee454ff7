"""Starting a new lexicon."""

import json
import re
import unicodedata
from importlib.resources import files
from pathlib import Path

from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.errors import UserError
from nlp_pheno.files import write_text

SCHEMA_FILE = "lexicon.schema.json"


def json_schema() -> str:
    return json.dumps(Lexicon.model_json_schema(), indent=2)


def new_lexicon(condition: str, output: Path | None = None) -> Path:
    """Write a runnable lexicon, and beside it the JSON Schema that editors use for completion."""
    title = " ".join(re.findall(r"[^\W_]+(?:['-][^\W_]+)*", condition.removesuffix(".yaml")))
    plain = unicodedata.normalize("NFKD", title.replace("'", "")).encode("ascii", "ignore").decode()
    name = "_".join(re.findall(r"[a-z0-9]+", plain.lower()))[:60]
    if not name[:1].isalpha():
        raise UserError(f'"{condition}" cannot name a lexicon. Start the name with a letter, as in "heart failure".')
    path = output or Path(f"{name}.yaml")
    if path.exists():
        raise UserError(f"{path} already exists. Edit it, or give another file with `output=`.")
    template = files("nlp_pheno.workbench").joinpath("new_lexicon.yaml").read_text(encoding="utf-8")
    write_text(path, re.sub(r"NAME|TITLE", lambda slot: name if slot[0] == "NAME" else title, template))
    write_text(path.with_name(SCHEMA_FILE), json_schema())
    return path
