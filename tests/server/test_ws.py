import json
import socket as sockets
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from threading import Barrier

import pytest
from websockets.client import ClientProtocol
from websockets.exceptions import ConnectionClosed
from websockets.frames import Opcode
from websockets.sync.client import connect
from websockets.uri import parse_uri

from support.playing import SKIP, ask, solo, start
from support.servers import running_server, wait_until


@pytest.fixture
def socket(server):
    with connect(f"{server.ws_url}/ws") as connection:
        yield connection


def test_64_sockets_finish_episodes_together(server):
    everyone = Barrier(64)

    def play(seed):
        record = solo(seed=seed)
        with connect(f"{server.ws_url}/ws", open_timeout=60) as socket:
            ask(socket, "reset", {"seed": seed})
            everyone.wait(60)
            rewards = [ask(socket, "step", action)["data"]["reward"] for action in record.actions]
        return rewards == record.rewards

    with ThreadPoolExecutor(64) as threads:
        assert all(threads.map(play, range(64)))


def test_state_is_the_same_over_http_and_every_key_is_in_the_schema(server, socket):
    ask(socket, "reset", {"seed": 0, "task_type": "task2", "episode_id": "mine"})
    ask(socket, "step", {"action_type": "solve_independently", "metadata": {}})
    state = ask(socket, "state")["data"]
    assert (state["episode_id"], state["step_count"], state["budget_used"]) == ("mine", 1, 4)
    assert server.http.get("/state", params={"session_id": state["session_id"]}).json() == state
    assert set(state) == set(server.http.get("/schema").json()["state"]["properties"])


@pytest.mark.parametrize(
    ("frame", "code"),
    [
        ("[]", "INVALID_JSON"),
        ("{", "INVALID_JSON"),
        (b"\xff", "INVALID_JSON"),
        ("", "UNKNOWN_TYPE"),
        ('{"type": "dance"}', "UNKNOWN_TYPE"),
        ('{"type": "step", "data": {"action_type": "verify"}}', "VALIDATION_ERROR"),
        ('{"type": "step", "data": 3}', "VALIDATION_ERROR"),
        ('{"type": "reset", "data": {"seed": -1}}', "VALIDATION_ERROR"),
        ('{"type": "step", "data": {"text": "", "expected_step": 5}}', "EXECUTION_ERROR"),
    ],
)
def test_the_socket_and_its_episode_survive_a_bad_frame(socket, frame, code):
    ask(socket, "reset")
    socket.send(frame)
    assert json.loads(socket.recv())["data"]["code"] == code
    assert ask(socket, "step", SKIP)["data"]["observation"]["step_count"] == 1


def test_a_step_before_reset_is_an_error_and_resets_reuse_the_session(socket):
    assert ask(socket, "step", SKIP)["data"]["code"] == "EXECUTION_ERROR"
    assert ask(socket, "reset")["data"]["session_id"] == ask(socket, "reset")["data"]["session_id"]


@pytest.mark.parametrize(
    ("frame", "status"), [('{"type":"close"}', 1000), (" " * 2**21, 1009)], ids=["close", "huge"]
)
def test_close_and_a_huge_frame_end_the_socket(socket, frame, status):
    with pytest.raises(ConnectionClosed) as closed:
        socket.send(frame)
        socket.recv(30)
    assert closed.value.rcvd is None or closed.value.rcvd.code == status


def test_an_attached_session_outlives_its_socket(server):
    session = start(server.http)
    with connect(f"{server.ws_url}/ws?session_id={session['session_id']}") as socket:
        ask(socket, "step", SKIP)
    assert server.http.get("/state", params=session).json()["step_count"] == 1
    with connect(f"{server.ws_url}/ws?session_id=unknown") as socket:
        assert json.loads(socket.recv())["data"]["code"] == "SESSION_ERROR"


def test_aborted_and_silent_sockets_give_their_places_back():
    with (
        running_server(session_max_active=4, session_ttl_seconds=3) as server,
        ExitStack() as stack,
    ):

        def fill():
            opened = [stack.enter_context(connect(f"{server.ws_url}/ws")) for _ in range(4)]
            for socket in opened:
                ask(socket, "reset")
                assert ask(socket, "step", SKIP)["type"] == "observation"
            return opened

        def sessions():
            return server.http.get("/health").json()["sessions"]

        aborted, _, *silent = fill()
        with connect(f"{server.ws_url}/ws") as extra:
            assert json.loads(extra.recv())["data"]["code"] == "CAPACITY_REACHED"
        aborted.socket.shutdown(sockets.SHUT_RDWR)
        wait_until(lambda: sessions() <= 3)
        for socket in silent:
            assert json.loads(socket.recv(30))["data"]["cause"] == "session_expired"
        assert sessions() == 0
        assert len(fill()) == 4


@pytest.mark.parametrize(("interval", "pinged"), [(0.05, True), (0, False)])
def test_a_client_too_busy_to_answer_pings_keeps_its_episode(interval, pinged):
    with (
        running_server(ws_ping_interval_seconds=interval) as server,
        sockets.create_connection(("127.0.0.1", server.port), timeout=30) as raw,
    ):
        protocol, frames = ClientProtocol(parse_uri(f"{server.ws_url}/ws")), []

        def exchange(request):
            protocol.send_text(json.dumps(request).encode())
            raw.sendall(protocol.data_to_send()[-1])  # never the pongs
            while True:
                protocol.receive_data(raw.recv(65536))
                frames.extend(received := protocol.events_received())
                for frame in received:
                    if frame.opcode is Opcode.TEXT:
                        return json.loads(bytes(frame.data))

        protocol.send_request(protocol.connect())
        raw.sendall(b"".join(protocol.data_to_send()))
        protocol.receive_data(raw.recv(65536))
        protocol.events_received()
        exchange({"type": "reset"})
        time.sleep(0.6)
        assert exchange({"type": "step", "data": SKIP})["data"]["observation"]["step_count"] == 1
        assert any(frame.opcode is Opcode.PING for frame in frames) == pinged


def test_shutdown_does_not_wait_for_sockets_or_streams():
    with running_server() as server, connect(f"{server.ws_url}/ws") as socket:
        session = {"session_id": ask(socket, "reset")["data"]["session_id"]}
        with server.http.stream("GET", "/stream", params=session) as stream:
            lines = stream.iter_lines()
            next(lines)
            server.process.terminate()
            with pytest.raises(ConnectionClosed, match="1012"):
                socket.recv(30)
            assert server.process.wait(30) in (0, -15)
