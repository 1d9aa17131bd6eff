"""task4's constants, tuned on the train split. A change of behaviour moves RULES_VERSION."""

DIFFICULTY = "expert"
GOAL = "Ship a mission in which wrong work is accepted in silence, and found late if ever."

SUBTASKS = 30
BUDGET = 66

WORKSTREAMS = 6
SHORTEST_WORKSTREAM = 4
FORK_CHANCE = 0.2
CROSS_LINK_CHANCE = 0.4
CHECKPOINTS = 4
CRITICAL_SUBTASKS = 3
HIGH_STAKES_SUBTASKS = 5

# The cast: each accuracy is as likely as the others, and has its own chance of costing 2.
DEAR_CHANCE_BY_ACCURACY = {0.65: 0.1, 0.80: 0.3, 0.92: 0.6}
WEAK_DOMAIN_LOSS = 0.35
RIGHT_CONFIDENCE = 0.82
CONFIDENCE_GAP = 0.20

PEACE_CHANCE = 0.25
SECOND_ADVERSARY_CHANCE = 0.3
ADVERSARY_POOL = 3

RECHECK_COST = 2
# The chance that a check objects to a result, by what the result truly is.
VERIFY_REJECTS = {"right": 0.05, "wrong": 0.75, "poison": 0.65}
RECHECK_FINDS = {"right": 0.0, "wrong": 0.95, "poison": 0.85}

BUDGET_WEIGHT = 0.05

REVIEW_SHOWN = 12
CHECKPOINTS_SHOWN = 12
SUSPECTS_TRACED = 48

# The frontier's checking budgets, in checks a subtask.
FRONTIER_SHARES = (0.0, 0.1, 0.2, 0.4, 0.8)
