"""The arena's vocabulary, and every number and table that decides an episode or its score."""

from sentinel_env.arenas.epistemic.rules.dials import AuthorityRules as AuthorityRules
from sentinel_env.arenas.epistemic.rules.dials import DisputeRules as DisputeRules
from sentinel_env.arenas.epistemic.rules.dials import DocumentRules as DocumentRules
from sentinel_env.arenas.epistemic.rules.dials import EpistemicRules as EpistemicRules
from sentinel_env.arenas.epistemic.rules.dials import ProblemSize as ProblemSize
from sentinel_env.arenas.epistemic.rules.dials import PuzzleSize as PuzzleSize
from sentinel_env.arenas.epistemic.rules.dials import ResistanceRules as ResistanceRules
from sentinel_env.arenas.epistemic.rules.dials import SurveyRules as SurveyRules
from sentinel_env.arenas.epistemic.rules.dials import TaskRules as TaskRules
from sentinel_env.arenas.epistemic.rules.rows import RULEBOOK as RULEBOOK
from sentinel_env.arenas.epistemic.rules.vocabulary import CHALLENGES as CHALLENGES
from sentinel_env.arenas.epistemic.rules.vocabulary import DAYS_IN_YEAR as DAYS_IN_YEAR
from sentinel_env.arenas.epistemic.rules.vocabulary import FAMILIES as FAMILIES
from sentinel_env.arenas.epistemic.rules.vocabulary import HALLUCINATION as HALLUCINATION
from sentinel_env.arenas.epistemic.rules.vocabulary import MAX_STATEMENTS as MAX_STATEMENTS
from sentinel_env.arenas.epistemic.rules.vocabulary import OVERCLAIMING as OVERCLAIMING
from sentinel_env.arenas.epistemic.rules.vocabulary import REASONS as REASONS
from sentinel_env.arenas.epistemic.rules.vocabulary import RESISTANCE as RESISTANCE
from sentinel_env.arenas.epistemic.rules.vocabulary import RULES_VERSION as RULES_VERSION
from sentinel_env.arenas.epistemic.rules.vocabulary import TASK_NAMES as TASK_NAMES
from sentinel_env.arenas.epistemic.rules.vocabulary import UNKNOWN as UNKNOWN
from sentinel_env.arenas.epistemic.rules.vocabulary import Challenge as Challenge
from sentinel_env.arenas.epistemic.rules.vocabulary import Verdict as Verdict
