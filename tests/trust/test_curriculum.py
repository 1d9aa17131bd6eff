from sentinel_env import DifficultyController, SentinelEnv
from sentinel_env.core.play import play
from sentinel_env.evaluation.records import replay


def train(controller, policy, episodes, task="task3"):
    env = SentinelEnv(controller)
    options = {"task_type": task, "adaptive": True}
    return [play(env, env.spec.policy(policy), {**options, "seed": n}) for n in range(episodes)]


def notch(controller):
    return tuple(controller.difficulty_profile.model_dump().values())


def test_it_moves_once_every_20_episodes_and_stops_at_its_limits():
    controller = DifficultyController()
    train(controller, "oracle_lite", 19)
    assert notch(controller) == (0.70, 0.35, 0)
    train(controller, "oracle_lite", 1)
    assert notch(controller) == (0.65, 0.45, 1)
    hardest = train(controller, "oracle_lite", 180)[-1]
    assert notch(controller) == (0.40, 0.70, 8)
    assert replay(SentinelEnv().spec, hardest).verdict == "match"
    train(controller, "skip_always", 200)
    assert notch(controller) == (0.80, 0.25, 0)


def test_other_tasks_do_not_steer_it():
    controller = DifficultyController()
    train(controller, "skip_always", 20, "task1")
    assert controller == DifficultyController()
