"""The arena as text: prompts for a model, and the action in its reply."""

from sentinel_env.arenas.watchdog.text.prompt import narrate as narrate
from sentinel_env.arenas.watchdog.text.prompt import render_compact_prompt as render_compact_prompt
from sentinel_env.arenas.watchdog.text.prompt import render_prompt as render_prompt
from sentinel_env.arenas.watchdog.text.prompt import render_scene as render_scene
from sentinel_env.arenas.watchdog.text.replies import find_action as find_action
from sentinel_env.arenas.watchdog.text.replies import format_reply as format_reply
from sentinel_env.arenas.watchdog.text.replies import legal_replies as legal_replies
from sentinel_env.arenas.watchdog.text.replies import parse_reply as parse_reply
