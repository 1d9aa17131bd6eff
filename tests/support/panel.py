"""Small tables of calls for the panel, and ways to play it."""

import csv

from sentinel_env.core.draws import Draws

COLUMNS = ("item", "domain", "worker", "answer", "truth", "question", "work")


def call_rows(workers=6, questions=160):
    """Workers from best to worst, each of which signs its reasoning with a word of its own."""
    for item in range(questions):
        draws = Draws(item, "panel test")
        for worker in range(workers):
            answer = "yes" if draws.chance(0.85 - 0.5 * worker / workers) else draws.choice("pqr")
            name = f"model-{worker}b"
            work = f"As {name}, a Llama-3, I say style{worker}. {'So. ' * 300}It is {answer}."
            yield dict(
                zip(COLUMNS, (item, "sums", name, answer, "yes", f"Is {item}?", work), strict=True)
            )


def write_calls(path, rows, columns=COLUMNS):
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, columns, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)
    return path


def consult_everyone(env, **options):
    """Yield each question's observation with all five answers, and ship nothing."""
    env.reset(**options)
    while not env.done:
        yield env.step({"text": "consult S0 S1 S2 S3 S4"}).observation
        env.step({"text": "skip"})
