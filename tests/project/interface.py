"""The Python signatures and command flags that programs depend on, as data.

Run with a release installed, this writes `released_interface.json`.
"""

import inspect
import json
import re
import subprocess
from pathlib import Path

import conwaykit as ck

RELEASED = Path(__file__).with_name("released_interface.json")
OPERATORS = "call getitem contains bool eq hash or and sub xor array str reduce copy deepcopy"


def parameters(function):
    """Each parameter as Python prints it, with `*` before those that are passed only by name."""
    signature = inspect.signature(function)
    bare = [one.replace(annotation=inspect.Parameter.empty) for one in signature.parameters.values()]
    return [f"*, {one}" if one.kind is one.KEYWORD_ONLY else str(one) for one in bare]


def members(owner):
    """The public attributes of a class, and the parameters of those that are called."""
    found = {name: None for base in owner.__mro__ for name in vars(base).get("__annotations__", ())}
    for name, value in inspect.getmembers(owner):
        if is_ours(value):
            # Python passes an operator its arguments by position, so their names are free to change.
            found[name] = None if name.startswith("__") else parameters(value)
        elif isinstance(value, property):
            found[name] = None
    kept = {"_repr_png_", *(f"__{name}__" for name in OPERATORS.split())}
    return {name: value for name, value in found.items() if name in kept or not name.startswith("_")}


def is_ours(value):
    return inspect.isroutine(value) and (getattr(value, "__module__", None) or "").startswith("conwaykit")


def python_interface():
    found = {}
    for name in ck.__all__:
        value = getattr(ck, name)
        is_plain_class = inspect.isclass(value) and issubclass(value, dict | Exception)
        found[name] = None if is_plain_class else parameters(value)
        if inspect.isclass(value):
            found |= {f"{name}.{member}": about for member, about in members(value).items()}
    return found


def command_interface(command, words=()):
    """The flags of each subcommand. One that takes a value ends in `=`."""
    text = subprocess.run([command, *words, "--help"], check=True, capture_output=True, text=True).stdout
    flags = []
    for short, long, value in re.findall(r"^ {2,6}(?:(-\w), )?(--[a-z-]+)( \[?<)?", text, re.MULTILINE):
        flags += [name + "=" * bool(value) for name in (short, long) if name]
    found = {" ".join(["conwaykit", *words]): flags}
    listed = text.partition("Commands:\n")[2].partition("\n\n")[0]
    for name in re.findall(r"^  ([a-z-]+) ", listed, re.MULTILINE):
        if name != "help":
            found |= command_interface(command, (*words, name))
    return found


def keeps_calls_working(old, new):
    """Whether every call that suited the old parameters means the same with the new ones."""

    def is_positional(parameter):
        return not parameter.startswith("*")

    def continues(before, now):
        return now == before or now.startswith(f"{before}=")

    positions = [one for one in new if is_positional(one)]
    for index, before in enumerate(old):
        places = positions[index : index + 1] if is_positional(before) else new
        if not any(continues(before.removeprefix("*, "), now.removeprefix("*, ")) for now in places):
            return False
    required = {one.removeprefix("*, ") for one in new if "=" not in one and not re.match(r"\*+\w", one)}
    return required <= {one.removeprefix("*, ") for one in old}


def python_breaks(released, today):
    def is_kept(name):
        if name not in today:
            return False
        if released[name] is None or today[name] is None:
            return released[name] is today[name]
        return keeps_calls_working(released[name], today[name])

    return [name for name in released if not is_kept(name)]


def command_breaks(released, today):
    return [f"{name} {flag}" for name, flags in released.items() for flag in flags if flag not in today.get(name, ())]


if __name__ == "__main__":
    sections = {"python": python_interface(), "commands": command_interface("conwaykit")}
    blocks = []
    for section, entries in sections.items():
        lines = ",\n".join(f"    {json.dumps(name)}: {json.dumps(value)}" for name, value in entries.items())
        blocks.append(f'  "{section}": {{\n{lines}\n  }}')
    RELEASED.write_text("{\n" + ",\n".join(blocks) + "\n}\n")
