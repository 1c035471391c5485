"""The application: guards, routes, errors as one line, and the page's own files."""

import mimetypes
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import Response
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

import solvus
from solvus.errors import SolvusError
from solvus.models.saving import ModelSource, load_solvent_model
from solvus.web import compounds, tables
from solvus.web.answers import refusal
from solvus.web.guards import guard
from solvus.web.messages import collected


def create_app(model: ModelSource = "default") -> FastAPI:
    # This refuses a model that cannot screen, and spares the first request the loading.
    with collected():
        solvus.screen("paracetamol", model=load_solvent_model(model))
    app = FastAPI(
        title="solvus",
        version=solvus.__version__,
        openapi_url="/api/openapi.json",
        # FastAPI's own pages load their scripts from outside.
        docs_url=None,
        redoc_url=None,
    )
    app.state.model = model
    app.middleware("http")(guard)
    for kind in (SolvusError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, _explained)
    for router in (compounds.router, tables.router):
        app.include_router(router, prefix="/api")
    # The Windows registry may call scripts plain text, which a browser then refuses to run.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return app


def _explained(_: Request, error: Exception) -> Response:
    if isinstance(error, SolvusError):
        return refusal(422, str(error))
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"][1:3])) or "the request"
        return refusal(422, f"{where}: {first['msg']}")
    if isinstance(error, HTTPException):
        return refusal(error.status_code, error.detail)
    return refusal(500, "solvus failed on this request; its terminal shows why")
