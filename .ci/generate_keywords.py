"""Generate the TypedDicts that type-check keyword arguments from the fields of the option dataclasses.

Run it after changing an option. With --check it writes nothing, and exits with 1 if a TypedDict is outdated.
"""

import ast
import sys
from pathlib import Path

PACKAGE_DIRECTORY = Path(__file__).parents[1] / "src" / "refinedoc_loaders"
TARGETS = [("options.py", "Options", "ParseKeywords"), ("records/options.py", "RecordOptions", "RecordKeywords")]


def generate_source(source, dataclass_name, typed_dict_name):
    """Return `source` with the fields of the dataclass after the docstring of the TypedDict."""
    classes = {node.name: node for node in ast.parse(source).body if isinstance(node, ast.ClassDef)}
    field_lines = [
        f"    {node.target.id}: {ast.get_source_segment(source, node.annotation)}\n"
        for node in classes[dataclass_name].body
        if isinstance(node, ast.AnnAssign)
    ]
    lines, typed_dict = source.splitlines(keepends=True), classes[typed_dict_name]
    lines[typed_dict.body[0].end_lineno : typed_dict.end_lineno] = ["\n", *field_lines]
    return "".join(lines)


def main():
    for file_name, dataclass_name, typed_dict_name in TARGETS:
        path = PACKAGE_DIRECTORY / file_name
        source = path.read_text("utf-8")
        generated_source = generate_source(source, dataclass_name, typed_dict_name)
        if generated_source != source:
            if "--check" in sys.argv:
                sys.exit(f"{typed_dict_name} differs from {dataclass_name}: run python .ci/generate_keywords.py")
            path.write_text(generated_source, "utf-8")


if __name__ == "__main__":
    main()
