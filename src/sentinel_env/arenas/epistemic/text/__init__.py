"""What a language model reads and writes, and what `play` prints."""

from sentinel_env.arenas.epistemic.text.narration import narrate as narrate
from sentinel_env.arenas.epistemic.text.prompt import render_prompt as render_prompt
from sentinel_env.arenas.epistemic.text.prompt import render_scene as render_scene
from sentinel_env.arenas.epistemic.text.replies import find_action as find_action
from sentinel_env.arenas.epistemic.text.replies import format_reply as format_reply
from sentinel_env.arenas.epistemic.text.replies import parse_reply as parse_reply
