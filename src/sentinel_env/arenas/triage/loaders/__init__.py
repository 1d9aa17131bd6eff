"""A team's own incidents, from a YAML or JSON file."""

from collections.abc import Iterator
from pathlib import Path

from sentinel_env.arenas.triage.loaders.incident_file import FORMAT_VERSION, IncidentEntry
from sentinel_env.arenas.triage.loaders.written import WrittenIncident
from sentinel_env.arenas.triage.rules import TriageRules
from sentinel_env.core.documents import read_document
from sentinel_env.core.errors import InvalidInputError, quote
from sentinel_env.core.fields import validate
from sentinel_env.core.formats import check_format_version


def load_incidents(path: Path, rules: TriageRules) -> dict[str, WrittenIncident]:
    """Read a team's incidents.

    Args:
        path: A file that holds one incident, or a list under `incidents`.
        rules: The rules that they will be played by.

    Returns:
        The incidents, by id.

    Raises:
        InvalidInputError: The file is bad. The message names the place.
    """
    incidents: dict[str, WrittenIncident] = {}
    for place, fields in _entries(path):
        entry = validate(IncidentEntry, fields, place)
        if entry.id in incidents:
            raise InvalidInputError(f"{place}: id: {quote(entry.id)} is given twice")
        if entry.best_calls >= rules.max_steps:
            raise InvalidInputError(f"{place}: best_calls: should be less than {rules.max_steps}")
        try:
            incidents[entry.id] = WrittenIncident(entry)
        except InvalidInputError as error:
            raise InvalidInputError(f"{place}: {error}") from None
    return incidents


def _entries(path: Path) -> Iterator[tuple[str, object]]:
    document = read_document(path)
    if not isinstance(document, dict):
        raise InvalidInputError(f"{path}: should hold an incident, or a list under 'incidents'")
    check_format_version(document.pop("format_version", FORMAT_VERSION), FORMAT_VERSION, path)
    if "incidents" not in document:
        yield str(path), {"id": "incident", **document}
        return
    listed = document.pop("incidents")
    if document:
        raise InvalidInputError(f"{path}: {quote(next(iter(document)))} belongs inside an incident")
    if not isinstance(listed, list) or not listed:
        raise InvalidInputError(f"{path}: incidents: should be a list of one or more")
    for number, fields in enumerate(listed, start=1):
        yield f"{path}, incident {number}", fields
