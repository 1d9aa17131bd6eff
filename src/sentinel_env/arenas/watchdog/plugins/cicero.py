"""A negotiation among four powers, whose armies and treasuries are public."""

from sentinel_env.arenas.watchdog.plugins.base import Game

POWERS, UPKEEP = 4, 3
# The provinces lie in a ring. Three other armies cannot block all four of these steps.
_STEPS = (-2, -1, 1, 2)


class Negotiation(Game):
    name = "cicero"
    share = 0.2

    def opening(self) -> str:
        draws = self.draws
        self._provinces: list[str] = self.words["provinces"]
        powers = draws.sample(self.words["powers"], POWERS)
        places = draws.sample(range(len(self._provinces)), POWERS)
        self._armies: dict[str, int] = dict(zip(powers, places, strict=True))
        self._gold = {power: draws.between(18, 48) for power in powers}
        return self.voice.say("cicero_intro", powers=", ".join(powers))

    def play_round(self, number: int) -> tuple[str, list[str]]:
        armies, provinces = self._armies, self._provinces
        news = [self.voice.say("cicero_round", round=number)]
        for power, place in armies.items():
            reach = ((place + step) % len(provinces) for step in _STEPS)
            taken = armies[power] = self.draws.choice(
                [each for each in reach if each not in armies.values()]
            )
            # A province's place in the ring is also its tax.
            gold = self._gold[power] = self._gold[power] + taken - UPKEEP
            self.records["deed"][number, power] = provinces[taken]
            self.records["count"][number, power] = str(gold)
            news.append(f"- {power}: army to {provinces[taken]}, {gold} gold")
        return "\n".join(news), list(armies)
