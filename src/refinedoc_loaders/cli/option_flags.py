"""Derive command-line flags from the fields of an option dataclass."""

import argparse
from collections.abc import Collection, Iterator
from dataclasses import Field, fields
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin

from refinedoc_loaders.limits import Limits
from refinedoc_loaders.options import Flag, Patterns


def add_option_flags(
    parser: argparse.ArgumentParser, title: str, options_class: type, excluded_names: Collection[str] = ()
) -> None:
    """Add a group with a flag for each field of `options_class` that `declare_option` made."""
    group = parser.add_argument_group(title)
    for field in fields(options_class):
        if (flag := field.metadata.get("flag")) and field.name not in excluded_names:
            group.add_argument(f"--{field.name.replace('_', '-')}", **_derive_argument_keywords(field, flag))


def parse_positive_integer(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"must be a positive integer, not {text!r}")
    return int(text)


def _derive_argument_keywords(field: Field[Any], flag: Flag) -> dict[str, Any]:
    """Return the keywords of `add_argument` for the type of `field`."""
    if field.type is bool:
        if field.default:
            return {"action": argparse.BooleanOptionalAction, "help": f"{flag.help} (default: yes)"}
        return {"action": "store_true", "help": flag.help}
    if field.type == Patterns:
        return {"action": "append", "metavar": "REGEX", "help": f"{flag.help}; repeatable"}
    if field.type is Limits:
        return {"type": _parse_limits, "metavar": "NAME=N,...", "help": flag.help}
    if get_origin(field.type) is Collection:
        item_choices = ", ".join(_iter_literal_values(get_args(field.type)))
        return {"type": _split_list, "metavar": "A,B", "help": f"{flag.help}: {item_choices}"}
    member_types = get_args(field.type) if get_origin(field.type) in (Union, UnionType) else (field.type,)
    choices = list(_iter_literal_values(member_types))
    keywords: dict[str, Any] = {"metavar": flag.metavar, "help": flag.help}
    if choices:
        keywords["help"] += f" (default: {field.default})"
    if str in member_types:
        return keywords
    if int in member_types:
        keywords["metavar"] = flag.metavar or "N"
        if choices:
            return keywords | {"type": lambda text: text if text in choices else parse_positive_integer(text)}
        return keywords | {"type": int}
    return keywords | ({"choices": choices} if choices else {"type": member_types[0]})


def _iter_literal_values(annotations: tuple[Any, ...]) -> Iterator[str]:
    return (value for annotation in annotations if get_origin(annotation) is Literal for value in get_args(annotation))


def _split_list(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _parse_limits(text: str) -> Limits:
    values = {name: value for name, _, value in (item.partition("=") for item in _split_list(text))}
    valid_names = [field.name for field in fields(Limits)]
    if unknown_names := [name for name in values if name not in valid_names]:
        raise argparse.ArgumentTypeError(f"unknown limit {unknown_names[0]!r}; the limits are {', '.join(valid_names)}")
    return Limits(**{name: parse_positive_integer(value) for name, value in values.items()})
