"""/ws: OpenEnv's protocol. One session a connection, and one reply a request."""

import asyncio
from contextlib import suppress
from typing import Any

from fastapi import APIRouter, WebSocket, WebSocketDisconnect

from sentinel_env.core.errors import EpisodeStateError, InvalidInputError, SentinelError, quote
from sentinel_env.server.connections import ConnectionLimit
from sentinel_env.server.errors import NoRoomError, TooLargeError
from sentinel_env.server.mcp import Exchange
from sentinel_env.server.metrics import ERRORS
from sentinel_env.server.pacing import breathe
from sentinel_env.server.settings import LONG_TEXT, MAX_BODY_BYTES
from sentinel_env.server.tools import Toolbox
from sentinel_env.server.wire import as_object, decode_object, encode, too_large

_NORMAL, _POLICY, _TOO_BIG, _RESTARTING, _TRY_LATER = 1000, 1008, 1009, 1012, 1013
_FRAMES_A_TURN = 4


def _error(code: str, message: str, cause: str) -> dict[str, Any]:
    """`code` is OpenEnv's, and `cause` is the one that HTTP would give."""
    ERRORS.labels(cause).inc()
    return {"type": "error", "data": {"message": message, "code": code, "cause": cause}}


class Connection:
    def __init__(self, socket: WebSocket, toolbox: Toolbox) -> None:
        self._socket, self._toolbox, self._service = socket, toolbox, toolbox.service
        # A session that was made elsewhere and attached here outlives the socket.
        self._session_id = socket.query_params.get("session_id")
        self._owned = self._session_id is None
        # The latest episode's number, which the store forgets if it evicts the session.
        self._episode = 0

    async def run(self, sockets: ConnectionLimit) -> None:
        await self._socket.accept()
        try:
            with sockets.take():
                if self._session_id is not None:
                    await self._attach()
                await self._converse()
        except TimeoutError:
            self._owned = False  # the store expires the session, and remembers why
            message = "the session expired while idle; connect again"
            await self._hang_up(_error("SESSION_ERROR", message, "session_expired"), _NORMAL)
        except SentinelError as error:
            code, status = {
                NoRoomError: ("CAPACITY_REACHED", _TRY_LATER),
                TooLargeError: ("VALIDATION_ERROR", _TOO_BIG),
            }.get(type(error), ("SESSION_ERROR", _POLICY))
            await self._hang_up(_error(code, str(error), error.code), status)
        finally:
            if self._owned and self._session_id:
                with suppress(SentinelError):
                    await self._service.release(self._session_id)

    async def _attach(self) -> None:
        session = await self._service.session(self._session_id)
        self._session_id, self._episode = session.id, session.number

    async def _hang_up(self, frame: dict[str, Any], status: int) -> None:
        await self._socket.send_text(encode(frame).decode())
        await self._socket.close(status)

    async def _converse(self) -> None:
        socket, ttl = self._socket, self._service.settings.session_ttl_seconds
        clock, slack = asyncio.get_running_loop().time, ttl / 20
        renew_at, frames = clock() + slack, 0
        async with asyncio.timeout_at(renew_at + ttl) as idle:
            while (message := await socket.receive())["type"] == "websocket.receive":
                # Moving a timer costs a tenth of a step, so it moves only now and then.
                if (now := clock()) > renew_at:
                    renew_at = now + slack
                    idle.reschedule(renew_at + ttl)
                reply = await self._reply(message.get("text") or message.get("bytes") or b"")
                if reply is None:
                    return await socket.close(_NORMAL)
                await socket.send({"type": "websocket.send", "text": encode(reply).decode()})
                # Frames that were sent ahead are read without a pause, which would starve others.
                if (frames := frames + 1) % _FRAMES_A_TURN == 0:
                    await asyncio.sleep(0)
        # When it is this worker that is leaving, the client may attach to another.
        self._owned &= message.get("code") != _RESTARTING
        return None

    async def _reply(self, frame: str | bytes) -> dict[str, Any] | None:
        if len(frame) > MAX_BODY_BYTES:
            raise too_large()
        if len(frame) > LONG_TEXT:
            await breathe()
        try:
            request = decode_object(frame)
        except InvalidInputError as error:
            return _error("INVALID_JSON", str(error), error.code)
        kind, data = request.get("type"), request.get("data")
        if kind == "close":
            return None
        try:
            return await self._answer(kind, {} if data is None else as_object("data", data))
        except NoRoomError as error:
            if self._session_id is None:
                raise
            return _error("CAPACITY_REACHED", str(error), error.code)
        except SentinelError as error:
            bad_input = isinstance(error, InvalidInputError)
            code = "VALIDATION_ERROR" if bad_input else "EXECUTION_ERROR"
            return _error(code, str(error), error.code)

    async def _answer(self, kind: object, data: dict[str, Any]) -> dict[str, Any]:
        if kind == "step":
            if data.get("type") in ("list_tools", "call_tool"):
                return {"type": "observation", "data": await self._use_tools(data)}
            session_id = self._started()
            if data.pop("session_id", session_id) != session_id:
                raise InvalidInputError("session_id: not this socket's session")
            return {"type": "observation", "data": await self._service.step(session_id, data)}
        if kind == "reset":
            return {"type": "observation", "data": await self._reset(data)}
        if kind == "state":
            return {"type": "state", "data": (await self._service.session(self._started())).state()}
        if kind == "mcp":
            exchange = Exchange(self._toolbox, await self._with_episode(), standard=False)
            return {"type": "mcp", "data": await exchange.answer(data)}
        message = f"type: {quote(kind)} is not one of reset, step, state, mcp, close"
        return _error("UNKNOWN_TYPE", message, InvalidInputError.code)

    def _started(self) -> str:
        if self._session_id is None:
            raise EpisodeStateError("no episode has started; send a reset first")
        return self._session_id

    async def _reset(self, options: dict[str, Any]) -> dict[str, Any]:
        envelope = await self._service.reset(options, self._session_id, self._episode + 1)
        self._session_id, self._episode = envelope["session_id"], envelope["info"]["episode"]
        return envelope

    async def _with_episode(self) -> str:
        """Tool clients never reset, so they get the default episode."""
        if self._session_id is None:
            await self._reset({})
        return self._started()

    async def _use_tools(self, data: dict[str, Any]) -> dict[str, Any]:
        """OpenEnv's tool client sends its calls as steps."""
        if data["type"] == "list_tools":
            tools = [tool | {"input_schema": tool["inputSchema"]} for tool in self._toolbox.listing]
            return {"observation": {"tools": tools}, "reward": None, "done": False}
        name, arguments = data.get("tool_name"), as_object("arguments", data.get("arguments") or {})
        result = await self._toolbox.call(await self._with_episode(), name, arguments)
        fields = result if isinstance(result, dict) else vars(result)
        return {
            "observation": {"tool_name": name, "result": result},
            "reward": fields.get("reward"),
            "done": fields["done"],
        }


def socket_routes(toolbox: Toolbox, sockets: ConnectionLimit) -> APIRouter:
    router = APIRouter()

    @router.websocket("/ws")
    async def ws(socket: WebSocket) -> None:
        with suppress(WebSocketDisconnect):
            await Connection(socket, toolbox).run(sockets)

    return router
