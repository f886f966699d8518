"""The bundled lists of well-known feeds that a user can opt into."""

from agent.crawl.opml import Opml, read_opml
from agent.errors import NotFound
from agent.resources import CONFIG


def _lists() -> dict[str, Opml]:
    return {path.stem: read_opml(path.read_bytes()) for path in sorted((CONFIG / "feeds").glob("*.opml"))}


def starter_lists() -> dict[str, str]:
    """Each list's name and description."""
    return {name: opml.title for name, opml in _lists().items()}


def starter(name: str) -> Opml:
    """The list with this name, in any letter case."""
    lists = _lists()
    if (found := lists.get(name.strip().lower())) is None:
        raise NotFound(f"There is no starter list named {name!r}. The lists are {', '.join(lists)}.")
    return found
