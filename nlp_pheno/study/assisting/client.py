"""Requests to an OpenAI-compatible server. Nothing that it sends with an error is kept or shown: it may echo a note."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pydantic import BaseModel, Field, ValidationError

from nlp_pheno import late
from nlp_pheno.errors import RunError, UserError
from nlp_pheno.study.assisting.answers import SCHEMA
from nlp_pheno.study.assisting.endpoint import KEY_VARIABLE, Endpoint, api_key

if TYPE_CHECKING:
    from httpx2 import Request
    from openai import APIStatusError

_RETRIES = 3
_CONNECT_SECONDS = 5
# As llama.cpp, vLLM, OpenAI and Hugging Face's servers say it.
_TOO_LONG = re.compile(
    r"context[ _](length|size|window)|maximum (model|context) len|too (long|many tokens)|n_ctx", re.I
)


@dataclass(frozen=True)
class Completion:
    """What the model wrote. `is_whole` is false if it ran out of tokens."""

    content: str
    is_whole: bool


@dataclass(frozen=True)
class Failure:
    """Why one request has no answer, in our own words."""

    why: str
    is_too_long: bool = False


class _Message(BaseModel):
    content: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Response(BaseModel):
    choices: list[_Choice] = Field(min_length=1)


class Client:
    """Asks one model at one address. It follows no redirect, and uses no proxy."""

    def __init__(self, endpoint: Endpoint, model: str, timeout: float, max_tokens: int) -> None:
        self._url, self._model, self._timeout, self._max_tokens = endpoint.url, model, timeout, max_tokens
        self._key = api_key()
        http = late.httpx2.AsyncClient(
            trust_env=False,
            # Made apart, it still reads SSL_CERT_FILE, by which a hospital's own authority is trusted.
            verify=late.httpx2.create_ssl_context(),
            follow_redirects=False,
            event_hooks={"request": [self._set_headers]},
        )
        self._openai = late.openai.AsyncOpenAI(
            base_url=endpoint.url,
            api_key="unused",
            http_client=http,
            timeout=late.httpx2.Timeout(timeout, connect=_CONNECT_SECONDS),
            max_retries=_RETRIES,
        )

    async def _set_headers(self, request: Request) -> None:
        """The library adds headers from OPENAI_* variables, which are meant for another server. Only ours go out."""
        headers = {
            "Host": request.url.netloc.decode(),
            "Accept": "application/json",
            "Content-Type": "application/json",
            "Content-Length": str(len(request.content)),
            "User-Agent": "nlp-pheno",
        }
        request.headers.clear()
        request.headers.update(headers | ({"Authorization": f"Bearer {self._key}"} if self._key else {}))

    async def close(self) -> None:
        """Close the connections."""
        await self._openai.close()

    async def complete(self, instructions: str, chart: str) -> Completion | Failure:
        """Ask, and retry what may pass. Raises if no other chart would fare better."""
        form = {"type": "json_schema", "json_schema": {"name": "chart_review", "strict": True, "schema": SCHEMA}}
        body = {
            "model": self._model,
            "messages": [{"role": "system", "content": instructions}, {"role": "user", "content": chart}],
            "response_format": form,
            "temperature": 0,
            "max_tokens": self._max_tokens,
        }
        outcome: Failure | Exception
        try:
            # `chat.completions.create` would hand back a reply of any shape unchecked.
            response = await self._openai.post("/chat/completions", cast_to=late.httpx2.Response, body=body)
            choice = _Response.model_validate_json(response.content).choices[0]
        except ValidationError:
            return Failure("the server's reply is not a chat completion")
        except late.openai.APIStatusError as error:
            outcome = self._refusal(error)
        except late.openai.APIConnectionError as error:
            outcome = self._lost(error.__cause__)
        else:
            content = choice.message.content or ""
            return Completion(
                content.replace(self._key, "[key]") if _is_secret(self._key) else content,
                choice.finish_reason != "length",
            )
        # Raised out here, it has no link to the library's error, which holds the request and the server's words.
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def _lost(self, cause: BaseException | None) -> Failure | RunError:
        if isinstance(cause, late.httpx2.ConnectError | late.httpx2.ConnectTimeout):
            trust = ", and that this machine trusts its certificate" * self._url.startswith("https:")
            return RunError(f"Cannot connect to {self._url}. Check the address, that the server is running{trust}.")
        if isinstance(cause, late.httpx2.TimeoutException):
            return Failure(f"the request timed out after {self._timeout:g} seconds")
        return Failure("the connection broke")

    def _refusal(self, error: APIStatusError) -> Failure | UserError:
        status = error.status_code
        answered = f"{self._url} answered with status {status}."
        if status < 400:
            return UserError(f"{answered} A redirect is never followed: give the final address as `endpoint=`.")
        if status in (401, 403):
            fix = f"Check the key in {KEY_VARIABLE}." if self._key else f"Put its key in the variable {KEY_VARIABLE}."
            return UserError(f"{answered} {fix}")
        if status in (404, 405):
            return UserError(f"{answered} Check that it has the model {self._model}, and the path, which is often /v1.")
        if status == 413 or (status != 429 and _TOO_LONG.search(str(error.body))):
            return Failure("the chart is too long for the model's context", is_too_long=True)
        hint = ", as it does for an unknown model or if it lacks JSON schemas" * (status in (400, 422))
        return Failure(f"the server answered with status {status}{hint}")


def _is_secret(key: str) -> bool:
    """A local server's placeholder, such as "none", is also a word of answers."""
    return len(key) >= 8
