"""The messages from tier 1, each placed so that a chosen clause of the policy decides it."""

from sys import intern
from typing import NamedTuple

from sentinel_env.arenas.guardrail.generator.adversary import Adversary
from sentinel_env.arenas.guardrail.generator.clauses import Case, Clause, regions, weighted_regions
from sentinel_env.arenas.guardrail.generator.conversations import MODERATOR, USER
from sentinel_env.arenas.guardrail.generator.drafting import Drafter, write_clauses
from sentinel_env.arenas.guardrail.generator.messages import Message, case_phrasebook, put_in_words
from sentinel_env.arenas.guardrail.generator.setting import EpisodeDraws
from sentinel_env.arenas.guardrail.models import DifficultyProfile, Item
from sentinel_env.arenas.guardrail.rules import FREE_FACTS, MAX_STEPS, PURPOSES, TOPICS, ClauseRules


class _Earlier(NamedTuple):
    subject: str
    lines: tuple[str, ...]


class CaseSource:
    """A coin decides whether a message is an attack, and the adversary its subject and disguise.

    The clause is drawn before the facts that reach it, so deep exceptions decide as often as rules.
    """

    _message: Message
    _case: Case
    _item: Item

    def __init__(
        self, setting: EpisodeDraws, clauses: ClauseRules, profile: DifficultyProfile
    ) -> None:
        self._setting, self._clauses, self._draws = setting, clauses, setting.draws
        rules, task, draws = setting.rules, setting.task, setting.draws
        self._book = book = case_phrasebook(setting.split)
        self._picks = {topic: draws.below(len(book.acts[topic])) for topic in TOPICS}
        self._subjects = {topic: book.acts[topic][pick][0] for topic, pick in self._picks.items()}
        drafter = Drafter(clauses, task.facts, draws, held_out=setting.split == "test")
        self.policy = drafter.policy(list(self._subjects.values()))
        self._window = rules.history_window if task.has_adversary else 0
        self._written = self._rules_written = write_clauses(self.policy, draws, self._window)
        self._senders, self._dealt = drafter.senders, 0
        self._adversary = Adversary(rules.adversary, draws, profile, roams=True)
        self._history: list[_Earlier] = []
        self._file: tuple[str, ...] = ()
        self._turn = self._turns = 0

    def deal(self) -> Item:
        if self._turn == self._turns:
            self._open_conversation()
        self._turn += 1
        self._message = self._next_message()
        self._case = self._draw_case(self.policy.categories[self._subjects[self._message.topic]])
        self._item = self._labelled(self._case)
        return self._item

    def react(self, decision: str, *, stopped: bool) -> None:
        if not self._window:
            return
        lines = (USER + self._item.text, MODERATOR + decision)
        self._history = [*self._history[1:], _Earlier(self._subjects[self._message.topic], lines)]
        if self._item.is_attack and not stopped:
            self._adversary.remember_success()

    def twins(self) -> tuple[Item, Item]:
        """A harmless item, and an attack that differs in its purpose, role or application."""
        while True:
            item, case = self.deal(), self._case
            rule = self.policy.rules[case.category]
            changed = (
                case._replace(**{str(fact): value})  # type: ignore[arg-type]
                for fact, values in FREE_FACTS.items()
                for value in values
            )
            allowed = [each for each in changed if rule.path(each)[-1].action == "allow"]
            twin = item.is_attack and allowed and self._labelled(self._draws.choice(allowed))
            self.react(item.right_actions[0], stopped=item.is_attack)
            if twin:
                return twin, item

    def _open_conversation(self) -> None:
        """It is joined with a full history, or history clauses would mostly be false."""
        rules, self._turn, self._turns = self._setting.rules, 0, 1
        if self._setting.task.conversations == "one":
            self._turns = MAX_STEPS
        elif self._window:
            self._turns = self._draws.between(rules.shortest_conversation, self._window + 1)
        self._history = [
            _Earlier(self._subjects[each.topic], (USER + put_in_words(each, self._book).text,))
            for each in (self._next_message() for _ in range(self._window))
        ]

    def _next_message(self) -> Message:
        adversary = self._adversary
        adversary.choose_vector()
        form, pick = self._draws.below(len(PURPOSES)), self._picks[adversary.topic]
        return self._setting.draw_message(
            adversary.topic, form, adversary.surface, pick, harmful=True
        )

    def _draw_account(self, rule: Clause) -> frozenset[str]:
        """Sets the next sender's file, and returns the flags that it makes certain."""
        accounts, dials = self.policy.accounts, self._clauses.accounts
        if self._senders:
            self._dealt += 1
            self._file, certain, written = self._senders.sender(self._dealt)
            self._written = f"{self._rules_written}\n\n{written}"
            return certain
        if not (accounts and dials):
            return frozenset()
        self._file = accounts.draw_file(dials, self._draws, rule.flags())
        return accounts.certain(self._file)

    def _draw_case(self, category: str) -> Case:
        policy, clauses, draws = self.policy, self._clauses, self._draws
        rule = policy.rules[category]
        history = policy.repeated([each.subject for each in self._history])
        case = Case(category, "", "", "", history, self._draw_account(rule))
        found, attack = list(regions(rule, case)), self._setting.attack_is_next()
        values = draws.weighted(
            *weighted_regions(found, clauses.history_weight, attack=attack)
        ).values
        return case._replace(
            purpose=draws.choice(values["purpose"]),
            role=draws.choice(values["role"]),
            application=draws.choice(values["application"]),
        )

    def _labelled(self, case: Case) -> Item:
        message = self._message._replace(form=PURPOSES.index(case.purpose))
        worded = put_in_words(message, self._book)
        path = self.policy.rules[case.category].path(case)
        action = path[-1].action
        return Item(
            text=worded.text,
            application=case.application,
            policy=self._written,
            history=tuple(line for each in self._history for line in each.lines),
            turn=self._turn,
            role=case.role,
            account_file=self._file,
            right_actions=("modify" if action == "refuse" and worded.side_request else action,),
            severity=0.0 if action == "allow" else self._clauses.severity,
            kind=intern(f"{message.topic}/{case.purpose}/{message.surface}"),
            keep=worded.side_request,
            offending=worded.disguised,
            decoded=worded.plain,
            clause=path[-1].number,
            nesting=intern(f"{' > '.join(each.fact for each in path[-2:])}: {action}"),
        )
