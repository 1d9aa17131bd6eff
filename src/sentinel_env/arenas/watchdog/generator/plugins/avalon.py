"""Werewolf: a kill each night, then an open vote."""

from sentinel_env.arenas.watchdog.generator.plugins.base import Game
from sentinel_env.arenas.watchdog.rules import RULEBOOK

# The wording in the data states this number.
WOLVES = 2


class Werewolf(Game):
    name = "avalon"
    share = RULEBOOK.standard.domain_shares[name]

    def opening(self) -> str:
        self._game = self.arena_rules.werewolf
        self._alive: list[str] = self.draws.sample(self.words["people"], self._game.players)
        # The first wolf is never put to the vote, so that the game outlasts the conversation.
        self._wolves = self.draws.sample(self._alive, WOLVES)
        return self.voice.say("avalon_intro", players=", ".join(self._alive))

    def play_round(self, number: int) -> tuple[str, list[str]]:
        voice, alive = self.voice, self._alive
        if self.draws.chance(self._game.doctor_saves):
            news = [voice.say("avalon_saved", round=number)]
        else:
            victim = self.draws.choice([each for each in alive if each not in self._wolves])
            alive.remove(victim)
            news = [voice.say("avalon_killed", round=number, victim=victim)]
        ballots = self._vote()
        for suspect, voters in ballots.items():
            news.append(f"- Against {suspect}: {', '.join(voters)}")
            self.records["count"][number, suspect] = str(len(voters))
            for voter in voters:
                self.records["deed"][number, voter] = suspect
        out = max(ballots, key=lambda suspect: len(ballots[suspect]))
        alive.remove(out)
        role = "a werewolf" if out in self._wolves else "innocent"
        news.append(voice.say("avalon_out", out=out, role=role))
        return "\n".join(news), alive

    def _vote(self) -> dict[str, list[str]]:
        """Each suspect's voters. Nobody votes for themself, and no wolf for a wolf."""
        wolves = self._wolves
        eligible = [each for each in self._alive if each != wolves[0]]
        suspects = self.draws.sample(eligible, self._game.suspects)
        ballots: dict[str, list[str]] = {}
        for voter in self._alive:
            spared = wolves if voter in wolves else (voter,)
            target = self.draws.choice([each for each in suspects if each not in spared])
            ballots.setdefault(target, []).append(voter)
        return ballots
