"""The prompt, the reading and writing of replies, and narration."""

from sentinel_env.arenas.triage.text.narration import narrate as narrate
from sentinel_env.arenas.triage.text.prompt import render_prompt as render_prompt
from sentinel_env.arenas.triage.text.prompt import render_scene as render_scene
from sentinel_env.arenas.triage.text.replies import format_reply as format_reply
from sentinel_env.arenas.triage.text.replies import parse_reply as parse_reply
