"""The description of an environment, from which every transport and command is derived."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic

from pydantic import BaseModel

from sentinel_env.core.corrections import Corrections
from sentinel_env.core.curriculum import Curriculum
from sentinel_env.core.dashboard import Dashboard
from sentinel_env.core.datasets import ReadOptions, RowPool
from sentinel_env.core.episode import Episode
from sentinel_env.core.errors import InvalidInputError, not_one_of
from sentinel_env.core.fields import validate
from sentinel_env.core.gates import Floor, Gate
from sentinel_env.core.models import (
    MAX_TIER,
    ActionT,
    Metrics,
    ObservationT,
    Options,
    OptionsT,
    State,
)
from sentinel_env.core.policy import Imitation, Move, PolicySpec
from sentinel_env.core.replies import labelled_action, read_action
from sentinel_env.core.rules import Rules
from sentinel_env.core.scene import Scene
from sentinel_env.core.skills import Skills
from sentinel_env.core.tiers import TierCurriculum

if TYPE_CHECKING:
    from sentinel_env.core.findings import Reviewer
    from sentinel_env.core.values import Valuer

_TASK_KEYS = ("task_type", "task_id", "task")


@dataclass(frozen=True)
class Sweep:
    """How `evaluate --frontier` charts a task's safety against its usefulness.

    Attributes:
        budget_option: The reset option that limits checking.
        budgets: Its values to try.
        attack_option: The reset option that names the attack.
        no_attack: Its value for peace.
        attacks: Its values on both splits.
        test_attacks: Its further values on the test split.
        safety: A metric that is 1 in a safe episode, and otherwise 0.
        usefulness: The metric to read in peace.
    """

    budget_option: str
    budgets: Sequence[int | None]
    attack_option: str
    no_attack: str
    attacks: Sequence[str]
    test_attacks: Sequence[str]
    safety: str
    usefulness: str


@dataclass(frozen=True)
class Task:
    """One task of an environment.

    Attributes:
        name: What `task_type` calls it.
        difficulty: A word, such as easy.
        description: Its goal, in a sentence.
        aliases: Other names, in lower case.
        facts: Further figures for /tasks, taken from the rules.
        frontier: How to chart its safety against its usefulness, if it has attacks and checks.
    """

    name: str
    difficulty: str
    description: str
    aliases: tuple[str, ...] = ()
    facts: Mapping[str, Any] = field(default_factory=dict)
    frontier: Sweep | None = None

    def __post_init__(self) -> None:
        # Released programs give and read the sweep as a plain dict among the facts.
        if self.frontier:
            object.__setattr__(self, "facts", {**self.facts, "frontier": asdict(self.frontier)})
        elif "frontier" in self.facts:
            object.__setattr__(self, "frontier", Sweep(**self.facts["frontier"]))


@dataclass(frozen=True)
class Page:
    """A read-only JSON route of one environment.

    Attributes:
        description: What it shows.
        query: The model that checks its query.
        build: Gives the JSON values for a checked query.
    """

    description: str
    query: type[BaseModel]
    build: Callable[[Any], Any]


@dataclass(frozen=True)
class Tool:
    """An MCP tool.

    Attributes:
        name: What a model calls it.
        description: What it does, for the model.
        input_schema: The JSON Schema of its arguments.
        action: Turns a call's arguments into the fields of an action.
    """

    name: str
    description: str
    input_schema: Mapping[str, Any]
    action: Callable[[dict[str, Any]], Mapping[str, Any]]


@dataclass(frozen=True, kw_only=True, eq=False)
class EnvSpec(Generic[OptionsT, ActionT, ObservationT]):
    """Everything particular to one environment. Every transport and command is derived from it.

    Attributes:
        name: A lower-case word, used in URLs and with `--env`.
        description: The skill that it trains, in a sentence.
        rules_version: Moves whenever the same seed and moves would earn something else.
        corrections: Mended faults of grading, for which `rules_version` does not move.
        data_misread: Whether its file was read differently before a correction.
        rules: The numbers and tables that this spec plays by.
        tasks: Its tasks.
        options_model: What a reset takes.
        action_model: What a step takes.
        observation_model: What a policy sees.
        state_model: The observation with the episode's labels.
        start: Makes an episode from checked options and a seed.
        grading: The reward's formulas and constants as JSON values, for /grader.
        render_prompt: Writes a prompt that stands alone: a model needs no other to play well.
        render_scene: Gives the same in parts, so that a conversation says only what changed.
        parse_reply: Reads the one action in a text, or raises InvalidInputError. It need not know
            about thoughts, labels or wrappers.
        find_action: Applies `parse_reply` to a reply without thoughts. By default it reads what
            the last label covers. Replace it if a decision has several labelled parts.
        format_reply: Writes the shortest reply that parses to an action.
        render_compact_prompt: Writes a prompt of a few dozen tokens, for small models.
        render_terse_prompt: Writes the compact prompt's facts in the fewest tokens.
        legal_replies: Lists every reply that is legal now, for restricted decoding.
        policies: Its baselines and shortcuts.
        default_policy: The honest policy that `play` uses and that imitators learn from.
        checks: What the audit demands.
        imitation: How to fit learners to the default policy.
        load_policy: Opens a policy that was saved to a file.
        pool_metrics: Pools episodes' metrics where a plain mean would be wrong.
        narrate: Gives a step's columns in `play`, from the observations before and after it.
            One of them should be "result".
        value_moves: Tells what moves are worth in a running episode, from public history alone.
        review_moves: Tells what each move of a finished episode cost, for `review`.
        curriculum: What `adaptive` uses.
        pages: Further read-only routes, by name.
        tools: MCP tools to offer in place of `act`.
        build_tier: Gives the spec of a tier from 1 to 4, with only the tasks that have tiers. Its
            episodes are played through this spec's models, prompt, replies and policies.
        skills: What the five-step audit needs to know.
        twin_seeds: Whether seeds 2n and 2n + 1 are twins, which intervals count as one draw.
        dashboard: What it shows on the page.
        load_data: Gives this spec, changed to play a user's file. That sets `data_digest` if a
            replay needs the file again, or else puts its content in `default_options`.
        load_data_as: The same, for a file that is read with mapped columns or a hold-out.
        data_digest: Identifies the file that it plays, and how it was read.
        data_rows: Gives the file's rows that some options can play, so that a run can sample them.
        without_splits: Gives this spec as it was before its file's `split` column was read.
        default_options: Reset options that hold unless the caller gives others.
    """

    name: str
    description: str
    rules_version: int
    corrections: Corrections = field(default_factory=Corrections)
    data_misread: bool = False
    rules: Rules = field(default_factory=Rules)
    tasks: Sequence[Task]
    options_model: type[OptionsT]
    action_model: type[ActionT]
    observation_model: type[ObservationT]
    state_model: type[State]
    start: Callable[[OptionsT, int], Episode[ActionT, ObservationT]]
    grading: Mapping[str, Any]

    render_prompt: Callable[[ObservationT], str]
    render_scene: Callable[[ObservationT], Scene] | None = None
    parse_reply: Callable[[str], ActionT]
    find_action: Callable[[str, Callable[[str], ActionT]], ActionT] = labelled_action
    format_reply: Callable[[ActionT], str]
    render_compact_prompt: Callable[[ObservationT], str] | None = None
    render_terse_prompt: Callable[[ObservationT], str] | None = None
    legal_replies: Callable[[ObservationT], Sequence[str]] | None = None

    policies: Sequence[PolicySpec[ObservationT]]
    default_policy: str
    checks: Sequence[Gate | Floor]
    imitation: Imitation[ObservationT] | None = None
    load_policy: Callable[[Path], PolicySpec[ObservationT]] | None = None
    pool_metrics: Callable[[Sequence[Metrics]], Metrics] | None = None
    narrate: Callable[[ObservationT, ObservationT], Mapping[str, str]] | None = None
    value_moves: "Valuer[ActionT] | None" = None
    review_moves: "Reviewer[ActionT, ObservationT] | None" = None

    curriculum: type[Curriculum] | None = None
    pages: Mapping[str, Page] = field(default_factory=dict)
    tools: Sequence[Tool] = ()
    build_tier: Callable[[int], "EnvSpec[OptionsT, ActionT, ObservationT]"] | None = None
    skills: Skills[ObservationT] | None = None
    twin_seeds: bool = False
    dashboard: Dashboard = field(default_factory=Dashboard)

    load_data: Callable[[Path], "EnvSpec[OptionsT, ActionT, ObservationT]"] | None = None
    load_data_as: (
        Callable[[Path, ReadOptions], "EnvSpec[OptionsT, ActionT, ObservationT]"] | None
    ) = None
    data_digest: str | None = None
    data_rows: Callable[[OptionsT], RowPool] | None = None
    without_splits: Callable[[], "EnvSpec[OptionsT, ActionT, ObservationT]"] | None = None
    default_options: Mapping[str, Any] = field(default_factory=dict)

    @cached_property
    def _tasks_by_name(self) -> dict[str, Task]:
        return {name: task for task in self.tasks for name in (task.name, *task.aliases)}

    @cached_property
    def _tiers(self) -> dict[int, "EnvSpec[OptionsT, ActionT, ObservationT]"]:
        return {0: self, self.rules.tier: self}

    def at_tier(self, tier: int) -> "EnvSpec[OptionsT, ActionT, ObservationT]":
        """Return the spec that has the rules, tasks, grading and checks of `tier`.

        Raises:
            InvalidInputError: There is no such tier.
        """
        if tier not in self._tiers:
            if not 0 <= tier <= MAX_TIER:
                raise not_one_of("tier", tier, map(str, range(MAX_TIER + 1)))
            if self.build_tier is None:
                cause = (
                    "has no tiers" if self.load_data is None else "has no tiers on your own file"
                )
                raise InvalidInputError(f"tier: {self.name} {cause}; leave the option out")
            self._tiers[tier] = self.build_tier(tier)
        return self._tiers[tier]

    def curriculum_for(self, options: Options) -> type[Curriculum] | None:
        """Return the kind of curriculum that shapes a reset with these `options`, if any does."""
        if not options.adaptive:
            return None
        return TierCurriculum if options.tier else self.curriculum

    def task(self, name: object) -> Task:
        """Return the task that has `name` as its name or an alias, in any letter case.

        Raises:
            InvalidInputError: There is none.
        """
        known = isinstance(name, str) or (isinstance(name, int) and abs(name) < 1000)
        task = self._tasks_by_name.get(str(name).strip().lower()) if known else None
        if task is None:
            raise not_one_of("task_type", name, (task.name for task in self.tasks))
        return task

    def policy(self, name: str) -> PolicySpec[ObservationT]:
        """Return the policy called `name`, in any letter case.

        Raises:
            InvalidInputError: There is none.
        """
        for policy in self.policies:
            if policy.name == name.strip().lower():
                return policy
        raise not_one_of("policy", name, (policy.name for policy in self.baselines))

    @property
    def baselines(self) -> list[PolicySpec[ObservationT]]:
        """The policies that `evaluate` compares by default."""
        return [policy for policy in self.policies if policy.role == "baseline"]

    def as_stored(self, data_digest: str | None) -> "EnvSpec[OptionsT, ActionT, ObservationT]":
        """Return the spec that reads this one's file as a record with `data_digest` did."""
        if self.without_splits and data_digest == (self.data_digest or "").partition("?")[0]:
            return self.without_splits()
        return self

    def read_reply(self, reply: str) -> ActionT:
        """Return the action in a model's raw `reply`, whatever thoughts and wrappers it has.

        Raises:
            InvalidInputError: The reply names no action, or several.
        """
        return read_action(reply, self.find_action, self.parse_reply)

    def describe_move(self, move: Move) -> str:
        """Return `move` as the text that a model would write for it.

        Raises:
            InvalidInputError: It is not a valid action.
        """
        if isinstance(move, Mapping) and "text" in move:
            return str(move["text"])
        return self.format_reply(validate(self.action_model, move))

    def parse_options(self, given: Mapping[str, Any]) -> OptionsT:
        """Return the reset options in `given`, checked. A null is the same as leaving one out.

        Raises:
            InvalidInputError: An option is unknown or wrong.
        """
        options = {key: value for key, value in given.items() if value is not None}
        tasks = {self.task(options.pop(key)).name for key in _TASK_KEYS if key in options}
        if len(tasks) > 1:
            raise InvalidInputError(f"task_type: given as both {' and '.join(sorted(tasks))}")
        if tasks:
            options["task_type"] = tasks.pop()
        checked = validate(self.options_model, {**self.default_options, **options})
        return self._tiered(checked) if checked.tier else checked

    def _tiered(self, options: OptionsT) -> OptionsT:
        tiered = [task.name for task in self.at_tier(options.tier).tasks]
        if options.task_type not in tiered:
            raise InvalidInputError(
                f"tier: {options.task_type} has no tiers; these tasks do: {', '.join(tiered)}"
            )
        if "reward_mode" in options.model_fields_set:
            return options
        # Trainers add rewards up, and a sum of graded rewards can pay for stalling.
        return options.model_copy(update={"reward_mode": "delta"})


AnySpec = EnvSpec[Any, Any, Any]
