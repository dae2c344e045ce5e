"""Figures with controls. Settings are text, from a page's controls or a `::: figure` line."""

from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any

from grader.figures.controls.explorers import EXPLORERS
from grader.figures.controls.settings import Control, Names, Typed, initial
from grader.figures.drawing import inputs
from grader.figures.drawing.canvas import Figure
from grader.figures.drawing.labels import Wording
from grader.messages import Language, UserError

NAMES = tuple(EXPLORERS)


def draw(name: str, settings: Mapping[str, str], lang: Language) -> Figure:
    """The figure with these settings, and the defaults for any that are missing."""
    values = _values(name, _texts(name, settings, Wording(lang)))
    explorer = EXPLORERS[name]
    return explorer.draw(SimpleNamespace(**values, lang=lang)).draggable(explorer.dragged)


def press(name: str, settings: Mapping[str, str], action: str, luck: float, lang: Language) -> str:
    """The text that a button leaves in its box. `luck` is a random number from 0 up to 1."""
    values = _values(name, _texts(name, settings, Wording(lang)))
    [(key, box)] = [
        (key, kind)
        for key, kind in EXPLORERS[name].settings.items()
        if isinstance(kind, Typed) and action in kind.buttons
    ]
    text = box.buttons[action](SimpleNamespace(**values, luck=luck))
    if len(text) > box.longest:
        raise UserError(f"figures.{key}-full", most=box.longest)
    return text


def controls(
    name: str, lang: Language, settings: Mapping[str, str] | None = None
) -> tuple[Control, ...]:
    """The figure's controls, standing at these settings."""
    say = Wording(lang)
    draw(name, settings or {}, lang)  # Refuses whatever the figure would.
    texts = _texts(name, settings or {}, say)
    kinds, values = EXPLORERS[name].settings, _values(name, texts)
    # A control's label can quote the figure's own: "P({evidence[0]} | {labels[0]})".
    names = {
        key: say.outcomes(values[key]) if isinstance(values[key], str) else values[key]
        for key, kind in kinds.items()
        if isinstance(kind, Names)
    }
    return tuple(
        control
        for key, kind in kinds.items()
        for control in kind.controls(key, texts[key], say(kind.label, **names), say)
    )


def _texts(name: str, settings: Mapping[str, str], say: Wording) -> dict[str, str]:
    kinds = EXPLORERS[inputs.option("figure", name, NAMES)].settings
    for key in settings:
        inputs.option(name, key, kinds)
    return {key: str(settings.get(key, initial(kind, say))) for key, kind in kinds.items()}


def _values(name: str, texts: Mapping[str, str]) -> dict[str, Any]:
    return {key: kind.read(key, texts[key]) for key, kind in EXPLORERS[name].settings.items()}
