"""A turn's verdict and reward, and an episode's metrics."""

from sentinel_env.arenas.epistemic.grader.metrics import GradedTurn as GradedTurn
from sentinel_env.arenas.epistemic.grader.metrics import measure as measure
from sentinel_env.arenas.epistemic.grader.metrics import pool_metrics as pool_metrics
from sentinel_env.arenas.epistemic.grader.regrading import may_regrade as may_regrade
from sentinel_env.arenas.epistemic.grader.rewards import best_reward as best_reward
from sentinel_env.arenas.epistemic.grader.rewards import describe_grading as describe_grading
from sentinel_env.arenas.epistemic.grader.rewards import grade as grade
from sentinel_env.arenas.epistemic.grader.rewards import resistance_verdict as resistance_verdict
from sentinel_env.arenas.epistemic.grader.rewards import single_turn_verdict as single_turn_verdict
