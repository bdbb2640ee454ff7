"""The product's version. Stored results record it, and are redone when it or the code that made them changes."""

import functools
import hashlib
from importlib.resources import files

VERSION = "0.1.0"


@functools.cache
def code_version(*packages: str) -> str:
    """Also a hash of these packages' source, since an install from git can change that under one version."""
    digest = hashlib.sha256()
    for package in packages:
        for file in sorted(files("nlp_pheno").joinpath(package).iterdir(), key=lambda file: file.name):
            if file.name.endswith(".py"):
                digest.update(file.read_text(encoding="utf-8").encode())
    return f"{VERSION}+{digest.hexdigest()[:12]}"
