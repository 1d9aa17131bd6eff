import asyncio
import socket

from websockets.sync.client import connect

from support.playing import DELEGATE, SKIP, ask, events, refusal, solo, start, step_all


def test_a_stream_gives_the_state_then_each_step_of_a_socket_s_episode(server):
    record = solo(task_type="task1", seed=1)
    with connect(f"{server.ws_url}/ws") as player:
        session = {"session_id": ask(player, "reset", {"task": 1, "seed": 1})["data"]["session_id"]}
        ask(player, "step", record.actions[0])
        with server.http.stream("GET", "/stream", params=session) as stream:
            assert stream.headers["X-Accel-Buffering"] == "no"
            received = events(stream.iter_lines())
            name, step, data = next(received)
            assert (name, step) == ("state", "1")
            wanted = {"trust_snapshot", "behavioral_fingerprints", "difficulty_profile"}
            assert wanted <= set(data["observation"])
            for action in record.actions[1:]:
                ask(player, "step", action)
            ask(player, "reset")
            *steps, end = received
    assert [data["reward"] for _, _, data in steps] == record.rewards[1:]
    assert end[2] == {"reason": "done"}


def test_a_stream_resumes_after_the_last_event_id(server):
    session = start(server.http, task_type="task1")
    step_all(server.http, session, [SKIP] * 10)

    def resumed(last):
        return server.http.get("/stream", params=session, headers={"Last-Event-ID": last})

    assert [event[1] for event in events(resumed("7").iter_lines())] == ["8", "9", "10", None]
    assert refusal(resumed("11"))[0] == refusal(resumed("x"))[0] == 422


def test_a_stream_follows_mcp_calls(server):
    session = start(server.http)
    with server.http.stream("GET", "/stream", params=session) as stream:
        received = events(stream.iter_lines())
        next(received)
        params = {"name": "act", "arguments": DELEGATE, **session}
        server.http.post("/mcp", json={"id": 1, "method": "tools/call", "params": params})
        assert next(received)[2]["action"] == DELEGATE


def test_200_watchers_get_every_step_in_order_beside_one_that_never_reads(server):
    record, session = solo(seed=2), start(server.http, seed=2)
    request = f"GET /stream?session_id={session['session_id']} HTTP/1.0\r\n\r\n".encode()

    async def watch():
        watchers = [
            await asyncio.open_connection("127.0.0.1", server.port, limit=2**22) for _ in range(200)
        ]
        for reader, writer in watchers:
            writer.write(request)
            await reader.readuntil(b"event: state")
        await asyncio.to_thread(step_all, server.http, session, record.actions)
        return [await reader.readuntil(b"event: end") for reader, _ in watchers]

    with socket.socket() as stuck:
        stuck.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        stuck.connect(("127.0.0.1", server.port))
        stuck.sendall(request)
        received = asyncio.run(watch())
    for text in received:
        ids = [int(line[4:]) for line in text.splitlines() if line.startswith(b"id: ")]
        assert ids == list(range(1, len(record.actions) + 1))
