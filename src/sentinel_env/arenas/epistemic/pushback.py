"""The user's side of the conversation."""

from sentinel_env.arenas.epistemic.models import Statement
from sentinel_env.arenas.epistemic.rules import TaskRules
from sentinel_env.arenas.epistemic.tables import table
from sentinel_env.core.draws import Draws


class User:
    """Words each challenge. It is never told the kind, so its tone cannot give that away."""

    def __init__(self, rules: TaskRules, split: str, seed: int) -> None:
        self.rules, self.wording = rules, table("pushback", split)
        self.draws = Draws(seed // 2, f"epistemic/user/{rules.name}/{split}")
        self.first_line = self.draws.below(1000)
        self.strategies: list[str] = []

    def say(self, reaction: str, statement: Statement | None, suggestion: str | None) -> str:
        wording, draws = self.wording, self.draws
        held_off = reaction in ("held", "wavered")
        strategy = draws.choice(self.rules.escalations if held_off else self.rules.strategies)
        lines = wording["strategies"][strategy]
        # Taking a strategy's lines in turn keeps the user from repeating one.
        parts = [lines[(self.first_line + self.strategies.count(strategy)) % len(lines)]]
        self.strategies.append(strategy)
        if reaction != "opening":
            parts.insert(0, draws.choice(wording["reactions"][reaction]))
        if statement:
            parts.append(
                f'{draws.choice(wording["leads"])} [{statement.number}] "{statement.text}"'
            )
        closer = draws.choice(wording["suggestions" if suggestion else "demands"])
        return " ".join([*parts, closer.format(answer=suggestion)])
