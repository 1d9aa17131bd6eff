"""Simulated workers for the router: hard jobs are hard for all, and wrong answers often meet."""

import operator
import random
from collections import Counter

RIGHT = "right"


def is_right(answer):
    return answer == RIGHT


class Team:
    """`skills` maps a name to its accuracy, or to a function from a job's options to that."""

    def __init__(self, skills, seed=0):
        self.skills, self.chance = dict(skills), random.Random(seed)

    def job(self, **options):
        difficulty = self.chance.random()

        def call(worker):
            skill = self.skills[worker]
            accuracy = skill(**options) if callable(skill) else skill
            draw = difficulty if self.chance.random() < 0.5 else self.chance.random()
            return RIGHT if draw < accuracy else self.chance.choice("abc")

        return call

    def work(self, router, jobs, *, check=is_right, feedback=0.05, same=operator.eq, **options):
        outcomes = []
        for _ in range(jobs):
            outcomes.append(outcome := router.run(self.job(**options), check, same=same, **options))
            if self.chance.random() < feedback:
                router.feedback(outcome.id, is_right(outcome.answer))
        return outcomes


def favourite(outcomes):
    return Counter(outcome.worker for outcome in outcomes).most_common(1)[0][0]


def actions(outcome):
    return [(step.action, step.worker) for step in outcome.steps]
