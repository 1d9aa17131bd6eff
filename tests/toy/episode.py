from sentinel_env.authoring import Draws, RewardEvent, clip_score
from toy.generator import deal, order
from toy.grader import largest
from toy.models import ToyObservation


class ToyEpisode:
    def __init__(self, rules, options, seed):
        draws = Draws(seed, f"toy/{options.split}")
        self.rounds = [deal(draws, rules, options.split) for _ in range(rules.rounds)]
        self.marks = []

    @property
    def done(self):
        return len(self.marks) == len(self.rounds)

    def act(self, action):
        return self._mark(action.pile == largest(self.rounds[len(self.marks)]))

    def waste(self):
        return self._mark(False)

    def _mark(self, right):
        self.marks.append(right)
        return [RewardEvent("pick", float(right), {})]

    def observe(self, frame, *, full):
        return ToyObservation(**frame, piles={} if self.done else self.rounds[len(self.marks)])

    def score(self):
        return clip_score(sum(self.marks) / len(self.rounds))

    def success(self):
        return all(self.marks)

    def metrics(self):
        return {"right": sum(self.marks)}

    def truth(self):
        return {"orders": [list(order(piles)) for piles in self.rounds]}
