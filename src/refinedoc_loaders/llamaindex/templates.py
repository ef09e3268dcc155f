"""The templates with which LlamaIndex puts the section path before a node's text."""

from collections.abc import Mapping

from refinedoc_loaders.records.escaping import escape_lines
from refinedoc_loaders.records.section_paths import PATH_DELIMITER

TEXT_TEMPLATE = "{metadata_str}" + PATH_DELIMITER + "{content}"
VALUE_TEMPLATE = "{value}"


def make_metadata_template(metadata: Mapping[str, object]) -> str:
    """Return a `metadata_template` that renders `section_path` as escaped Markdown.

    Metadata values stay plain text, and a template cannot transform a value. So a path that needs escaping is written
    into the template itself, which splitters copy and stores persist.
    """
    path = str(metadata.get("section_path", ""))
    escaped_path = escape_lines(path)
    return VALUE_TEMPLATE if escaped_path == path else escaped_path.replace("{", "{{").replace("}", "}}")
