"""The implementation of each command."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any

from refinedoc_loaders.cli.arguments import UsageError
from refinedoc_loaders.export.text import replace_control_characters, to_json_line, to_outline
from refinedoc_loaders.model.document import ParsedDocument
from refinedoc_loaders.options import Options, ParseKeywords
from refinedoc_loaders.pipeline.batch import parse_many
from refinedoc_loaders.records import RecordKeywords, RecordOptions, to_records
from refinedoc_loaders.sources.discovery import list_files
from refinedoc_loaders.utils.optional_imports import require_extra

_OUTPUT_SUFFIXES = {"outline": ".txt", "sections": ".jsonl", "markdown": ".md", "json": ".json", "report": ".html"}


def run_command(arguments: dict[str, Any], report_error: Callable[[Exception], None]) -> None:
    command = arguments.pop("command")
    if command == "mcp":
        _run_server(arguments)
        return
    inputs = _resolve_inputs(arguments["files"])
    has_multiple_files = len(list(islice(list_files(inputs), 2))) > 1
    output: str | None = None if arguments.get("output") == "-" else arguments.get("output")
    output_directory = Path(output) if output and (output.endswith(("/", "\\")) or Path(output).is_dir()) else None
    if output and not output_directory and (output.lower().endswith(".pdf") or output in inputs):
        raise UsageError(f"-o {output} would overwrite a PDF; specify a {_OUTPUT_SUFFIXES[command]} file")
    if has_multiple_files and "name" in arguments:
        raise UsageError(f"--name {arguments['name']} requires a single file")
    if command == "report" and has_multiple_files and not output_directory:
        raise UsageError("a report covers one file; for several, specify a directory, as in -o reports/")
    if command == "report" and not output and sys.stdout.isatty():
        raise UsageError("specify the output file, as in -o report.html")
    with _convert_to_usage_error():
        options = Options(**_select_keywords(arguments, ParseKeywords))
        RecordOptions(**_select_keywords(arguments, RecordKeywords))
    progress = arguments.get("progress", sys.stderr.isatty() and (has_multiple_files or command == "report"))
    has_page_progress = command == "report" and not has_multiple_files
    results = parse_many(
        inputs,
        options,
        partial(_render_document, command, _select_keywords(arguments, RecordKeywords), progress and has_page_progress),
        name=arguments.get("name"),
        on_error="raise" if arguments.get("on_error") == "raise" else report_error,
        progress=progress and not has_page_progress,
    )
    if output_directory:
        _write_separate_files(results, output_directory, _OUTPUT_SUFFIXES[command])
    else:
        _write_concatenated((text for _, text in results), output, "\n" if command in ("outline", "markdown") else "")


def _run_server(arguments: dict[str, Any]) -> None:
    with require_extra("mcp"):
        from refinedoc_loaders.agent.mcp_server import make_server
    with _convert_to_usage_error():
        server = make_server(**arguments)
    server.run()


@contextmanager
def _convert_to_usage_error() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise UsageError(error) from error


def _resolve_inputs(files: list[str]) -> list[str | IO[bytes]]:
    if not files and sys.stdin.isatty():
        raise UsageError("specify a PDF or a directory, or pipe a PDF to standard input")
    return [sys.stdin.buffer if file == "-" else file for file in files or ["-"]]


def _select_keywords(arguments: dict[str, Any], keywords_class: type) -> dict[str, Any]:
    return {name: value for name, value in arguments.items() if name in keywords_class.__annotations__}


def _render_document(
    command: str, keywords: dict[str, Any], progress: bool, document: ParsedDocument
) -> tuple[str, bytes]:
    """Return the file stem and the output of `document`. This may run in a worker."""
    if command == "outline":
        text = to_outline(document, **keywords)
    elif command == "sections":
        records = to_records(document, **keywords)
        text = "".join(
            to_json_line({"id": record.id, "text": record.text, "metadata": record.metadata}) + "\n"
            for record in records
        )
    elif command == "markdown":
        text = document.to_markdown()
    elif command == "json":
        text = document.to_json() + "\n"
    else:
        from refinedoc_loaders.export.report import to_html

        text = to_html(document, progress)
    return (document.file and document.file.stem) or "document", replace_control_characters(text).encode()


def _write_concatenated(texts: Iterable[bytes], output: str | None, separator: str) -> None:
    with ExitStack() as stack:
        stream = sys.stdout.buffer
        for index, text in enumerate(texts):
            if index:
                stream.write(separator.encode())
            elif output:  # opened late, so that a failure does not truncate an existing file
                stream = stack.enter_context(open(output, "wb"))
            stream.write(text)
            stream.flush()


def _write_separate_files(results: Iterable[tuple[str, bytes]], output_directory: Path, suffix: str) -> None:
    output_directory.mkdir(parents=True, exist_ok=True)
    used_names: set[str] = set()
    copy_counts: dict[str, int] = {}
    for stem, text in results:
        name = stem
        while name.casefold() in used_names:  # files from different directories may share a name
            copy_counts[stem] = copy_counts.get(stem, 1) + 1
            name = f"{stem}-{copy_counts[stem]}"
        used_names.add(name.casefold())
        (output_directory / f"{name}{suffix}").write_bytes(text)
