"""Typed results from the JSON that the library serialises its answers as."""

import dataclasses
import functools
import json
from collections.abc import Callable
from types import UnionType
from typing import Any, TypeVar, Union, get_args, get_origin, get_type_hints

_Result = TypeVar("_Result")


def decode(kind: type[_Result], text: str, **more: object) -> _Result:
    """A result from the text of its JSON, and from the attributes that JSON cannot hold."""
    value = json.loads(text)
    return build(kind, value | more if more else value)


def build(kind: type[_Result], value: Any) -> _Result:
    """Parsed JSON as a dataclass, a named tuple or a list of them, converted as their annotations say.

    A key with no attribute is left out, and a value that is already a Python object of its own stays as it is.
    """
    convert = _converter(kind)  # type: ignore[arg-type]
    result: _Result = convert(value) if convert else value
    return result


@functools.cache
def _converter(kind: Any) -> Callable[[Any], Any] | None:
    """What turns a JSON value into this type, or None if it is one already."""
    origin, arguments = get_origin(kind) or kind, get_args(kind)
    if origin in (Union, UnionType):
        first = _converter(arguments[0])
        return first and (lambda value: None if value is None else first(value))
    if origin is list:
        item = _converter(arguments[0])
        return item and (lambda values: [item(value) for value in values])
    if origin is tuple:
        # The JSON has a displacement by the names of its axes.
        return lambda values: tuple(values.values() if isinstance(values, dict) else values)
    if origin is dict:
        key, entry = arguments
        return lambda values: {key(name): build(entry, value) for name, value in values.items()}
    if dataclasses.is_dataclass(origin) or hasattr(origin, "_fields"):
        fields = {name: _converter(hint) for name, hint in get_type_hints(origin).items()}
        return functools.partial(_record, origin, fields)
    return None


def _record(kind: Any, fields: dict[str, Callable[[Any], Any] | None], values: Any) -> Any:
    if not isinstance(values, dict):
        return values
    given = {}
    for name, convert in fields.items():
        if name in values:
            given[name] = convert(values[name]) if convert else values[name]
    return kind(**given)
