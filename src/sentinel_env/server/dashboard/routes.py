"""The page's addresses."""

from fastapi import FastAPI
from fastapi.responses import RedirectResponse

from sentinel_env.server.site import Site


def add_dashboard(app: FastAPI, site: Site) -> None:
    app.add_route("/", lambda _: RedirectResponse("docs"))
