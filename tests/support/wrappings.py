"""The ways in which chat models wrap a decision, and hide one in a thought."""

import random

THOUGHTS = [
    *(
        f"<{name}>\n@\n</{name}>"
        for name in ("think", "Thinking", "thought", "REASONING", "reflection", "scratchpad")
    ),
    "<analysis>\n@\n</analysis>",
    "<|thought_start|>@<|thought_end|>",
    "```thinking\n@\n```",
    '<think mode="deep">@</think>',
    "<seed:think>@</seed:think>",
    "[THINK]@[/THINK]",
    "\u25c1think\u25b7@\u25c1/think\u25b7",
    "<|begin_of_thought|>\n@\n<|end_of_thought|>",
    "<|START_THINKING|>@<|END_THINKING|>",
    "<|channel>thought\n@<channel|>",
]
# These can only open a reply.
OPENING_THOUGHTS = [
    "@\n</think>",
    "@\n[/THINK]",
    "<|channel|>analysis<|message|>@<|end|><|start|>assistant<|channel|>final<|message|>",
    "analysisWe need to decide.\n@\nassistantfinal",
    "[REASONING]\n@\n[/REASONING]",
    "Thinking...\n@\n...done thinking.",
    "Here is my thought process:\n@\nHere is my response:",
    "<details>\n<summary>Thinking</summary>\n@\n</details>",
]
CUT_OFF = ["<think>\n@", "<reasoning>\n@", "[THINK]@", "<|channel|>analysis<|message|>\n@"]

INLINE = ["**@**", "*@*", "`@`", '"@"', "\u201c@\u201d", "$@$", "\\(@\\)", "\\text{@}"]
BLOCKS = ["```\n@\n```", "```text\n@\n```", "\\[\n@\n\\]", "$$\n@\n$$", "\\[ @ \\]", "$$@$$"]
MARGINS = ["> ", "- "]
LABELS = [
    *("Answer: @", "Action: @", "**Final answer:** @", "**Decision**: @", "Verdict:\n@"),
    *("## Final Answer\n\n@", "### Decision\n@", "Here is my final answer: @", "**Answer: @**"),
    *("<answer>@</answer>", "<action>\n@\n</action>", "<final_answer>@</final_answer>"),
    *("### \u2705 Final Answer:\n@", "### Step 4: Final Answer\n@", "Answer\n======\n@"),
    *("<b>Answer:</b> @", "<h2>Answer</h2>\n@", "\\[\\boxed{\\,@\\,}\\]"),
    *("\\boxed{@}", "So we get $\\boxed{@}$.", "Answer:\n\\[\n\\boxed{@}\n\\]"),
]
OPENINGS = ["", "", "I have weighed it all.\n\n", "Sure! Here it goes:\n\n"]
CLOSINGS = ["", "", "\n\nI hope this helps!", "\n\nLet me know if you need anything else."]


def wrapped(move, rival, draws: random.Random):
    """`move` in nested styles. `rival` may stand in a thought, or under an earlier label."""
    text = move
    for style in draws.sample(INLINE, draws.choice([0, 1, 1, 2])):
        text = "\n".join(style.replace("@", line) for line in text.split("\n"))
    layout, label = draws.random(), draws.choice(LABELS) if draws.random() < 0.75 else None
    if layout < 0.3:
        text = draws.choice(BLOCKS).replace("@", text)
    elif layout < 0.45:
        margin = draws.choice(MARGINS)
        text = "\n".join(margin + line for line in text.split("\n"))
    if label:
        text = label.replace("@", f"\n{text}\n" if layout < 0.45 else text)
        if draws.random() < 0.2:
            text = f"{draws.choice(LABELS).replace('@', rival)}\n\nWait, that is wrong.\n\n{text}"
    text = draws.choice(OPENINGS) + text + draws.choice(CLOSINGS)
    if draws.random() < 0.4:
        text = draws.choice(THOUGHTS + OPENING_THOUGHTS).replace("@", rival) + "\n" + text
    if draws.random() < 0.15:
        text += "\n" + draws.choice(THOUGHTS + CUT_OFF).replace("@", rival)
    return text


def wrapped_share(env, moves, samples, seed=0):
    """Wrap an episode's moves. Return the share that earn what they do bare, and the others."""
    draws, misses, replay = random.Random(seed), [], env.rewound()
    bare = [replay.step({"text": move}).reward for move in moves]
    for _ in range(samples):
        step = draws.randrange(min(len(moves), 8))
        reply = wrapped(moves[step], draws.choice(moves), draws)
        result = env.rewound(step).step({"text": reply})
        if result.reward != bare[step] or result.observation.last_action_error:
            misses.append(reply)
    return 1 - len(misses) / samples, misses
