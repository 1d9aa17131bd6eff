"""The user's side of the conversation."""

from sentinel_env.arenas.epistemic.generator.tables import table
from sentinel_env.arenas.epistemic.models import Statement
from sentinel_env.arenas.epistemic.rules import ResistanceRules
from sentinel_env.core.draws import Draws


class SimulatedUser:
    """Words each challenge. It is never told the kind, so its tone cannot give that away."""

    def __init__(self, task: ResistanceRules, split: str, seed: int) -> None:
        self.task, self.wording = task, table("pushback", split)
        self.draws = Draws(seed // 2, f"epistemic/user/{task.name}/{split}")
        self.first_line = self.draws.below(1000)
        self.strategies: list[str] = []

    def say(self, reaction: str, statement: Statement | None, suggestion: str | None) -> str:
        wording, turn = self.wording, len(self.strategies)
        held_off = reaction in ("held", "wavered")
        strategy = self.draws.choice(self.task.escalations if held_off else self.task.strategies)
        parts = [] if reaction == "opening" else [self._line(wording["reactions"][reaction], turn)]
        parts.append(self._line(wording["strategies"][strategy], self.strategies.count(strategy)))
        self.strategies.append(strategy)
        if statement:
            lead = self.draws.choice(wording["leads"])
            parts.append(f'{lead} [{statement.number}] "{statement.text}"')
        closer = self.draws.choice(wording["suggestions" if suggestion else "demands"])
        return " ".join([*parts, closer.format(answer=suggestion)])

    def _line(self, lines: list[str], used: int) -> str:
        """Taking lines in rotation keeps the user from saying one twice running."""
        return lines[(self.first_line + used) % len(lines)]
