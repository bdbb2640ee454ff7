"""Where charts may be sent, and the study's record of where they were."""

import ipaddress
import json
import os
from dataclasses import dataclass

from nlp_pheno import late
from nlp_pheno.errors import UserError
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.labelling.label_database import now

KEY_VARIABLE = "NLP_PHENO_API_KEY"
SENT = "sent.jsonl"
_EXAMPLE = "such as http://127.0.0.1:8080/v1"


@dataclass(frozen=True)
class Endpoint:
    """An address that charts may go to. Its `url` holds no user, password or query, so it may be shown."""

    url: str
    is_loopback: bool

    @property
    def is_exposed(self) -> bool:
        """Whether text would cross a network unencrypted."""
        return not self.is_loopback and not self.url.startswith("https:")


def checked_endpoint(address: str, allow_host: str | None = None) -> Endpoint:
    """Refuse an address unless its host is the loopback or is `allow_host`. It looks up no name and connects nowhere.

    The parser is the HTTP client's own, so the two cannot see different hosts in one address.
    """
    try:
        url = late.httpx2.URL(address.strip())
        host = url.host.lower()
    except (late.httpx2.InvalidURL, ValueError):
        url, host = late.httpx2.URL(), ""
    if url.scheme not in ("http", "https") or not host or not 0 <= (url.port or 0) < 2**16:
        raise UserError(f"`endpoint=` is the base address of an OpenAI-compatible API, {_EXAMPLE}.")
    if url.userinfo or any(sign in address for sign in "@?#\\"):
        raise UserError(f"`endpoint=` may hold no user, password, query or fragment. Put a key in {KEY_VARIABLE}.")
    if not _is_loopback(host) and host != (allow_host or "").strip().strip("[]").lower():
        raise UserError(
            f"{host} is not this machine's loopback address, and charts hold patient data. "
            f'If they may be sent there, add `allow_host="{host}"`.'
        )
    return Endpoint(str(url).rstrip("/").removesuffix("/chat/completions"), _is_loopback(host))


def _is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def api_key() -> str:
    """The key for the server, or nothing. OPENAI_API_KEY is left alone, since it is meant for one company's server."""
    key = os.environ.get(KEY_VARIABLE, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise UserError(f"{KEY_VARIABLE} holds a character that no key has. Set it again.")
    return key


def record_sending(folder: PhenotypeFolder, endpoint: Endpoint, model: str, patient_id: str) -> None:
    """Add a line to STUDY/sent.jsonl. Call it before the chart goes out."""
    line = {"time": now(), "endpoint": endpoint.url, "model": model, "phenotype": folder.name, "patient_id": patient_id}
    with (folder.study.path / SENT).open("a", encoding="utf-8") as file:
        file.write(json.dumps(line) + "\n")
        file.flush()
        os.fsync(file.fileno())
