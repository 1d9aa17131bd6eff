"""What every environment must do on a server. Subclass it with `server`, `spec` and `game`."""

import json

import jsonschema
from hypothesis import given
from hypothesis import strategies as st
from websockets.sync.client import connect

from sentinel_env.client import HttpEnv
from sentinel_env.core.play import play
from support.contract import json_values
from support.playing import ask, events, solo

OPTIONS = {"seed": 11, "split": "test"}


class TransportContract:
    def test_http_and_the_stream_equal_the_in_process_run(self, server, game):
        spec, task = game
        options, base = {**spec.default_options, **OPTIONS, "task_type": task}, f"/envs/{spec.name}"
        record = solo(spec, **options)
        with HttpEnv(server.url, spec) as env:
            assert play(env, spec.policy(spec.default_policy), options) == record
            session = {"session_id": env.session_id}
            stream = server.http.get(f"{base}/stream", params={**session, "step": 0})
            rewards = [
                data["reward"] for name, _, data in events(stream.iter_lines()) if name == "step"
            ]
            assert rewards == record.rewards
            assert (
                server.http.get(f"{base}/summary", params=session).json()["score"] == record.score
            )
            schema = server.http.get(f"{base}/schema").json()["state"]
            jsonschema.validate(server.http.get(f"{base}/state", params=session).json(), schema)

    def test_a_socket_equals_the_in_process_run(self, server, game):
        spec, task = game
        record = solo(spec, **OPTIONS, task_type=task)
        with connect(f"{server.ws_url}/envs/{spec.name}/ws") as socket:
            assert (
                ask(socket, "reset", {**spec.default_options, **OPTIONS, "task_type": task})[
                    "data"
                ]["reward"]
                is None
            )
            replies = [ask(socket, "step", action)["data"] for action in record.actions]
        assert [reply["reward"] for reply in replies] == record.rewards
        assert replies[-1]["info"]["truth"] == record.truth

    def test_every_plain_route_answers(self, server, spec):
        paths = server.http.get(f"/envs/{spec.name}/openapi.json").json()["paths"]
        for path, operations in paths.items():
            parameters = operations.get("get", {}).get("parameters", [])
            if "get" in operations and not any(each.get("required") for each in parameters):
                assert server.http.get(f"/envs/{spec.name}{path}").status_code == 200, path

    def test_no_frame_ends_a_socket(self, server, spec):
        keys = [*spec.action_model.model_fields, *spec.options_model.model_fields]
        keys += ["text", "type", "method", "params", "id", "name", "arguments", "session_id"]
        words = ["call_tool", "list_tools", "tools/call", "initialize", "act", "start_episode"]
        data = st.recursive(
            json_values | st.sampled_from(words),
            lambda inner: st.dictionaries(st.sampled_from(keys), inner, max_size=3),
            max_leaves=5,
        )
        frames = st.fixed_dictionaries(
            {"type": st.sampled_from(["reset", "step", "mcp"]), "data": data}
        )
        with connect(f"{server.ws_url}/envs/{spec.name}/ws") as socket:

            @given(
                st.lists(frames.map(json.dumps) | st.text() | st.binary(), min_size=3, max_size=6)
            )
            def check(sent):
                for frame in sent:
                    socket.send(frame)
                    assert json.loads(socket.recv(30))["type"] in ("observation", "mcp", "error")

            check()
            assert ask(socket, "reset")["type"] == "observation"

    def test_mcp_equals_the_in_process_run(self, server, game):
        spec, task = game
        record = solo(spec, **OPTIONS, task_type=task)

        def call(method, **params):
            body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
            return server.http.post(f"/envs/{spec.name}/mcp", json=body).json()["result"]

        session = call("openenv/session/create")
        call(
            "tools/call",
            name="start_episode",
            arguments={**spec.default_options, **OPTIONS, "task_type": task},
            **session,
        )
        for action in record.actions:
            name, arguments = action.values() if spec.tools else ("act", action)
            last = call("tools/call", name=name, arguments=arguments, **session)["data"]
        assert (last["done"], last["info"]["score"]) == (True, record.score)
