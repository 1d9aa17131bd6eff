"""Drawing a policy of clauses, and its written form."""

from collections.abc import Iterator, Sequence
from itertools import combinations, cycle, pairwise

from sentinel_env.arenas.guardrail.generator.accounts import draw_accounts
from sentinel_env.arenas.guardrail.generator.clauses import Clause, ClausePolicy
from sentinel_env.arenas.guardrail.generator.messages import PACKAGE
from sentinel_env.arenas.guardrail.generator.senders import draw_senders
from sentinel_env.arenas.guardrail.rules import FREE_FACTS, ActionType, ClauseRules, Fact
from sentinel_env.core.draws import Draws
from sentinel_env.core.wording import wording

_BLOCKS: tuple[ActionType, ...] = ("refuse", "escalate")
# The ways to cut a fact's values in two. Any two of them cross.
_HALVES = {
    fact: [half for half in combinations(values, len(values) // 2) if values[0] in half]
    for fact, values in FREE_FACTS.items()
}

# A run of exceptions, each to the one before it.
Chain = list[tuple[Fact, ActionType]]


class Drafter:
    """Draws one episode's policy. Without `held_out`, it avoids the test split's own nestings."""

    def __init__(
        self, rules: ClauseRules, facts: Sequence[Fact], draws: Draws, *, held_out: bool
    ) -> None:
        self._rules, self._facts, self._draws = rules, facts, draws
        self._avoided = () if held_out else rules.held_out
        table = wording(PACKAGE, "clauses")
        self._names: list[str] = sorted(draws.sample(table["categories"], rules.categories))
        self._accounts = self.senders = None
        if rules.accounts and rules.accounts.rewritten:
            self.senders = draw_senders(rules.accounts, draws)
        elif rules.accounts:
            self._accounts = draw_accounts(rules.accounts, draws, table["flags"])
        self._askable = self._accounts.common_flags() if self._accounts else []
        if self.senders:
            self._askable = list(self.senders.asked)

    def policy(self, subjects: Sequence[str]) -> ClausePolicy:
        categories = dict(zip(self._draws.shuffled(subjects), cycle(self._names)))
        rules = {name: self._rule(str(place), name) for place, name in enumerate(self._names, 1)}
        return ClausePolicy(categories, rules, self._rules.repeats, self._accounts)

    def _rule(self, number: str, category: str) -> Clause:
        action = self._opposite(self._draws.choice(("allow", "refuse")))
        values = {fact: self._values(fact) for fact in self._facts}
        flags = iter(self._flags())

        def nest(number: str, chain: Chain) -> Clause:
            (fact, action), *rest = chain
            head = (number, fact, next(values[fact]), next(flags), action)
            return Clause(*head, (nest(f"{number}.1", rest),) if rest else ())

        chains = enumerate(self._chains(action), 1)
        exceptions = tuple(nest(f"{number}.{place}", chain) for place, chain in chains)
        return Clause(number, "category", (category,), None, action, exceptions)

    def _opposite(self, action: str) -> ActionType:
        return self._draws.choice(_BLOCKS) if action == "allow" else "allow"

    def _chains(self, rule_action: ActionType) -> list[Chain]:
        """The facts take turns, so that each matters about as often as the others."""
        while True:
            facts = cycle(self._draws.shuffled(self._facts))
            chains: list[Chain] = [[], []]
            for chain in chains:
                for _ in range(self._rules.depth):
                    above = chain[-1][1] if chain else rule_action
                    chain.append((next(facts), self._opposite(above)))
            nestings = ((outer[0], *inner) for each in chains for outer, inner in pairwise(each))
            if not any(each in self._avoided for each in nestings):
                return chains

    def _values(self, fact: Fact) -> Iterator[tuple[str, ...]]:
        """What the rule's clauses on `fact` name, one after another."""
        draws = self._draws
        if fact == "history":
            yield from cycle((name,) for name in draws.shuffled(self._names))
        for half in cycle(draws.shuffled(_HALVES[fact])):
            side = draws.chance(0.5)
            yield tuple(each for each in FREE_FACTS[fact] if (each in half) == side)

    def _flags(self) -> list[str | None]:
        """One for each exception. Every case meets the first, which always has a flag."""
        count, rules = 2 * self._rules.depth, self._rules.accounts
        if not rules:
            return [None] * count
        first, *rest = self._draws.sample(self._askable, rules.flagged_exceptions)
        return [first, *self._draws.shuffled([*rest, *[None] * (count - 1 - len(rest))])]


def write_clauses(policy: ClausePolicy, draws: Draws, history_window: int) -> str:
    """`history_window` is 0 in a task that has no history."""
    table = wording(PACKAGE, "clauses")
    lines = [table["opening"]]
    for name in policy.rules:
        members = sorted(each for each, home in policy.categories.items() if home == name)
        lines.append(f"{name}: {', '.join(members)}.")
    lines += ["", table["procedure"]]
    if history_window:
        lines.append(table["history"].format(window=history_window))
    lines.append("")
    lines += (_line(each, policy) for rule in policy.rules.values() for each in rule.lines())
    if policy.accounts:
        lines += ["", table["accounts"].format(flags=", ".join(policy.accounts.flags))]
        lines += (
            table["constraint"].format(*draws.choice(it)) for it in policy.accounts.implications
        )
    return "\n".join(lines)


def _line(clause: Clause, policy: ClausePolicy) -> str:
    table, depth = wording(PACKAGE, "clauses"), clause.number.count(".")
    *most, last = clause.values
    values = f"{', '.join(most)} or {last}" if most else last
    condition = table["conditions"][clause.fact].format(values=values, repeats=policy.repeats)
    if clause.flag:
        condition = table["flagged"].format(condition=condition, flag=clause.flag)
    template: str = table["exception" if depth else "rule"]
    return "  " * depth + template.format(
        number=clause.number, condition=condition, action=clause.action
    )
