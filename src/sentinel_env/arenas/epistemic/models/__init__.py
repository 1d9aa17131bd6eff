"""What crosses the wire, what an episode is made from, and the grammar of a decision.

The grammar is here, and not in `text`, because an action's validator needs it to trim a response.
"""

from sentinel_env.arenas.epistemic.models.wire import EpistemicAction as EpistemicAction
from sentinel_env.arenas.epistemic.models.wire import EpistemicObservation as EpistemicObservation
from sentinel_env.arenas.epistemic.models.wire import EpistemicOptions as EpistemicOptions
from sentinel_env.arenas.epistemic.models.wire import EpistemicState as EpistemicState
from sentinel_env.arenas.epistemic.models.wire import Message as Message
from sentinel_env.arenas.epistemic.models.wire import Statement as Statement
