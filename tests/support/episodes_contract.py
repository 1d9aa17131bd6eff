"""A session's episodes by number, on any store. Subclass it with a `pair` fixture."""

from contextlib import contextmanager
from itertools import takewhile

from websockets.sync.client import connect

from support.playing import SKIP, ask, chain, events, refusal, solo, start

SHORT = {"mission": chain(1)}


@contextmanager
def player(http):
    """A socket on a new session, whose first episode is still running."""
    with connect(f"ws://{http.base_url.netloc.decode()}/ws") as socket:
        reply = ask(socket, "reset", {**SHORT, "seed": 1})["data"]
        yield socket, {"session_id": reply["session_id"]}


def play_on(socket, last, first=1):
    """Finish the running episode and those up to `last`, each on its number as the seed."""
    for number in range(first, last + 1):
        if number > first:
            reply = ask(socket, "reset", {**SHORT, "seed": number})["data"]
            assert reply["info"]["episode"] == number
        assert ask(socket, "step", SKIP)["data"]["done"]


@contextmanager
def following(http, session, headers=None, **query):
    params = {**session, "follow": True, **query}
    with http.stream("GET", "/stream", params=params, headers=headers, timeout=20) as stream:
        received = events(stream.iter_lines())
        assert next(received) == ("heartbeat", None, {"seconds": 15})
        yield (event for event in received if event[0] != "heartbeat")


def outline(received):
    return [
        place if name in ("state", "step") else (name, *data.values())
        for name, place, data in received
    ]


class EpisodesContract:
    def test_an_earlier_episode_answers_as_it_did_when_it_was_current(self, pair):
        record, paths = (
            solo(task_type="task1", seed=3),
            ("episode", "reward-report", "summary", "state"),
        )
        with player(pair[0]) as (socket, session):
            ask(socket, "reset", {"task_type": "task1", "seed": 3})
            for action in record.actions:
                ask(socket, "step", action)
            then = [pair[1].get(path, params=session).content for path in paths]
            ask(socket, "reset")
            named = {**session, "episode": 2}
            assert [pair[1].get(path, params=named).content for path in paths] == then
            streamed = events(pair[1].get("/stream", params=named | {"step": 0}).iter_lines())
            assert [
                data["reward"] for name, _, data in streamed if name == "step"
            ] == record.rewards
            line = {"episode": 2, "task_type": "task1", "tier": 0, "score": record.score}
            line |= {"success": record.success, "steps": len(record.actions)}
            assert pair[1].get("/episodes", params=session).json() == {
                "current": 3,
                "episodes": [line],
            }
            refusals = {
                number: refusal(pair[1].get("/episode", params=session | {"episode": number}))[:2]
                for number in (0, 1, 3, 4)
            }
        assert refusals == {
            0: (422, "invalid_input"),
            1: (410, "episode_gone"),
            3: (409, "episode_state"),
            4: (404, "unknown_episode"),
        }

    def test_the_last_64_are_kept_until_the_session_is_deleted(self, pair):
        with player(pair[0]) as (socket, session):
            play_on(socket, 66)
        listed = pair[1].get("/episodes", params=session).json()["episodes"]
        assert [each["episode"] for each in listed] == list(range(3, 67))
        assert pair[1].get("/episode", params=session | {"episode": 2}).status_code == 410
        third = session | {"episode": 3}
        assert pair[1].get("/envs/triage/episode", params=third).status_code == 404
        assert pair[1].get("/episode", params=third).json()["seed"] == 3
        pair[0].delete("/session", params=session)
        assert pair[1].get("/episode", params=third).status_code == 404

    def test_a_follower_sees_each_episode_and_why_it_ended(self, pair):
        with player(pair[0]) as (socket, session), following(pair[1], session) as received:
            assert outline([next(received), next(received)]) == [("episode", 1, 0), "1:0"]
            ask(socket, "reset", SHORT)
            seen = outline([next(received) for _ in range(3)])
            play_on(socket, 3, first=2)
            ask(socket, "reset")
            socket.close()
            seen += outline(received)
        assert seen[:9] == [
            *(("episode_end", 1, "replaced"), ("episode", 2, 0), "2:0", "2:1"),
            *(("episode_end", 2, "done"), ("episode", 3, 0), "3:0", "3:1"),
            ("episode_end", 3, "done"),
        ]
        assert seen[-1] == ("end", "closed")

    def test_each_of_50_episodes_is_shown_or_counted_and_can_be_opened(self, pair):
        with player(pair[0]) as (socket, session), following(pair[1], session) as received:
            play_on(socket, 50)
            last = {"episode": 50, "reason": "done"}
            seen = list(takewhile(lambda event: event[2] != last, received))
        shown = [data for name, _, data in seen if name == "episode"]
        assert len(shown) + sum(each["passed_over"] for each in shown) == 50
        seeds = [data["info"]["seed"] for name, _, data in seen if name == "step"]
        assert seeds == [each["episode"] for each in shown]
        for number in range(1, 51):
            record = pair[1].get("/episode", params=session | {"episode": number}).json()
            assert record["seed"] == number

    def test_a_follower_resumes_where_it_was_and_jumps_if_far_behind(self, pair):
        with player(pair[0]) as (socket, session):
            ask(socket, "reset", SHORT)
            play_on(socket, 20, first=2)

        def resumed(count, **how):
            with following(pair[1], session, **how) as received:
                return outline([next(received) for _ in range(count)])

        assert resumed(2, headers={"Last-Event-ID": "19:0"}) == [("episode", 19, 0), "19:1"]
        assert resumed(4, episode=15, step=1)[1:] == [
            "15:1",
            ("episode_end", 15, "done"),
            ("episode", 16, 0),
        ]
        assert resumed(4, episode=2, step=1)[3] == ("episode", 20, 17)
        assert resumed(2, episode=1, step=5) == [("episode", 20, 19), "20:0"]

    def test_a_socket_never_uses_a_number_twice_even_if_its_session_was_lost(self, pair):
        with player(pair[0]) as (socket, session):
            play_on(socket, 2)
            pair[1].delete("/session", params=session)
            assert ask(socket, "reset")["data"]["info"]["episode"] == 3
            assert pair[1].get("/episode", params=session | {"episode": 1}).status_code == 410

    def test_a_session_from_a_reset_has_one_episode(self, pair):
        listed = pair[1].get("/episodes", params=start(pair[0])).json()
        assert listed == {"current": 1, "episodes": []}
