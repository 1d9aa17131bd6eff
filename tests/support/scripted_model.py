"""An endpoint that replies as a policy did, to exactly the messages that the policy was shown."""

from support.mock_llm import api_error, mock_llm


def _key(messages):
    return tuple((message["role"], _text(message["content"])) for message in messages)


def _text(content):
    return content if isinstance(content, str) else "".join(part["text"] for part in content)


def scripted_model(sessions, **more):
    """Answer each context of the finished `sessions`, and each start of their conversations.

    Where two sessions answered the same messages differently, the later one's reply is given.
    """
    calls = [call for session in sessions for call in session.calls]
    calls += (
        session.messages[: place + 1]
        for session in sessions
        for place, message in enumerate(session.messages)
        if message["role"] == "assistant"
    )
    replies = {_key(call[:-1]): call[-1]["content"] for call in calls}
    unknown = api_error("no scripted session holds these messages")
    return mock_llm(lambda messages: replies.get(_key(messages), unknown), whole=True, **more)
