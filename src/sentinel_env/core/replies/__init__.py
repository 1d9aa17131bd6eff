"""Finding the one decision in a model's reply, for every environment.

Thoughts go first, then the last label is found, and what it covers is handed to the environment's
grammar: as written, and failing that without its wrappers. Every stage makes a bounded number of
passes, so reading is linear in the reply's length.
"""

from sentinel_env.core.replies.decision import labelled_action as labelled_action
from sentinel_env.core.replies.hedges import HedgeError as HedgeError
from sentinel_env.core.replies.hedges import only_one as only_one
from sentinel_env.core.replies.objects import json_actions as json_actions
from sentinel_env.core.replies.objects import json_objects as json_objects
from sentinel_env.core.replies.reading import read_action as read_action
from sentinel_env.core.replies.thoughts import read_spoken as read_spoken
from sentinel_env.core.replies.thoughts import strip_thinking as strip_thinking
from sentinel_env.core.replies.wrappers import unwrap as unwrap
