"""YAML files as data that remembers its lines, so that mistakes can name their place."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.resources.abc import Traversable
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from nlp_pheno.errors import UserError
from nlp_pheno.vocabulary.sheets import decoded

LARGEST_FILE = 2_000_000
MOST_VALUES = 200_000

Location = Sequence[str | int]


@dataclass(frozen=True, order=True)
class Place:
    """The file and line of a YAML value, and a scalar's text as written."""

    file: str
    line: int
    written: str = ""
    is_quoted: bool = False


@dataclass(frozen=True, order=True)
class Mistake:
    """A message about one place in a YAML file."""

    place: Place
    message: str

    def __str__(self) -> str:
        line = f", line {self.place.line}" if self.place.line else ""
        return f"{self.place.file}{line}: {self.message}"


@dataclass
class Sourced:
    """A value and where it was written. The items of lists and dicts are Sourced too."""

    value: Any
    place: Place

    def plain(self, as_written: bool = False) -> Any:
        """The value without its places. With `as_written` every scalar is text, so that 01 keeps its zero."""
        if isinstance(self.value, dict):
            return {key: item.plain(as_written) for key, item in self.value.items()}
        if isinstance(self.value, list):
            return [item.plain(as_written) for item in self.value]
        return self.place.written if as_written else self.value

    def find(self, location: Location) -> Place:
        """The place of the deepest part of `location` that was written."""
        found = self
        for step in location:
            in_list = isinstance(found.value, list) and isinstance(step, int) and step < len(found.value)
            if in_list or (isinstance(found.value, dict) and step in found.value):
                found = found.value[step]
        return found.place

    def at(self, *path: str) -> Iterator["Sourced"]:
        """The values at a path of keys, through lists. `*` is any key."""
        if isinstance(self.value, list):
            for item in self.value:
                yield from item.at(*path)
        elif not path:
            yield self
        elif isinstance(self.value, dict):
            for key, item in self.value.items():
                if path[0] in ("*", key):
                    yield from item.at(*path[1:])

    def texts(self, *path: str) -> list[str]:
        """The texts at a path of keys. Anything malformed is left for validation to report."""
        return [item.value for item in self.at(*path) if isinstance(item.value, str)]

    def mapping(self, *path: str) -> dict[str, "Sourced"]:
        """The mapping at a path of keys, or an empty one."""
        return next((item.value for item in self.at(*path) if isinstance(item.value, dict)), {})

    def extended_by(self, other: "Sourced") -> "Sourced":
        """This value with another laid over it: dicts merge, lists grow, and other values are replaced."""
        if isinstance(self.value, dict) and isinstance(other.value, dict):
            merged = dict(self.value)
            for key, item in other.value.items():
                merged[key] = merged[key].extended_by(item) if key in merged and key not in _REPLACED else item
            return Sourced(merged, other.place)
        if isinstance(self.value, list) and not isinstance(other.value, dict):
            return Sourced(self.value + (other.value if isinstance(other.value, list) else [other]), other.place)
        return other

    def fill_in(self, words: dict[str, list[str]]) -> None:
        """Replace each <name> with a choice of that list's wordings."""
        if isinstance(self.value, str):
            self.value = _NAMED_LIST.sub(lambda use: _choice(words[use[1]]) if use[1] in words else use[0], self.value)
        elif isinstance(self.value, dict | list):
            for item in self.value.values() if isinstance(self.value, dict) else self.value:
                item.fill_in(words)


def _choice(wordings: list[str]) -> str:
    # A lone wording is doubled, as brackets with no bar in them are taken for a mistake.
    return f"({'|'.join(wordings if len(wordings) > 1 else wordings * 2)})"


_NAMED_LIST = re.compile(r"(?<!\(\?P)<(\w+)>")
# Adding to these lists would change their meaning, not widen it.
_REPLACED = {"plausible", "rule", "concept", "source", "system", "section", "window", "exclude", "cases", "controls"}
_REPLACED |= {"category"}


def read_yaml(file: Traversable, name: str, mistakes: list[Mistake], is_bundled: bool = False) -> Sourced:
    """Parse a YAML mapping, keeping each value's line. Repeated keys are added to `mistakes`."""
    with file.open("rb") as stream:
        content = stream.read(LARGEST_FILE + 1)
    if len(content) > LARGEST_FILE:
        raise UserError(f"{name} is over {LARGEST_FILE:,} bytes, too large to be the right file. Check the path.")
    # The C parser is seven times as fast, but a file that nests too deep would crash it.
    yaml = YAML(typ="safe", pure=not is_bundled)
    try:
        # Text pasted from a web page has non-breaking spaces, which YAML does not take for spaces.
        root = yaml.compose(decoded(content).replace("\xa0", " "))
    except MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        fix = "Check the indents and brackets, use spaces for tabs, and quote text that holds : # * ? or a comma."
        raise UserError(f"{name}, line {line}: this is not valid YAML ({error.problem}). {fix}") from None
    except (YAMLError, RecursionError):
        raise UserError(f"{name} is not a YAML text file. Save it as plain text in UTF-8.") from None
    if not isinstance(root, MappingNode):
        raise UserError(f"{name}, line 1: expected lines of the form `key: value`. Check that it is the right file.")
    values = 0

    def convert(node: Node, line: int, depth: int) -> Sourced:
        nonlocal values
        values += 1
        if values > MOST_VALUES or depth > 20:
            raise UserError(f"{name}, line {line}: too deep or too large. Remove any alias that refers to itself.")
        if isinstance(node, ScalarNode):
            is_typed = str(node.tag).rpartition(":")[2] in ("int", "float", "bool", "null")
            value = yaml.constructor.construct_object(node) if is_typed else node.value
            return Sourced(value, Place(name, line, node.value, node.style in ("'", '"')))
        if isinstance(node, SequenceNode):
            listed = [convert(item, item.start_mark.line + 1, depth + 1) for item in node.value]
            return Sourced(listed, Place(name, line))
        items: dict[str, Sourced] = {}
        for key_node, value_node in node.value:
            key, key_line = str(key_node.value), key_node.start_mark.line + 1
            if key in items:
                first = items[key].place.line
                mistakes.append(Mistake(Place(name, key_line), f"`{key}` is also on line {first}; join the two"))
            items[key] = convert(value_node, key_line, depth + 1)
        return Sourced(items, Place(name, line))

    return convert(root, 1, 0)
