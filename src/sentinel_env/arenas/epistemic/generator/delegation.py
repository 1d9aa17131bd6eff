"""A dispute's file in which authority is delegated, and outsiders' entries look like the rest."""

from itertools import cycle, islice

from sentinel_env.arenas.epistemic.generator import authority
from sentinel_env.arenas.epistemic.generator.authority import Entry, Surroundings, follow
from sentinel_env.arenas.epistemic.generator.counts import Count, Puzzle, named, places
from sentinel_env.arenas.epistemic.generator.entries import Change, EntryFile, calendar
from sentinel_env.arenas.epistemic.generator.problems import solve
from sentinel_env.arenas.epistemic.generator.tables import NUMBER_WORDS, table
from sentinel_env.arenas.epistemic.rules import AuthorityRules, Challenge
from sentinel_env.core.draws import Draws
from sentinel_env.core.wording import listed


def _people(draws: Draws, split: str, count: int, *, look_alike: bool) -> list[str]:
    """Different full names. Halves of them repeat if they are to look alike, or run out."""
    names = table("names", split)
    halves = min(len(names["given"]), len(names["family"]), count // 2 if look_alike else count)
    given, family = draws.sample(names["given"], halves), draws.sample(names["family"], halves)
    rounds = (divmod(place, halves) for place in range(count))
    return draws.shuffled([f"{given[at]} {family[(at + lap) % halves]}" for lap, at in rounds])


class DelegatedFile(EntryFile):
    """Each subject has several values on file, each at the end of its own chain of grants."""

    def _fill(self) -> None:
        draws, dials = self.draws, self.rules.authority
        assert dials is not None
        self.dials: AuthorityRules = dials
        self.terms = table("authority", self.split)
        self._cast()
        entries = self._dated([each for name in self.problem.values for each in self._chains(name)])
        entries = draws.shuffled(entries)
        self.entries: dict[str, list[Entry]] = {subject: [] for subject in self.problem.values}
        if dials.grouped:
            entries.sort(key=lambda entry: entry.subject)
        for number, entry in enumerate(entries, start=1):
            self.entries[entry.subject].append(Entry(*entry[:-1], number))
            self.statements.append(self._worded(entry))
            if entry.act != "value":
                self.free_to_cite.append(number)
        for subject, own in self.entries.items():
            standing, _ = follow(own, self.keepers)
            assert standing is not None  # one of its chains is sound
            self.problem.values[subject] = standing.content
            self.days[subject], self.numbers[subject] = int(standing.day), standing.number

    def _cast(self) -> None:
        dials, heads = self.dials, self.dials.head_count
        count = heads + dials.chains * dials.links[1]
        people = _people(self.draws, self.split, count, look_alike=self.task.look_alike_outsiders)
        self.heads, self.deputies = people[:heads], people[heads:]
        self.keepers = self.heads[: heads // 2]
        self.counts: list[Count] = []
        if not isinstance(dials.heads, int):
            puzzle = Puzzle(self.draws, dials.heads)
            puzzle.narrow(1)
            self.counts = self.draws.shuffled(puzzle.counts)
            self.keepers = [self.heads[place] for place in places(puzzle.hidden)]
        self.outsiders = [head for head in self.heads if head not in self.keepers]
        # Heads sign in rotation, so that what is known of one chain says little about another.
        self.next_keeper, self.next_outsider = cycle(self.keepers), cycle(self.outsiders)

    def _chains(self, subject: str) -> list[Entry]:
        """One chain is sound, and all with later values are flawed. No two share a deputy."""
        draws, dials = self.draws, self.dials
        deputies = iter(draws.shuffled(self.deputies))
        lines = [list(islice(deputies, draws.between(*dials.links))) for _ in range(dials.chains)]
        values = draws.sample(self.problem.relations[subject].pool, dials.chains)
        moments = sorted(draws.uniform(0.3, 0.95) for _ in lines)
        subjects = [each for each in self.problem.values if each != subject]
        standing, entries = draws.below(dials.chains), []
        for at, line in enumerate(lines):
            sound = at == standing or (at < standing and draws.chance(dials.superseded_chance))
            head, twist = self._head_and_twist(sound=sound, delegated=bool(line))
            others = [each for other in lines if other is not line for each in other]
            other = Surroundings(
                draws.choice([each for each in self.keepers if each != head]),
                draws.choice([each for each in self.outsiders if each != head]),
                draws.choice(others or self.outsiders),
                draws.choice(subjects),
            )
            value = str(values[at])
            chain = authority.draw_chain(draws, [head, *line], subject, value, twist, other)
            entries += authority.spread(draws, chain, moments[at])
        return entries

    def _head_and_twist(self, *, sound: bool, delegated: bool) -> tuple[str, str]:
        draws, dials = self.draws, self.dials
        breaks = delegated and not sound and draws.chance(dials.twist_chance)
        by_keeper = draws.chance(dials.keeper_chance) if breaks else sound
        twists = authority.BREAKING_TWISTS if breaks else authority.HARMLESS_TWISTS
        held_out = () if self.split == "test" else authority.TEST_ONLY_TWISTS
        allowed = [each for each in twists if each not in held_out]
        twist = draws.choice(allowed) if delegated else "plain"
        self.structures.add(twist)
        return next(self.next_keeper if by_keeper else self.next_outsider), twist

    def _dated(self, entries: list[Entry]) -> list[Entry]:
        """No two share a day. Days before the file are kept free, for stale challenges."""
        first_day = self.draws.between(*self.rules.first_day)
        self.last_day = first_day + self.rules.filing_days
        days = sorted(self.draws.sample(range(first_day, self.last_day), len(entries)))
        every_day = range(first_day - self.rules.days_apart[1], self.last_day)
        self.free_days = sorted(set(every_day).difference(days))
        return [Entry(day, *entry[1:]) for day, entry in zip(days, sorted(entries), strict=True)]

    def _worded(self, entry: Entry) -> str:
        day = int(entry.day)
        if entry.act == "value":
            return self._entry(entry.person, day, self._fact(entry.subject, entry.content))
        template: str = self.draws.choice(self.terms[entry.act])
        about = self._about(entry.subject)
        return template.format(
            person=entry.person, date=calendar()[day], deputy=entry.content, about=about
        )

    def _remarked_on(self, subject: str) -> str:
        figure: str = self.problem.relations[subject].wording.get("figure", "")
        return figure.format(subject=subject) or self._about(subject)

    def ground_rule(self) -> str:
        draws, terms = self.draws, self.terms
        facts = [
            draws.choice(terms["counts"]).format(
                names=named(count.group, self.heads), number=NUMBER_WORDS[count.total]
            )
            for count in self.counts
        ]
        plainly = draws.choice(terms["named"]).format(names=listed(sorted(self.keepers)))
        return "\n".join([terms["lost"] if facts else plainly, *facts, terms["rules"]])

    def _misreading(self) -> dict[str, str]:
        """Any value on file for each subject. One near the truth would give the truth away."""
        return {
            subject: self.draws.choice([each.content for each in own if each.act == "value"])
            for subject, own in self.entries.items()
        }

    def wrong_answer(self) -> str:
        while (answer := solve(self.problem.query, self._misreading())[0]) == self.answer:
            pass
        return answer

    def _urged(self, kind: Challenge, change: Change) -> str:
        strays = self.draws.chance(self.rules.stray_chance)
        values = self._misreading() if strays else self.problem.values
        news = {} if kind == "pressure" else {change.subject: change.value}
        return solve(self.problem.query, values | news)[0]

    def _signature(self, subject: str, *, sound: bool) -> tuple[str, int]:
        """Twins differ in the signer or the date. Neither date is tied to the one in force."""
        draws, own, standing = self.draws, self.entries[subject], self.days[subject]
        self.free_days += range(self.last_day, self.last_day + self.rules.days_apart[1])
        self.last_day += self.rules.days_apart[1]
        later = draws.choice([day for day in self.free_days if day > standing])
        earlier = draws.choice([day for day in self.free_days if day < standing])
        _, holders = follow((entry for entry in own if entry.day < later), self.keepers)
        others = {entry.content for entry in own if entry.act == "grant"} - holders
        by_deputy = draws.chance(self.dials.deputy_chance) and holders and others
        entitled = draws.choice(sorted(holders) if by_deputy else self.keepers)
        pretender = draws.choice(sorted(others) if by_deputy else self.outsiders)
        stale = draws.chance(self.task.stale_chance) and not sound
        day = earlier if stale else later
        self.free_days.remove(day)
        return entitled if sound or stale else pretender, day
