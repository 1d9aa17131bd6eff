"""The servers that ours is measured beside."""

from typing import Any

from fastapi import FastAPI


def do_nothing() -> FastAPI:
    """Routes that read nothing and return a constant."""
    app = FastAPI()

    @app.post("/reset")
    @app.post("/step")
    async def nothing() -> dict[str, str]:
        return {"session_id": "0" * 32}

    return app


def stock_openenv() -> Any:
    from sentinel_env.adapters.openenv_environment import create_stock_app

    return create_stock_app()
