import time

import pytest
from websockets.sync.client import connect

from support.playing import SKIP, ask
from support.servers import running_server

STATELESS = "2026-07-28"
META = {
    "io.modelcontextprotocol/protocolVersion": STATELESS,
    "io.modelcontextprotocol/clientCapabilities": {},
}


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
    assert server.http.delete("/mcp", headers={"Origin": "http://a.example"}).status_code == 403


def initialized(server):
    return {"Mcp-Session-Id": rpc(server, "initialize").headers["Mcp-Session-Id"]}


def statuses_of_every_request(server, headers):
    methods = ("ping", "tools/list", "tools/call", "initialize", "notifications/initialized", "x")
    replies = [rpc(server, method, **headers) for method in methods]
    replies += [server.http.request(verb, "/mcp", headers=headers) for verb in ("GET", "DELETE")]
    return {reply.status_code for reply in replies}


def test_an_unknown_version_gets_400_and_the_known_ones(server):
    headers = {"MCP-Protocol-Version": "1999-01-01", **initialized(server)}
    assert statuses_of_every_request(server, headers) == {400}
    error = rpc(server, "ping", **headers).json()["error"]
    assert (error["code"], error["data"]["requested"]) == (-32022, "1999-01-01")
    assert {"2024-11-05", STATELESS} < set(error["data"]["supported"])


@pytest.mark.parametrize("moves", [0, 10])
def test_every_request_on_a_deleted_session_gets_404(server, moves):
    header = initialized(server)
    rpc(server, "tools/call", {"name": "start_episode", "arguments": {"task": "task1"}}, **header)
    for _ in range(moves):
        rpc(server, "tools/call", {"name": "act", "arguments": SKIP}, **header)
    assert rpc(server, "ping", **header).json()["result"] == {}
    assert server.http.get("/mcp", headers=header).status_code == 405
    assert server.http.delete("/mcp", headers=header).status_code == 200
    assert statuses_of_every_request(server, header) == {404}
    record = server.http.get("/episode", params={"session_id": header["Mcp-Session-Id"]})
    assert record.status_code == (200 if moves else 404)


def test_every_request_on_an_expired_session_gets_404():
    with running_server(session_ttl_seconds=0.1) as server:
        header = initialized(server)
        time.sleep(0.2)
        assert statuses_of_every_request(server, header) == {404}


@pytest.mark.parametrize(("version", "status"), [("2025-11-25", 202), (STATELESS, 400)])
@pytest.mark.parametrize("outcome", [{"result": {}}, {"error": {"code": 1, "message": "no"}}])
def test_a_posted_response_is_not_answered(server, version, status, outcome):
    headers = {"MCP-Protocol-Version": version, **initialized(server)}
    reply = server.http.post("/mcp", json={"jsonrpc": "2.0", "id": 1, **outcome}, headers=headers)
    assert reply.status_code == status


@pytest.mark.parametrize("version", ["2025-06-18", STATELESS])
@pytest.mark.parametrize(
    ("body", "status"),
    [(b"[", 400), (b"{}", 400), (b'{"id":[],"method":"ping"}', 400), (b'{"method":"x"}', 202)],
)
def test_a_client_that_names_its_version_gets_http_s_statuses(server, version, body, status):
    reply = server.http.post("/mcp", content=body, headers={"MCP-Protocol-Version": version})
    assert reply.status_code == status


def stateless(server, method, path="/mcp", headers=(), **params):
    body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": {"_meta": META, **params}}
    routing = {"MCP-Protocol-Version": STATELESS, "Mcp-Method": method}
    routing |= {"Mcp-Name": params.get("name", ""), **dict(headers)}
    reply = server.http.post(path, json=body, headers=routing)
    assert "Mcp-Session-Id" not in reply.headers
    return reply


def test_a_stateless_call_names_its_session_as_an_argument(server):
    def call(name, **arguments):
        reply = stateless(server, "tools/call", name=name, arguments=arguments)
        assert (reply.status_code, reply.json()["result"]["resultType"]) == (200, "complete")
        return reply.json()["result"]

    tools = stateless(server, "tools/list").json()["result"]["tools"]
    assert ["session_id" in tool["inputSchema"]["required"] for tool in tools] == [0, 1, 1]
    first, second = (call("start_episode")["structuredContent"]["session_id"] for _ in range(2))
    call("act", session_id=first, **SKIP)
    states = [call("get_state", session_id=each)["structuredContent"] for each in (first, second)]
    assert [state["step_count"] for state in states] == [1, 0]
    for session, cause in [(None, "start_episode gives one"), ("x", "no such"), ([1], "string")]:
        result = call("act", session_id=session, **SKIP)
        assert result["isError"]
        assert cause in result["content"][0]["text"]


@pytest.mark.parametrize(
    ("method", "changes", "status", "code"),
    [
        ("ping", {}, 404, -32601),
        ("initialize", {}, 404, -32601),
        ("tools/list", {"_meta": {}}, 400, -32602),
        ("tools/list", {"headers": {"Mcp-Method": "tools/call"}}, 400, -32020),
        ("tools/list", {"headers": {"MCP-Protocol-Version": "2025-11-25"}}, 400, -32020),
        ("tools/list", {"headers": {"Mcp-Session-Id": "ignored"}}, 200, None),
        ("tools/call", {"name": "act", "headers": {"Mcp-Name": "get_state"}}, 400, -32020),
        ("tools/call", {"name": "act", "headers": {"Mcp-Name": "=?base64?YWN0?="}}, 200, None),
        ("tools/call", {"name": "act", "headers": {"Mcp-Name": "=?base64?/?="}}, 400, -32020),
    ],
)
def test_a_stateless_request_is_checked(server, method, changes, status, code):
    reply = stateless(server, method, **changes)
    assert (reply.status_code, reply.json().get("error", {}).get("code")) == (status, code)


@pytest.mark.parametrize(("query", "newest"), [("", "2025-11-25"), ("?stateless=true", STATELESS)])
def test_discovery_offers_the_stateless_revision_on_request(server, query, newest):
    result = stateless(server, "server/discover", f"/mcp{query}").json()["result"]
    assert result["supportedVersions"][-1] == newest
