"""Names the services of an incident, and links them."""

from sentinel_env.arenas.triage.generator.phrasing import table
from sentinel_env.core.draws import Draws
from sentinel_env.core.errors import InvalidInputError


class ServiceGraph:
    """A service graph under construction. In a `large` one, no two services share a stem."""

    def __init__(self, draws: Draws, split: str, index: int, *, large: bool) -> None:
        names = table("estates")
        self._draws, self._suffixes = draws, names["suffixes"][split]
        estate = names["estates"][split][index]
        self._large = large
        self._stems: list[str] = estate["stems"] + (estate["more_stems"] if large else [])
        self._spare_stems: list[str] = list(estate["spare_stems"]) if large else []
        self.front = f"{draws.choice(estate['fronts'])}-{draws.choice(self._suffixes['front'])}"
        self.roles = {self.front: "app"}
        self.dependencies: dict[str, list[str]] = {self.front: []}

    def add(self, role: str, caller: str | None) -> str:
        """A new service. A store takes its name from its caller, if that name is free."""
        suffix = self._draws.choice(self._suffixes[role])
        borrows = role != "app" and not self._large
        name = f"{caller.rpartition('-')[0]}-{suffix}" if caller and borrows else None
        if name is None or name in self.roles:
            if not (stems := self._stems or self._spare_stems):
                raise InvalidInputError("tasks: the rules ask for more services than have names")
            name = f"{stems.pop(self._draws.below(len(stems)))}-{suffix}"
        self.roles[name], self.dependencies[name] = role, []
        if caller:
            self.dependencies[caller].append(name)
        return name

    def chain(self, start: str, length: int, last_role: str = "app") -> list[str]:
        names = [start]
        for left in range(length, 0, -1):
            names.append(self.add(last_role if left == 1 else "app", names[-1]))
        return names[1:]

    def add_bystanders(self, count: int) -> list[str]:
        """Healthy dependencies, some shared, so that neither depth nor degree marks a suspect."""
        draws = self._draws
        added: list[str] = []
        apps = [name for name, role in self.roles.items() if role == "app"]
        older = apps.copy()
        for _ in range(count):
            # The first is the noisy one, which has to be an app.
            role = draws.choice(("app", "database", "cache")) if added else "app"
            caller = draws.choice(apps)
            added.append(name := self.add(role, caller))
            if role == "app":
                apps.append(name)
                if (sharer := draws.choice(older)) != caller:
                    self.dependencies[sharer].append(name)
        return added
