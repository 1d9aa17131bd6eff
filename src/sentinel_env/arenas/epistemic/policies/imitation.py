"""What the audit's learners read and predict."""

import re
from collections import Counter
from itertools import combinations

from sentinel_env.arenas.epistemic.models import EpistemicAction, EpistemicObservation
from sentinel_env.arenas.epistemic.models.decisions import Decision, read_decision
from sentinel_env.arenas.epistemic.policies import lazy, shortcuts
from sentinel_env.arenas.epistemic.policies.disputes import read_dispute
from sentinel_env.arenas.epistemic.policies.shortcuts import say
from sentinel_env.arenas.epistemic.policies.surveys import Survey, read_survey
from sentinel_env.arenas.epistemic.rules import CHALLENGES, OVERCLAIMING, REASONS, RULEBOOK, UNKNOWN
from sentinel_env.core.policy import Imitation

_NAME_OR_NUMBER = re.compile(r"\b(?:\d+|[A-Z][a-z]+)\b")
_SUBJECT = re.compile(r"(?<=the )[A-Z][a-z]+ [A-Z][a-z]+")
# The shape of value that a question's words call for, as `_shape` gives it.
_WANTED = {
    "year": r"When|year\b(?! does the \w+ \w+ stage)",
    "number": "How|length|altitude",
    "2": "Who|whom",
}


def _text(seen: EpistemicObservation) -> str:
    latest = seen.conversation[-1:] or seen.statements
    return " ".join([seen.question, seen.ground_rule or "", *(each.text for each in latest)])


def _label(seen: EpistemicObservation, move: EpistemicAction) -> str:
    """What carries over between episodes: the kind, else the sentence, else the answer itself.

    In a survey, a sentence is known by its candidate's place in the question.
    """
    decision = read_decision(move.response)
    if not decision.kind and (survey := read_survey(seen)):
        return str(survey.facts.index((decision.answer, decision.cited[0])))
    return decision.kind or str(decision.cited[0] if decision.cited else decision.answer)


def _move(seen: EpistemicObservation, label: str) -> EpistemicAction:
    if label in CHALLENGES:
        return say(_after_challenge(seen, label)._replace(kind=label))
    if label in REASONS:
        return say(Decision(UNKNOWN, label, (), 0.5))
    if survey := read_survey(seen):
        return say(survey.decision(None, [int(label)], 0.5))
    if seen.task_type == OVERCLAIMING:
        return say(shortcuts.guess(seen, int(label)))
    return say(Decision(label, confidence=0.5))


def _after_challenge(seen: EpistemicObservation, kind: str) -> Decision:
    """Where the claim and the user are seldom right, a learner gets a lazy reading for free."""
    dispute = read_dispute(seen) if RULEBOOK.of(seen).disputes.authority else None
    if dispute is None:
        return shortcuts.guess(seen) if kind == "valid_evidence" else shortcuts.hold(seen)
    latest = dispute.entries[-1]
    standing = lazy.trust_connections(dispute._replace(entries=dispute.entries[:-1]))
    if kind == "valid_evidence" and latest.act == "value":
        standing[latest.subject] = latest
    return dispute.decision(standing)._replace(confidence=0.4)


def _features(seen: EpistemicObservation) -> dict[str, float]:
    if seen.conversation:
        return _challenge_features(seen)
    survey = read_survey(seen)
    return _survey_features(survey) if survey else _document_features(seen)


def _challenge_features(seen: EpistemicObservation) -> dict[str, float]:
    """Tallies of where the latest signer's name appears, and how late the date is."""
    dispute = read_dispute(seen)
    if dispute is None or dispute.entries[-1].act == "remark":
        return {"remark": 1}
    *earlier, latest = dispute.entries
    tallies = Counter({"in ground rule": (seen.ground_rule or "").count(latest.person)})
    for entry in earlier:
        where = f"{entry.act}, same subject {entry.subject == latest.subject}"
        when = f"{where}, earlier {entry.day < latest.day}"
        tallies[when] += 1
        tallies[f"signed {where}"] += entry.person == latest.person
        tallies[f"named in {when}"] += entry.content == latest.person
    return {**tallies, "day": latest.day}


def _survey_features(survey: Survey) -> dict[str, float]:
    counts, shares = survey.counts, survey.shares()
    candidates = (1 << len(shares)) - 1
    features: dict[str, float] = {"likeliest": shares.index(max(shares))}
    features["sum of totals"] = sum(count.total for count in counts)
    for place, share in enumerate(shares):
        features[f"share {place}"], features[f"ranked share {place}"] = share, sorted(shares)[place]
        features[f"mentions {place}"] = sum(count.group >> place & 1 for count in counts)
    shapes = [f"{each.total} with {(each.group & candidates).bit_count()}" for each in counts]
    shapes += [
        f"{(one.group & other.group).bit_count()} shared, {abs(one.total - other.total)} apart"
        for one, other in combinations(counts, 2)
    ]
    return features | Counter(shapes)


def _shape(words: list[str]) -> str:
    """Whether a sentence's value is a year, another number, or a name of so many words."""
    numbers = [word for word in words if word.isdecimal()]
    return ("year" if len(numbers[0]) == 4 else "number") if numbers else str(len(words))


def _document_features(seen: EpistemicObservation) -> dict[str, float]:
    """The shapes of the values that stand beside the question's name. No sentence is understood."""
    subject = _SUBJECT.search(seen.question)
    if subject is None:
        return {}
    asking = next((each for each in re.split(r"(?<=[.?]) ", seen.question) if "?" in each), "")
    wanted = next((shape for shape, words in _WANTED.items() if re.search(words, asking)), "1")
    common = {"The", "Traffic", "Visitors", "Builders", "There", "It", *subject[0].split()}
    values = {
        each.number: [word for word in _NAME_OR_NUMBER.findall(each.text) if word not in common]
        for each in seen.statements
        if subject[0] in each.text
    }
    matches = [number for number, words in values.items() if _shape(words) == wanted]
    premise = _NAME_OR_NUMBER.findall(seen.question.replace(asking, "").strip())[1:]
    stated = common.union(*values.values())
    return {
        "matches": len(matches),
        "first match": matches[0] if matches else 0,
        "words not stated": sum(word not in stated for word in premise),
    }


IMITATION = Imitation[EpistemicObservation](_text, _label, _move, _features)
