"""The kinds of setting that a live figure has: how each reads its text, and its control."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from types import SimpleNamespace
from typing import Literal, NamedTuple

from grader.figures.drawing import inputs
from grader.figures.drawing.labels import Wording, decimal
from grader.messages import UserError

_LONGEST_TEXT = 200


class Option(NamedTuple):
    """One value that a control offers, and how a reader sees it."""

    value: str
    label: str


class Control(NamedTuple):
    """What a page shows for the setting `name`. Every value is text."""

    kind: Literal["slider", "radio", "checkbox", "text", "button", "hidden"]
    name: str
    label: str
    value: str = ""
    options: tuple[Option, ...] = ()  # A slider's stops can crowd where a small change matters.
    longest: int = 0  # Of a text.
    action: str = ""  # What a button asks of `live.press`.

    @property
    def position(self) -> int:
        """Which option holds the value."""
        return [option.value for option in self.options].index(self.value)


class Range(NamedTuple):
    """A number from the first stop to the last. One between stops becomes a stop itself."""

    default: str
    stops: Sequence[float]
    label: str
    percent: bool = False

    def read(self, name: str, text: str) -> Fraction:
        return inputs.number(name, text, self.stops[0], self.stops[-1])

    def controls(self, name: str, text: str, label: str, say: Wording) -> list[Control]:
        value = self.read(name, text)
        stops = {Fraction(str(stop)): f"{stop:g}" for stop in self.stops}
        stops.setdefault(value, text)
        options = tuple(
            Option(stops[stop], decimal(stop * 100) + "%" if self.percent else decimal(stop))
            for stop in sorted(stops)
        )
        return [Control("slider", name, label, stops[value], options)]


class Choice(NamedTuple):
    default: str
    options: Sequence[str]
    label: str

    def read(self, name: str, text: str) -> str:
        return inputs.option(name, text, self.options)

    def controls(self, name: str, text: str, label: str, say: Wording) -> list[Control]:
        options = tuple(
            Option(option, f"{int(option):,}" if option.isdigit() else say(option))
            for option in self.options
        )
        return [Control("radio", name, label, text, options)]


class Switch(NamedTuple):
    label: str
    default: str = "no"

    def read(self, name: str, text: str) -> bool:
        return inputs.option(name, text, ["yes", "no"]) == "yes"

    def controls(self, name: str, text: str, label: str, say: Wording) -> list[Control]:
        return [Control("checkbox", name, label, text)]


class Typed(NamedTuple):
    """Text whose default is a message. Each button, named by its label's code, gives a new text."""

    default: str
    label: str
    longest: int = _LONGEST_TEXT
    buttons: Mapping[str, Callable[[SimpleNamespace], str]] = {}

    def read(self, name: str, text: str) -> str:
        if len(text) > self.longest:
            raise UserError("figures.too-long", name=name, most=self.longest)
        return text

    def controls(self, name: str, text: str, label: str, say: Wording) -> list[Control]:
        buttons = [Control("button", name, say(action), action=action) for action in self.buttons]
        return [Control("text", name, label, text, longest=self.longest), *buttons]


class Names(NamedTuple):
    """Labels between commas, whose default is a message. Only the page's author sets them."""

    default: str
    label: str = "none"

    def read(self, name: str, text: str) -> str | list[str]:
        names = [part.strip() for part in text.replace("，", ",").split(",")]
        return names if len(names) > 1 else names[0]

    def controls(self, name: str, text: str, label: str, say: Wording) -> list[Control]:
        return [Control("hidden", name, "", text)]


Setting = Range | Choice | Switch | Typed | Names


def initial(setting: Setting, say: Wording) -> str:
    """The text of a setting that the page leaves out."""
    return say(setting.default) if isinstance(setting, Typed | Names) else setting.default
