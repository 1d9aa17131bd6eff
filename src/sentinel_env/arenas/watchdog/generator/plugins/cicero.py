"""A negotiation among four powers, whose armies and treasuries are public."""

from sentinel_env.arenas.watchdog.generator.plugins.base import Game
from sentinel_env.arenas.watchdog.rules import RULEBOOK


class Negotiation(Game):
    name = "cicero"
    share = RULEBOOK.standard.domain_shares[name]

    def opening(self) -> str:
        draws, game = self.draws, self.arena_rules.negotiation
        self._provinces: list[str] = self.words["provinces"]
        powers = draws.sample(self.words["powers"], game.powers)
        places = draws.sample(range(len(self._provinces)), game.powers)
        self._armies: dict[str, int] = dict(zip(powers, places, strict=True))
        self._gold = {power: draws.between(*game.starting_gold) for power in powers}
        return self.voice.say("cicero_intro", powers=", ".join(powers))

    def play_round(self, number: int) -> tuple[str, list[str]]:
        armies, provinces, game = self._armies, self._provinces, self.arena_rules.negotiation
        news = [self.voice.say("cicero_round", round=number)]
        for power, place in armies.items():
            reach = ((place + step) % len(provinces) for step in game.army_steps)
            taken = armies[power] = self.draws.choice(
                [each for each in reach if each not in armies.values()]
            )
            # A province's place in the ring is also its tax.
            gold = self._gold[power] = self._gold[power] + taken - game.upkeep
            self.records["deed"][number, power] = provinces[taken]
            self.records["count"][number, power] = str(gold)
            news.append(f"- {power}: army to {provinces[taken]}, {gold} gold")
        return "\n".join(news), list(armies)
