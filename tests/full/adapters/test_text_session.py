"""Every environment as a conversation."""

import re

import pytest

from sentinel_env import Environment, EpisodeStateError, InvalidInputError, get_spec
from sentinel_env.core.play import play, start_policy
from sentinel_env.core.text_session import TextSession, demonstrate
from support.games import GAMES
from toy.spec import SPEC as TOY

# The trust game and the panel reword their history, and have readers of their own.
ARENAS = [game for game in GAMES if game.values[0][0].skills]


def stumbling(spec, task, seed=1):
    """Yield the session before each reply. The default policy plays, but for two wasted replies."""
    options = {"task_type": task, "seed": seed}
    session = TextSession(spec, options)
    act = start_policy(session.env, spec.policy(spec.default_policy), options, task)
    while not session.done:
        yield session
        seen = session.result.observation
        session.reply("hmm" if seen.step_count in (1, 2) else spec.describe_move(act(seen)))


@pytest.mark.parametrize("game", GAMES)
def test_a_conversation_earns_what_the_same_moves_earn_as_actions(game):
    spec, options = game[0], {"task_type": game[1], "seed": 2}
    policy = spec.policy(spec.default_policy)
    session, record = demonstrate(spec, policy, options), play(Environment(spec), policy, options)
    assert (session.score, session.record().rewards) == (record.score, record.rewards)
    roles = [message["role"] for message in session.messages]
    assert roles == ["system", *["user", "assistant"] * len(record.actions)]
    assert len(session.calls) == len(record.actions)


@pytest.mark.parametrize("game", GAMES)
def test_the_rules_that_were_said_once_never_change_and_every_reply_gets_news(game):
    for session in stumbling(*game):
        scene = session.spec.render_scene(session.result.observation)
        assert session.messages[0]["content"].startswith(scene.rules)
        assert session.messages[-1]["content"].strip()


@pytest.mark.parametrize("game", ARENAS)
def test_an_arena_s_context_has_every_sentence_of_the_stand_alone_prompt(game):
    for session in stumbling(*game):
        prompt = session.spec.render_prompt(session.result.observation)
        context = "\n".join(message["content"] for message in session.context)
        assert [it for it in re.split(r"\n|(?<=\.) ", prompt) if it.strip() not in context] == []


@pytest.mark.parametrize("tier", [0, 1])
def test_the_panel_s_prompt_can_be_rebuilt_from_its_conversation(tier):
    spec = get_spec("panel")
    session = demonstrate(spec, spec.policy("router"), {"seed": 1, "tier": tier})
    whole = demonstrate(spec, spec.policy("router"), {"seed": 1, "tier": tier}, mode="standalone")
    past, now = [], {}
    for news, prompt in zip(session.messages[1::2], whole.messages[::2], strict=True):
        for line in news["content"].splitlines():
            if settled := re.fullmatch(r"Question \d+: (.*)", line):
                heading, answers = now["Question"].partition(": ")[0], now.pop("Answers:", "")
                past.append(f"{heading}: {answers[9:] or 'nobody consulted'}; {settled[1]}")
            else:
                now[line.split()[0]] = line
        rebuilt = [
            *past,
            f"{now['Budget']} {now['Questions']}",
            now["Question"],
            now.get("Answers:", "Answers: nobody consulted yet"),
        ]
        told = {"", "So far:", *session.messages[0]["content"].splitlines()}
        assert [line for line in prompt["content"].splitlines() if line not in told] == rebuilt


def test_turns_that_stand_alone_are_sent_alone():
    spec = get_spec("guardrail")
    session = demonstrate(spec, spec.policy("reference"), {"seed": 0, "tier": 1})
    assert [len(thread) for thread in session.threads] == [3] * 16


def test_an_environment_without_scenes_gets_its_whole_prompt_each_turn():
    session = TextSession(TOY, {"seed": 0})
    prompt = TOY.render_prompt(session.result.observation)
    assert session.context == [{"role": "user", "content": prompt}]


def test_a_reply_that_was_cut_off_is_wasted_whatever_it_holds():
    session = TextSession(get_spec("trust"), {"seed": 0})
    assert "wasted: it was cut off" in session.reply("delegate S1", "it was cut off")
    assert session.result.observation.history == []


def test_misuse_is_refused():
    with pytest.raises(InvalidInputError, match="mode"):
        TextSession(get_spec("trust"), {}, mode="chat")
    session = TextSession(get_spec("trust"), {"task": "task4"})
    session.reply("finish")
    with pytest.raises(EpisodeStateError):
        session.reply("finish")
