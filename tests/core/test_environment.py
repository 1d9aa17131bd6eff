import pytest

from sentinel_env import EpisodeStateError, InvalidInputError, SentinelEnv, make
from sentinel_env.core.errors import MissingExtraError, require_extra
from support.memory import bytes_kept
from support.playing import DELEGATE, SKIP


def test_a_step_needs_a_reset():
    with pytest.raises(EpisodeStateError, match="reset first"):
        SentinelEnv().step(SKIP)


def test_an_unknown_environment_lists_the_known():
    with pytest.raises(InvalidInputError, match="'trsut' is not one of trust"):
        make("trsut")


@pytest.mark.parametrize("options", [{"task": " Task2"}, {"task_id": 2}, {"task_type": "2"}])
def test_a_task_answers_to_its_aliases(options):
    assert make().reset(**options, seed="42") == make().reset(task_type="task2", seed=42)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"seed": -1}, "seed: should be greater than or equal to 0"),
        ({"seed": 10**5000}, "seed: .* got a huge number"),
        ({"seed": True}, "seed: should be a number"),
        ({"sede": 1}, "sede: unknown field; the fields are task_type, seed"),
        ({"task": "task1", "task_id": 2}, "both task1 and task2"),
        ({"task_type": "task9"}, "not one of task1, task2, task3"),
        ({"scenario_id": "SCN-TASK3-041"}, "SCN-TASK3-001 to SCN-TASK3-040"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refused_reset_keeps_the_episode(options, cause):
    env = make()
    env.reset(seed=1)
    env.step(DELEGATE)
    before = env.state()
    with pytest.raises(InvalidInputError, match=cause):
        env.reset(**options)
    assert env.state() == before


def test_a_record_keeps_256_characters_of_free_text_and_no_metadata():
    env = make()
    env.reset(task_type="task1")
    env.step({**SKIP, "reasoning": "x" * 10_000, "metadata": {"big": "y" * 10_000}})
    while not env.step({"text": "z" * 10_000}).done:
        pass
    first, second, *_ = env.record().actions
    assert first == {**SKIP, "reasoning": "x" * 256}
    assert second["text"] == "z" * 256


def test_a_missing_extra_gives_the_install_command():
    with pytest.raises(MissingExtraError, match=r'pip install "\.\[llm\]"'):
        require_extra("llm", "a_module_that_is_not_installed")


def test_an_unreadable_reply_takes_little_memory():
    env = SentinelEnv()
    env.reset(task_type="task3", seed=0)
    env.step({"text": "hmm"})

    def mumble():
        for _ in range(20):
            env.advance({"text": "hmm"})

    assert bytes_kept(mumble) / 20 < 1000
