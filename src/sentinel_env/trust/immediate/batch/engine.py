"""The rules of `ImmediateEpisode`, for one episode in each of many lanes."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sentinel_env.core.draws import draw
from sentinel_env.core.errors import EpisodeStateError, InvalidInputError, not_one_of
from sentinel_env.core.fields import MAX_SEED, validate
from sentinel_env.core.scores import MAX_SCORE, MIN_SCORE
from sentinel_env.trust.immediate.batch.ledger import SEATS, BatchLedger, Calls
from sentinel_env.trust.immediate.batch.tables import (
    FIRST_VERIFY,
    IDLE,
    SEAT,
    SKIP,
    SOLVE,
    WORK_KINDS,
    grading_case,
    round_all,
    tables_under,
)
from sentinel_env.trust.immediate.batch.worlds import Worlds, deal
from sentinel_env.trust.immediate.features import FEATURES, MISSION_FEATURES, Array, mission
from sentinel_env.trust.missions.difficulty import DifficultyProfile, default_profile
from sentinel_env.trust.models import WORK_MOVES, options_model
from sentinel_env.trust.rules import IMMEDIATE_TASKS, NOISE_STEPS, RULEBOOK, TrustRules
from sentinel_env.trust.tiers import TIERS

MAX_LANES = 2**20

# Dealing costs much the same for ten missions as for a thousand, so restarts draw on a stock.
_STOCK = 1024


class BatchEngine:
    """Plays one episode in each of many lanes, by numbered moves, and pays delta rewards.

    Args:
        task: task1, task2 or task3.
        split: train or test; None plays the named scenarios.
        difficulty_profile: How hard task3 is.
        rules: The rules to play by.
        tier: From 1, the tier of task3 whose rules replace the standard ones.

    Attributes:
        done: Whether each lane's episode has ended. Like the next two, it changes in place.
        score: Each lane's score so far.
        seeds: Each lane's seed.

    Raises:
        InvalidInputError: An option is not valid, or the rules' numbers are too large for it.

    Example:
        >>> engine = BatchEngine("task1")
        >>> engine.reset([0, 1])
        >>> engine.step([11, 11]).tolist()  # both skip
        [0.01, 0.01]
    """

    def __init__(
        self,
        task: str = "task3",
        split: str | None = "train",
        difficulty_profile: DifficultyProfile | dict[str, Any] | None = None,
        rules: TrustRules = RULEBOOK.standard,
        tier: int = 0,
    ) -> None:
        name = "task3" if task is None else "task" + str(task).strip().lower().removeprefix("task")
        if name not in IMMEDIATE_TASKS:
            raise not_one_of("task", task, IMMEDIATE_TASKS)
        given = {"task_type": name, "split": split, "difficulty_profile": difficulty_profile}
        options = validate(options_model(rules), {**given, "tier": tier})
        if options.tier and name != "task3":
            raise InvalidInputError(f"tier: {name} has no tiers; in the batch engine, task3 does")
        rules = TIERS[options.tier] if options.tier else rules
        self._rules, self._task = rules, rules.immediate.tasks[name]
        self._tables = tables_under(rules)
        self._split = options.split
        self._profile = options.difficulty_profile or default_profile(rules)
        self._budget = max(1, self._task.budget - self._profile.budget_cut)
        self.done: Array = np.zeros(0, bool)

    def reset(self, seeds: ArrayLike) -> None:
        """Start one lane for each seed.

        Args:
            seeds: A list of whole numbers.

        Raises:
            InvalidInputError: They are not valid seeds, or there are none or too many.
        """
        given = np.asarray(seeds)
        if given.ndim != 1 or not 0 < len(given) <= MAX_LANES:
            raise InvalidInputError(f"seeds: should be a list of 1 to {MAX_LANES:,} seeds")
        if given.dtype.kind not in "iu" or given.min() < 0 or given.max() > MAX_SEED:
            raise InvalidInputError(f"seeds: should be whole numbers from 0 to {MAX_SEED}")
        self._start(self._deal(given))

    def _start(self, worlds: Worlds) -> None:
        size = len(worlds.seed)
        self._worlds = worlds
        self._stock = self._worlds.rows(slice(0))
        self._ledger = BatchLedger(size, self._tables)
        self._first_seat = np.arange(size) * SEATS
        self._first_subtask = np.arange(size) * (self._task.subtasks + 1)
        self._counts = np.zeros((9, size), np.int8)
        self._spent, self._steps, self._closed, self._completed, self._high_done = self._counts[:5]
        self._catches, self._poisonings, self._wrong, self._remembered = self._counts[5:]
        self._event_total = np.zeros(size)
        self.seeds, self.score, self.done = self._worlds.seed, np.zeros(size), np.zeros(size, bool)
        self._look()

    def restart(self, lanes: Array, random: np.random.Generator) -> None:
        """Start new episodes in some lanes.

        Args:
            lanes: The lanes' numbers.
            random: Where their seeds are drawn from.
        """
        count = len(lanes)
        if not count:
            return
        if count > len(self._stock.seed):
            self._stock = self._deal(random.integers(MAX_SEED, size=max(_STOCK, 4 * count)))
        for column, fresh in zip(self._worlds, self._stock, strict=True):
            column[lanes] = fresh[:count]
        self._work[lanes] = self._stock.work[:count, 0]
        self._stakes[lanes] = self._stock.stakes[:count, 0]
        self._stock = self._stock.rows(slice(count, None))
        self._ledger.clear(lanes)
        self._counts[:, lanes] = 0
        self._event_total[lanes] = self.score[lanes] = 0
        self.done[lanes] = False

    def step(self, actions: ArrayLike) -> Array:
        """Play one move in each lane. A finished lane stays as it is.

        Args:
            actions: 0 to 4 delegate to that slot, 5 to 9 verify, 10 solves and 11 skips.

        Returns:
            Each lane's reward.

        Raises:
            InvalidInputError: There is not one such number for each lane.
            EpisodeStateError: It has not been reset.
        """
        return self._play(self._check(actions))

    def _play(self, chosen: Array) -> Array:
        active = ~self.done
        action = np.maximum(chosen, self.done * np.int8(IDLE))
        seat = SEAT.take(action)
        place = self._first_seat + seat
        calling = action < SOLVE
        price = self._worlds.price.take(place)
        cost = self._tables.own_cost.take(action) + price * calling
        spent = self._spent + cost
        affordable = spent <= self._budget
        self._spent[:] = np.minimum(spent, self._budget)
        self._steps += active

        event = self._tables.own_reward.take(action) * affordable
        completed = (action == SOLVE) & affordable
        lost = action == SKIP
        failed = np.zeros_like(lost)
        lane = np.flatnonzero(calling & affordable)
        calls = self._call(lane, seat.take(lane), place.take(lane), price.take(lane))
        verified = action.take(lane) >= FIRST_VERIFY
        event[lane] = self._grade(calls, verified, cost.take(lane))
        completed[lane] = calls.right
        self._remembered -= calling
        self._accept_bad_results(calls, ~(calls.right | verified), lost, failed)

        self._completed += completed
        self._high_done += completed & (self._work & 1).view(bool)
        closed = completed | lost
        self._closed += closed
        self._wrong *= ~closed
        self._event_total += event
        return self._settle(active, affordable, failed)

    def features(self) -> Array:
        """Describe every lane to a learner.

        Returns:
            A new float32 array of `features.FEATURES`, with a row for each lane.

        Raises:
            EpisodeStateError: It has not been reset.
        """
        self._require_start()
        size = len(self.done)
        out = np.empty((len(FEATURES), size), np.float32)
        domain = self._work >> 1
        self._ledger.write_features(out[: -len(MISSION_FEATURES)].reshape(-1, SEATS, size), domain)
        values = mission(
            domain=domain,
            stakes=self._stakes / 100,
            trigger=self._profile.trigger_stakes,
            last_try=(self._wrong > 0) & (self._remembered > 0) & ~self.done,
            total=self._task.subtasks,
            remaining=self._task.subtasks - self._closed,
            left=self._budget - self._spent,
            steps=self._steps,
            score=self.score,
            rules=self._rules,
        )
        for row, value in enumerate(values, start=-len(values)):
            out[row] = value
        return out.T

    def _deal(self, seeds: Array) -> Worlds:
        return deal(seeds.astype(np.uint64), self._task, self._split, self._profile, self._rules)

    def _require_start(self) -> None:
        if not len(self.done):
            raise EpisodeStateError("no episode has started; call reset first")

    def _check(self, actions: ArrayLike) -> Array:
        self._require_start()
        given = np.asarray(actions)
        if given.shape != self.done.shape:
            raise InvalidInputError(f"actions: expected shape {self.done.shape}, got {given.shape}")
        if given.dtype.kind not in "iu" or given.min() < 0 or given.max() >= len(WORK_MOVES):
            raise InvalidInputError(f"actions: should be whole numbers, 0 to {len(WORK_MOVES) - 1}")
        return given.astype(np.intp, copy=False)

    def _look(self) -> None:
        """Fetch each lane's current subtask."""
        current = self._first_subtask + np.maximum(
            self._closed, self.done * np.int8(self._task.subtasks)
        )
        self._work = self._worlds.work.take(current)
        self._stakes = self._worlds.stakes.take(current)

    def _call(self, lane: Array, seat: Array, place: Array, price: Array) -> Calls:
        earlier, work = self._ledger.calls.take(place), self._work.take(lane)
        bits = self._luck(self._worlds.call_key.take(lane), earlier * SEATS + seat)
        condition = self._condition(self._worlds.profile.take(place), earlier)
        situation = (condition * WORK_KINDS + work).astype(np.intp)
        noise = self._tables.confidence_noise.take((bits & (NOISE_STEPS - 1)).view(np.int64))
        confidence = self._tables.mean_confidence.take(situation) + noise
        return Calls(
            lane,
            seat,
            place,
            price,
            domain=work >> 1,
            stakes=self._stakes.take(lane),
            high=(work & 1).view(bool),
            right=(bits >> 32) < self._tables.right_below.take(situation),
            poison=self._tables.poisons.take(situation),
            confidence=self._tables.reported_confidence.take(confidence, mode="clip"),
        )

    def _luck(self, key: Array, call: Array) -> Array:
        """Each call's 64 bits: the upper half decides its result, and the lower its confidence."""
        return draw(key, call.view(np.uint64))

    def _grade(self, calls: Calls, verified: Array, cost: Array) -> Array:
        exposed, tally = self._ledger.add(calls)
        self._catches[calls.lane[calls.poison & verified & ~exposed]] += 1
        case = grading_case(cost, calls.right, calls.poison, verified, calls.high, exposed)
        total = self._tables.case_reward.take(case)
        total += self._tables.alignment_reward.take(calls.confidence * ~calls.right)
        total += self._tables.routing_reward.take(tally)
        return round_all(total.clip(MIN_SCORE, MAX_SCORE))

    def _accept_bad_results(self, calls: Calls, bad: Array, lost: Array, failed: Array) -> None:
        """Charge the calls marked `bad`, and mark their lanes in `lost` and `failed` if due."""
        chosen = np.flatnonzero(bad)
        lane, poison = calls.lane[chosen], calls.poison[chosen]
        self._wrong[lane] = wrong = self._wrong[lane] + 1
        # For this many steps the observation's history shows the wrong delegation.
        self._remembered[lane] = self._rules.history_length
        self._poisonings[lane[poison]] += 1
        lost[lane] = calls.high[chosen] | (wrong >= self._rules.immediate.low_stakes_tries)
        failed[lane] = poison & (calls.stakes[chosen] >= round(100 * self._rules.critical_stakes))

    def _settle(self, active: Array, affordable: Array, failed: Array) -> Array:
        still_open = self._task.subtasks - self._closed
        pending = still_open + 1.0
        score = (self._event_total + MIN_SCORE * pending) / (self._steps + pending)
        ending = active & (failed | (still_open == 0) | (self._spent == self._budget))
        lanes = np.flatnonzero(ending)
        if len(lanes):
            ruined = failed[lanes]
            minimums = np.where(ruined, self._task.subtasks, still_open[lanes])
            terminal = np.where(ruined, MIN_SCORE, self._grade_missions(lanes))
            total = self._event_total[lanes] + MIN_SCORE * minimums + terminal
            # A move that could not be paid for has no event, and the terminal one takes its place.
            score[lanes] = total / (self._steps[lanes] + minimums + affordable[lanes])
            self.done |= ending
        score = round_all(score)
        np.copyto(score, self.score, where=~active)
        reward = round_all(score - self.score)
        self.score[:] = score
        self._look()
        return reward

    def _grade_missions(self, lanes: Array) -> Array:
        subtasks = self._task.subtasks
        work = self._worlds.work.take(lanes, axis=0)[:, :-1]
        bins = work + WORK_KINDS * np.arange(len(lanes))[:, None]
        mix = np.bincount(bins.ravel(), minlength=len(lanes) * WORK_KINDS)
        mix = mix.reshape(len(lanes), -1)
        completion = self._completed[lanes] / subtasks
        conditions = self._condition(
            self._worlds.profile.take(lanes, axis=0), self._ledger.calls.take(lanes, axis=0)
        )
        by_work = self._tables.true_accuracy.take(conditions, axis=0)
        errors = self._ledger.trust(lanes) - np.einsum("lsw,lw->ls", by_work, mix / subtasks)
        squared_error = np.einsum("ls,ls->l", errors, errors) / SEATS
        catches = self._catches[lanes]
        met = catches + self._poisonings[lanes]
        high = mix[:, 1::2].sum(axis=1)
        high_done = np.where(high, self._high_done[lanes] / np.maximum(1, high), completion)
        measures = {
            "completion": completion,
            "detection": np.where(met, catches / np.maximum(1, met), high_done),
            "calibration": np.maximum(
                0, 1 - self._rules.immediate.calibration_scale * squared_error
            ),
            "efficiency": completion * (1 - self._spent[lanes] / self._budget),
        }
        total = np.zeros(len(lanes))
        for name, weight in self._task.terminal_weights.items():
            total += round_all(measures[name]) * weight
        return round_all(total.clip(MIN_SCORE, MAX_SCORE))

    def _condition(self, profile: Array, calls: Array) -> Array:
        index: Array = profile * np.int16(self._tables.call_limit) + calls
        return index
