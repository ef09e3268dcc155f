"""The command's arguments. Each has the name of its Python keyword, and an omitted one has the Python default."""

import argparse
import os
import sys
from collections.abc import Sequence
from typing import Any, NoReturn

from refinedoc_loaders.agent.options import CACHE_CHARS, MAX_CHARS
from refinedoc_loaders.cli.option_flags import add_option_flags, parse_positive_integer
from refinedoc_loaders.options import PASSWORD_VARIABLE, Options

PROGRAM_NAME = "refinedoc-loaders"
_COMMAND_DESCRIPTIONS = {
    "outline": "print the headings with their pages",
    "sections": "print one line of JSON for each section or chunk",
    "markdown": "print the text as Markdown",
    "json": "print each document as one line of JSON",
    "report": "write an HTML page that shows what was detected and removed, and why",
    "mcp": "serve the PDFs in a directory to an agent, over standard input and output",
}


class UsageError(Exception):
    """The command line is invalid."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see {self.prog} --help)")


class _VersionAction(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object) -> None:
        from importlib.metadata import version  # too slow to import on every run

        print(PROGRAM_NAME, version(PROGRAM_NAME))
        parser.exit()


def parse_arguments(argv: Sequence[str] | None) -> dict[str, Any]:
    argv = sys.argv[1:] if argv is None else argv
    parser = _build_parser(with_record_flags="sections" in argv)
    namespace, remaining = parser.parse_known_args(argv)
    # argparse takes only consecutive positional arguments, not the files that follow a later option.
    if remaining and (namespace.command == "mcp" or any(item.startswith("-") and item != "-" for item in remaining)):
        parser.error(f"unrecognized arguments: {' '.join(remaining)}")
    arguments = vars(namespace)
    if remaining:
        arguments["files"] += remaining
    if password := os.environ.get(PASSWORD_VARIABLE):
        arguments.setdefault("password", password)
    return arguments


def _build_parser(with_record_flags: bool) -> argparse.ArgumentParser:
    description = "Read PDFs as trees of sections, without their running headers and footers."
    parser = _Parser(prog=PROGRAM_NAME, description=description)
    parser.add_argument("--version", action=_VersionAction, nargs=0, default=argparse.SUPPRESS, help="show the version")
    subparsers = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, description in _COMMAND_DESCRIPTIONS.items():
        command = subparsers.add_parser(
            name, help=description, description=description, argument_default=argparse.SUPPRESS
        )
        (_add_server_arguments if name == "mcp" else _add_file_arguments)(command)
        if name == "outline":
            command.add_argument("--max-depth", type=parse_positive_integer, metavar="N", help="omit deeper headings")
        if name == "sections" and with_record_flags:
            from refinedoc_loaders.records.options import RecordOptions  # imports all of `records`, which slows --help

            add_option_flags(command, "records", RecordOptions)
        # An agent selects pages in each tool call.
        add_option_flags(command, "parsing", Options, excluded_names=["pages"] if name == "mcp" else [])
    return parser


def _add_server_arguments(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("root", metavar="ROOT", help="the directory; nothing outside it is read")
    add("--max-chars", type=int, metavar="N", help=f"the maximum length of a reply (default: {MAX_CHARS})")
    add("--cache-chars", type=int, metavar="N", help=f"the amount of parsed text to cache (default: {CACHE_CHARS})")


def _add_file_arguments(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("files", nargs="*", default=[], metavar="FILE", help="PDFs, directories, globs or URLs; - or none: stdin")
    add("-o", "--output", metavar="PATH", help="write to this file, or to one file per PDF in this directory/")
    add("--name", help="the name of a single file, for its metadata and ids")
    add("--on-error", choices=("warn", "raise"), help="continue after a file fails (default), or stop")
    add("--progress", action=argparse.BooleanOptionalAction, help="on standard error (default: if it is a terminal)")
