"""Putting the app together, and serving it on the loopback address."""

import secrets
import socket
from collections.abc import Callable
from contextlib import suppress

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import PlainTextResponse
from fastapi.staticfiles import StaticFiles

from nlp_pheno.errors import UserError
from nlp_pheno.review.guard import Guard
from nlp_pheno.review.routes import chart, cohort, items, labels, start
from nlp_pheno.review.session import Refusal, Session, render

_LOOPBACK = "127.0.0.1"


def create_app(session: Session, port: int, token: str) -> FastAPI:
    """The review app for one study, which answers only on `port` and to holders of `token`."""
    app = FastAPI(openapi_url=None, redirect_slashes=False)
    app.state.session = session
    app.middleware("http")(Guard(port, token))
    for routes in (start, chart, items, labels, cohort):
        app.include_router(routes.router)
    app.mount("/static", StaticFiles(packages=[("nlp_pheno.review", "static")]))
    for kind in (Refusal, UserError, RequestValidationError, 404):
        app.add_exception_handler(kind, _explain)
    return app


def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, Refusal):
        status, message = error.status_code, error.detail
    elif isinstance(error, UserError):
        status, message = 400, str(error)
    elif isinstance(error, RequestValidationError):
        fields = sorted({str(mistake["loc"][1]) for mistake in error.errors() if mistake["loc"][1:]})
        status, message = 400, f"The request has a missing or wrong value for: {', '.join(fields)}."
    else:
        status, message = 404, "This review has no such page."
    if "text/html" not in request.headers.get("accept", ""):
        return PlainTextResponse(message, status)
    return render("message.html", status, message=message, retries=status == 503)


def serve(session: Session, port: int, announce: Callable[[str], None]) -> None:
    """Serve until Ctrl-C. Port 0 is any free one. `announce` gets the address once it can be opened."""
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as error:
        reason = (error.strerror or "").partition(" (")[0]
        raise UserError(f"Port {port} cannot be used: {reason}. Give another `port=`, or leave it out.") from None
    with listener, suppress(KeyboardInterrupt):
        port, token = listener.getsockname()[1], secrets.token_urlsafe(32)
        # An access log would hold the token.
        config = uvicorn.Config(
            create_app(session, port, token),
            access_log=False,
            log_level="critical",
            proxy_headers=False,
            server_header=False,
            ws="none",
            lifespan="off",
        )
        announce(f"http://{_LOOPBACK}:{port}/?token={token}")
        uvicorn.Server(config).run([listener])
