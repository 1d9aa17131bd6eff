import pytest
from websockets.sync.client import connect

from support.playing import SKIP, ask


def rpc(server, method, params=None, **headers):
    body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    return server.http.post("/mcp", json=body, headers=headers)


@pytest.mark.parametrize(
    ("body", "code"),
    [(b"{}", -32600), (b"[", -32700), (b"[]", -32700), (b'{"id":1,"method":"x"}', -32601)],
)
def test_a_bad_request_is_a_json_rpc_error(server, body, code):
    reply = server.http.post("/mcp", content=body)
    assert (reply.status_code, reply.json()["jsonrpc"]) == (200, "2.0")
    assert reply.json()["error"]["code"] == code


def test_openenv_s_dialect_shares_its_session_with_a_socket(server):
    session = rpc(server, "openenv/session/create").json()["result"]
    with connect(f"{server.ws_url}/ws?session_id={session['session_id']}") as socket:
        ask(socket, "reset", {"task_type": "task1"})
        played = rpc(server, "tools/call", {"name": "act", "arguments": SKIP, **session}).json()
        assert played["result"]["data"]["observation"]["subtasks_remaining"] == 9
        call = {"id": 2, "method": "tools/call", "params": {"name": "get_state"}}
        assert ask(socket, "mcp", call)["data"]["result"]["data"]["step_count"] == 1
    assert rpc(server, "openenv/session/close", session).json()["result"]["closed"]
    assert server.http.get("/state", params=session).status_code == 404


def test_a_standard_client_reads_its_mistakes_as_results(server):
    opened = rpc(server, "initialize", {"protocolVersion": "2025-06-18"})
    assert opened.json()["result"]["protocolVersion"] == "2025-06-18"
    header = {"Mcp-Session-Id": opened.headers["Mcp-Session-Id"]}
    result = rpc(server, "tools/call", {"name": "act"}, **header).json()["result"]
    assert result["isError"]
    assert "action_type: required" in result["content"][0]["text"]
    assert server.http.delete("/mcp", headers=header).status_code == 200
    assert rpc(server, "tools/call", {"name": "get_state"}, **header).status_code == 404


def test_a_client_cannot_choose_its_session_id(server):
    reply = rpc(server, "tools/call", {"name": "start_episode", "session_id": "guessable"})
    assert "no such session" in reply.json()["error"]["message"]


def test_another_site_s_page_is_refused(server):
    assert rpc(server, "ping", Origin="http://elsewhere.example").status_code == 403
    assert rpc(server, "ping", Origin=server.url).status_code == 200
