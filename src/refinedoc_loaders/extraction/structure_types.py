"""The standard structure types of a tagged PDF, and the heading tags that they give (ISO 32000, 14.7.3 and 14.8.4)."""

from collections.abc import Mapping
from typing import NamedTuple

HEADING_TYPES = frozenset({"Title", "H", "H1", "H2", "H3", "H4", "H5", "H6"})
_SECTION_TYPES = frozenset({"Part", "Art", "Sect"})
STANDARD_TYPES = frozenset(
    (  # noqa: SIM905
        "Document DocumentFragment Div Aside BlockQuote Caption TOC TOCI Index NonStruct Private P L LI Lbl LBody "
        "Table TR TH TD THead TBody TFoot Span Quote Note FENote Reference BibEntry Code Link Annot Em Strong Sub "
        "Ruby RB RT RP Warichu WT WP Figure Formula Form Artifact"
    ).split()
).union(HEADING_TYPES, _SECTION_TYPES)
_MAX_HEADING_LEVEL = 6


class StructureContext(NamedTuple):
    """What a structure element inherits from its ancestors. The default is the context of the tree's root."""

    heading_tag: str = ""
    section_depth: int = 0

    def enter_element(self, structure_type: str) -> "StructureContext":
        """Return the context inside a child of the standard type `structure_type`."""
        if structure_type in _SECTION_TYPES:
            return StructureContext(self.heading_tag, self.section_depth + 1)
        if structure_type == "H":
            return StructureContext(f"H{min(self.section_depth or 1, _MAX_HEADING_LEVEL)}", self.section_depth)
        return StructureContext(structure_type, self.section_depth) if structure_type in HEADING_TYPES else self


def resolve_role(structure_type: str, role_map: Mapping[str, str]) -> str:
    """Follow `role_map` from `structure_type` until a standard type, an unmapped type or a cycle."""
    visited_types = set()
    while structure_type not in STANDARD_TYPES and structure_type in role_map and structure_type not in visited_types:
        visited_types.add(structure_type)
        structure_type = role_map[structure_type]
    return structure_type
