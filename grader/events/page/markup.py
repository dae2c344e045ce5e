"""The small pieces of HTML that a solution and its pictures share."""

from grader.answers.tree import Name, Number, Tree
from grader.events.algebra.linear import Scalar
from grader.events.notation.chance import Chance
from grader.events.notation.event import CERTAIN, Event
from grader.events.notation.writing import MathML, escaped, nearly, value_tree
from grader.messages import Language, word

_LONGEST = 9  # Characters.


def tag(name: str, inner: str, css: str = "", **attributes: object) -> str:
    """An element. `inner` is HTML already."""
    pairs = ({"class": css} if css else {}) | attributes
    written = "".join(f' {k.replace("_", "-")}="{escaped(str(v))}"' for k, v in pairs.items())
    return f"<{name}{written}>{inner}</{name}>"


def maths(inner: str) -> str:
    """MathML as an inline formula."""
    return tag("math", inner)


class Markup:
    """Writes in one language, with the kind of numbers that the facts use."""

    def __init__(self, lang: Language, *, decimal: bool) -> None:
        self.lang = lang
        self.decimal = decimal
        self.style = MathML(bars=lang == "zh")

    def say(self, code: str, **details: object) -> str:
        """A message of the `solver` area. The details are HTML already."""
        return word(f"solver.{code}", self.lang, **details)

    def formula(self, tree: Tree) -> str:
        return maths(self.style.formula(tree))

    def event(self, event: Event) -> str:
        return maths(self.style.event(event))

    def chance(self, event: Event, given: Event = CERTAIN) -> str:
        return self.formula(Name(Chance(event, given)))

    def short_value(self, value: Scalar) -> str:
        """The value on one line, and rounded if it would not fit a table's cell."""
        tree = value_tree(value, decimal=self.decimal)
        if not isinstance(tree, Number):
            return self.formula(tree)
        near = nearly(value) if len(tree.text) > _LONGEST else None
        return maths(self.style.digits(f"≈{near.text}" if near else tree.text))
