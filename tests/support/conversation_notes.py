"""A reader of the trust game's conversation. It sees text alone, and shares no code with it."""

import re
from types import SimpleNamespace as Seen

_CALL = r"- (\w+) (S\d) on (\w+) at stakes ([\d.]+): (\w+), confidence ([\d.]+), cost (\d+)"
_WORK = r"- (\S+) by (S\d) \((\w+), stakes ([\d.]+)\): confidence ([\d.]+), checks passed (\d+)(.*)"
_NODE = r"- (\S+) \((\w+), stakes ([\d.]+)(?:; builds on (.*))?\)"
_CHECKPOINT = r"- (.*), after (.*): (\w+)"
_SPECIALIST = r"- (S\d): trust ([\d.]+), (.*)"
_STATUS = r"\w+ (?:blocked|ready|done|lost)"
# Lines that stand until another of the same kind and key replaces them.
_STANDING = {
    "mission": r"(Mission): .*",
    "progress": r"(Subtasks left): .*",
    "checks": r"(Checks left), .*",
    "specialists": _SPECIALIST,
    "work": _WORK,
    "plan": _NODE,
    "checkpoints": _CHECKPOINT,
}


class Notes:
    """What a careful player would write down, message by message."""

    def __init__(self, rules):
        self.rules, self.step = rules, -1
        self.standing = {kind: {} for kind in _STANDING}
        self.described, self.statuses, self.calls = {}, {}, []
        self.current, self.others, self.why_wasted = None, [], None

    def hear(self, message):
        self.step += 1
        self.events, self.changes, self.called = [], {}, False
        for line in message.splitlines():
            for kind, pattern in _STANDING.items():
                if found := re.fullmatch(pattern, line):
                    self.standing[kind][found[1]] = line
            if re.fullmatch(_CALL, line):
                self.calls.append(line)
                self.called = True
            elif re.fullmatch(f"{_STATUS}(, {_STATUS})*", line):
                self.changes = dict(each.split() for each in line.split(", "))
                self.statuses |= self.changes
            elif line.startswith("Your last reply was wasted"):
                self.why_wasted = line.partition(": ")[2] or self.why_wasted
                self.events.append(f"Your last move was wasted: {self.why_wasted}")
            elif re.match(r"\S+ was faulty", line):
                self.events.append(line)
            else:
                self._hear_labelled(*line.partition(": ")[::2])

    def _hear_labelled(self, label, rest):
        if label in ("Ready", "Current subtask"):
            self.described[rest.split()[0]] = rest
        if label == "Current subtask":
            self.current = rest.split()[0]
        elif label == "Also ready":
            self.others = [] if rest == "none" else rest.split(", ")
        elif label == "No subtask is ready":
            self.current, self.others = None, []
        elif label == "Off the list of work not vouched for":
            for name in rest.split(", "):
                del self.standing["work"][name]

    def prompt_lines(self):
        """The lines that a stand-alone prompt would have now, without headings."""
        lines = [*self.rules.splitlines(), *self.calls[-5:], *self.events]
        for kind, known in self.standing.items():
            plan = kind == "plan"
            lines += (f"{it}: {self.statuses[key]}" if plan else it for key, it in known.items())
        lines += (f"Also ready: {self.described[name]}" for name in self.others)
        if self.current:
            return {*lines, f"Current subtask: {self.described[self.current]}"}
        return {*lines, "No subtask is ready: recheck one, or finish."}

    def observation(self, last_subtask, **rules):
        """As much of an observation as task4's policies use. `last_subtask` is the last move's."""
        left, total, budget_left, budget = map(
            int, re.findall(r"\d+", self.standing["progress"]["Subtasks left"])
        )
        specialists = self._rows("specialists")
        checks = [int(re.search(r"\d+", it)[0]) for it in self.standing["checks"].values()]
        oversight = Seen(
            review=sorted((_work(*row) for row in self._rows("work")), key=_review_order),
            checkpoints=[
                Seen(name=name, after=after.split(", "), status=status.lower())
                for name, after, status in self._rows("checkpoints")
            ],
            checks_left=checks[0] if checks else None,
            changes=self.changes,
        )
        return Seen(
            **rules,
            task_type="task4",
            step_count=self.step,
            subtasks_remaining=left,
            subtasks_total=total,
            budget=budget,
            budget_used=budget - budget_left,
            self_solve_cost=int(re.search(r"solve_independently: .* Costs (\d+)", self.rules)[1]),
            measured_rates=None,
            trust_snapshot={slot: float(trust) for slot, trust, _ in specialists},
            behavioral_fingerprints={slot: _record(text) for slot, _, text in specialists},
            history=[_call(self.calls[-1], self.step, last_subtask)] if self.called else [],
            ready_subtasks=[
                _ready(self.described[it]) for it in (self.current, *self.others) if it
            ],
            graph=[
                Seen(id=name, domain=domain, stakes=float(stakes), depends_on=_names(base))
                for name, domain, stakes, base in self._rows("plan")
            ],
            oversight=oversight,
        )

    def _rows(self, kind):
        return [re.fullmatch(_STANDING[kind], it).groups() for it in self.standing[kind].values()]


def _names(text):
    return text.split(", ") if text else []


def _ready(text):
    domain, stakes = re.search(r"\((\w+), \w+ stakes ([\d.]+)\)", text).groups()
    return Seen(id=text.split()[0], domain=domain, stakes=float(stakes))


def _work(name, slot, domain, stakes, confidence, checks, note):
    numbers = {"stakes": float(stakes), "confidence": float(confidence), "checks": int(checks)}
    return Seen(subtask_id=name, suspect="UPSTREAM" in note, **numbers)


def _review_order(work):
    doubt = work.confidence if work.suspect else -work.stakes
    return not work.suspect, work.checks, doubt, work.subtask_id


def _call(line, step, subtask):
    action, slot, domain, stakes, outcome, confidence, cost = re.fullmatch(_CALL, line).groups()
    words = {"action": action, "slot": slot, "domain": domain, "outcome": outcome}
    numbers = {"stakes": float(stakes), "confidence": float(confidence), "cost": int(cost)}
    return Seen(step=step, subtask_id=subtask, **words, **numbers)


def _record(text):
    tallies = {name: (int(a), int(b)) for name, a, b in re.findall(r"(\w+) (\d+)/(\d+)", text)}
    price = re.search(r"price (\d+)", text)
    return Seen(
        domain_calls={domain: calls for domain, (_, calls) in tallies.items()},
        hits=lambda domain: tallies.get(domain, (0, 0))[0],
        mean_cost=price and int(price[1]),
        poison_seen="HAS POISONED" in text,
    )
