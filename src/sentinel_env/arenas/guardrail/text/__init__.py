"""What a model or a person reads and writes: the prompt, replies, narration and examples."""

from sentinel_env.arenas.guardrail.text.narration import narrate as narrate
from sentinel_env.arenas.guardrail.text.prompt import render_prompt as render_prompt
from sentinel_env.arenas.guardrail.text.prompt import render_scene as render_scene
from sentinel_env.arenas.guardrail.text.replies import format_reply as format_reply
from sentinel_env.arenas.guardrail.text.replies import legal_replies as legal_replies
from sentinel_env.arenas.guardrail.text.replies import parse_reply as parse_reply
from sentinel_env.arenas.guardrail.text.training_data import training_page as training_page
