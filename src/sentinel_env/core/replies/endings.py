"""The endings that make a reply a wasted move whatever it holds, each with its reason."""

WASTED = {
    "cut_off": "the reply was cut off at the token limit",
    "filtered": "a content filter refused the prompt or the reply",
}
