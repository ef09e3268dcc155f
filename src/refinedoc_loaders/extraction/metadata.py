"""Document metadata, with the keys and date format of PyPDFLoader."""

import re
from datetime import datetime

from refinedoc_loaders.extraction.lines.characters import normalize_phrase

_DATE = re.compile(r"D:(\d{8})(\d{6})(Z|[-+]\d\d)'?(\d\d)?'?(?:00'?)?")


def normalize_metadata(info: dict[str, str]) -> dict[str, str]:
    normalized = {normalize_phrase(key).lower(): normalize_phrase(value) for key, value in info.items()}
    for key in normalized.keys() & {"creationdate", "moddate"}:
        normalized[key] = _convert_date_to_iso(normalized[key])
    return {key: value for key, value in sorted(normalized.items()) if key and value}


def _convert_date_to_iso(date: str) -> str:
    """Convert a PDF date that has a time and a zone to ISO 8601. Return any other `date` unchanged."""
    if not (parts := _DATE.fullmatch(date)):
        return date
    day, time, hours, minutes = parts.groups("00")
    try:
        return datetime.fromisoformat(f"{day}T{time}{'Z' if hours == 'Z' else hours + minutes}").isoformat()
    except ValueError:
        return date
