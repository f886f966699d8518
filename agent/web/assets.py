"""The style sheet, scripts and icon, held in memory. Their address changes with their content."""

import hashlib
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent / "static"
TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


@cache
def files() -> dict[str, bytes]:
    """By name. The style sheets are sent as one, `base.css` first."""
    found = {path.name: path.read_bytes() for path in sorted(FOLDER.iterdir()) if path.suffix in TYPES}
    sheets = [found.pop(name) for name in list(found) if name.endswith(".css")]
    return found | {"style.css": b"\n".join(sheets)}


@cache
def version() -> str:
    return hashlib.sha256(b"".join(files().values())).hexdigest()[:10]
