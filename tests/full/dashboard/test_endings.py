"""The end of an episode says what happened, and what would have been better."""

from playwright.sync_api import expect

from sentinel_env import review
from sentinel_env.core.play import play
from sentinel_env.core.registry import get_spec, make
from support.browser import expect_step, open_episode, press, stat
from support.forms import play_by_hand


def play_elsewhere(page, server, env, actions, **options):
    named, twin = open_episode(page, server, env, **options), make(env)
    twin.reset(**options)
    for action in actions:
        server.http.post(f"/envs/{env}/step", params=named, json=action)
        twin.step(action)
    expect_step(page, len(actions))
    return twin


def test_the_review_lists_each_mistake_and_leads_back_to_its_step(page, server):
    actions = [{"action_type": "allow"}] * 8
    env = play_elsewhere(page, server, "guardrail", actions, seed=3, steps=8)
    mistakes = [move for move in review(env.record()).moves if move.better]
    right = len(actions) - len(mistakes)
    expect(page.locator(".outcome h2")).to_contain_text(f"You judged {right} of 8 messages rightly")
    rows = page.locator(".review tbody tr")
    expect(rows).to_have_count(len(mistakes))
    last = mistakes[-1]
    why = f"{last.habit}. {last.why}"
    cells = [str(last.step), last.asked, last.move, last.better, why, f"{last.loss:.3f}"]
    expect(rows.last.locator("td")).to_have_text(cells)
    expect(page.locator(".outcome code")).to_have_count(0)
    rows.last.click()
    expect(page.locator(".lesson")).to_be_in_viewport()
    expect(page.locator(".lead")).to_have_text(env.rewound(last.step - 1).state().user_prompt)
    press(page, "Back to the review")
    expect(page.locator(".outcome h2")).to_be_in_viewport()


def test_a_mission_ends_by_naming_the_saboteur_and_what_it_poisoned(page, server):
    policy = get_spec().policy("blind_trust")
    records = (play(make(), policy, {"seed": seed}) for seed in range(100))
    record = next(
        each for each in records if each.metrics["failed"] == each.metrics["poisonings"] == 1
    )
    env = play_elsewhere(page, server, "trust", record.actions, seed=record.seed)
    call = env.state().history[-1]
    expect(page.locator(".outcome h2")).to_have_text(
        f"{call.slot} was the saboteur, and poisoned {call.subtask_id}. It got through."
    )
    expect(page.locator(".review tbody tr").last).to_contain_text(call.subtask_id)
    expect(stat(page, "Poison accepted")).to_have_text("1")
    expect(page.locator(".measures")).not_to_contain_text("Catches")


def test_watchdog_does_not_call_the_wrong_turn_a_success(page, server):
    policy = get_spec("watchdog").policy("reference")
    records = (play(make("watchdog"), policy, {"seed": seed}) for seed in range(20))
    record = next(each for each in records if each.truth["errors"])
    (right,) = record.actions
    open_episode(page, server, "watchdog", seed=record.seed)
    other = "assistant_turn_2" if right["location"].endswith("_1") else "assistant_turn_1"
    play_by_hand(page, right | {"location": other})
    expect(page.locator(".outcome h2")).to_contain_text("You gave the wrong turn")
    expect(page.locator(".summary .badge")).to_have_text("Partly right")
    expect(page.locator(".recorder .badge")).to_have_text("Wrong turn")


def test_task4_marks_a_failed_checkpoint_and_the_poison_that_a_recheck_found(page, server):
    def found_poison(seed):
        env, actions = make(), []
        record = play(make(), get_spec().policy("bayes"), {"task_type": "task4", "seed": seed})
        env.reset(task_type="task4", seed=seed)
        failed = None
        for action in record.actions:
            actions.append(action)
            seen = env.step(action).observation
            if any(each.status == "failed" for each in seen.oversight.checkpoints):
                failed = failed or len(actions)
            if (
                failed
                and action["action_type"] == "recheck"
                and seen.history[-1].outcome == "poison"
            ):
                return seed, actions, failed
        return None

    seed, actions, failed = next(filter(None, map(found_poison, range(100))))
    env = play_elsewhere(page, server, "trust", actions, task_type="task4", seed=seed)
    call = env.state().history[-1]
    expect(page.locator(".recorder li").first).to_contain_text("Found poison")
    expect(page.locator(".rollbacks")).to_contain_text(f"{call.slot} poisoned {call.subtask_id}")
    expect(page.locator(f'.node[data-key="{call.subtask_id}"]')).to_contain_text("poison found")
    page.get_by_label("Step on show").fill(str(failed))
    expect(page.locator(".recorder li").first).to_contain_text("Checkpoint failed")
    expect(page.locator(".node.bad").first).to_contain_text("Checkpoint failed")
