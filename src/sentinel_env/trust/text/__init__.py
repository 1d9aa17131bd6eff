"""The trust game in words: prompts, replies, narration and what the page shows."""
