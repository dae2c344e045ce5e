"""The number of a question, or a bullet, at the start of a line."""

import re
from collections.abc import Collection

from grader.answers.syntax.forks import Forks

NEVER_NEGATIVE = ("probability", "odds")
_NUMBER, _ROMAN, _HAN = "[1-9][0-9]?", "(?:i{1,3}|iv|vi{0,3}|[ⅰ-ⅹⅠ-Ⅹ])", "[一二三四五六七八九十]"
_INDEX = rf"(?:{_NUMBER}[a-h]?|[a-h]|{_ROMAN}|{_HAN})"
_MARKERS = [
    # A bullet: "● ", "- ".
    r"(?P<bullet>[·●○◦▪■◆►▸‣]|[-*](?= ))",
    # A named question: "Q2:", "part (b)", "第二问".
    rf"(?:q|question|part|problem|exercise|no\.|#|问题?) ?\(?{_INDEX}(?![a-z0-9])\)?"
    r"(?: *[:、]|\.(?![0-9]))?",
    rf"第 *\(?{_INDEX}\)? *小?[问题空][:、,]?",
    # An index in a circle or in brackets: "②", "(2)", "[b]", "2(b):".
    r"[①-⑳⑴-⒇⒈-⒛❶-❿➀-➓㈠-㈩⒜-⒣ⓐ-ⓗ][:、]?",
    rf"(?P<bracketed>(?:{_NUMBER}\.?(?=\([a-h]\)))?[(\[] *(?P<held>{_INDEX}) *[)\]])"
    r"(?: *[:、]|\.(?= ))?",
    # An index and a sign: "b)", "3、", "2. ".
    rf"(?P<index>{_INDEX})(?:\)\.?|、|(?P<dot>\.)(?= |0\.[0-9]|[^0-9.]))",
    # One that runs into the value: the "2." of 2.1/6, and the "3:" of 3:0.5.
    rf"(?P<doubtful>{_NUMBER}(?:\.(?=[0-9]+/[0-9]+ *$)|:(?= *(?:0?\.[0-9]|[0-9.]+[/%]|P\())))",
]
_ONE_MARKER = rf"(?im) *(?:{'|'.join(_MARKERS)})(?= *\n? *[^ \n])"  # Something must follow it.
_HEADING = r"(?:(?:final )?answer|ans|solution|答案?|解) *:"
# Nearly every answer fails this at its first characters, and so never waits for the long patterns.
_MAY_BE_MARKED = re.compile(
    r" *+(?:[^-0-9.(\[]|- |[(\[] *\w{1,3} *[)\]]"
    r"|[1-9][0-9]?[a-h]?(?:[):、(]|\.[^0-9]|\.[0-9]+[./]))"
)


def without_markers(
    text: str,
    forks: Forks,
    variables: Collection[str] = (),
    kind: str = "probability",
    keeps_letters: bool = False,
) -> str:
    """Without the (2), b), ② or bullet that starts each line. A choice keeps its letters."""
    if not (_MAY_BE_MARKED.match(text) or "\n" in text):
        return text
    one_marker = re.compile(_ONE_MARKER)
    for line in re.finditer(rf"(?im)^(?: *{_HEADING})?", text):
        at = line.end()
        for _ in range(3):  # As in "- 2. (b)".
            marker = one_marker.match(text, at)
            if not marker or not _is_marker(marker, forks, variables, kind):
                break
            if keeps_letters and re.fullmatch(r"\W*[A-Za-z]\W*", marker[0]):
                break
            at = marker.end()
            if _may_be_decimal(marker) and forks.take("marker", marker.start()):
                return f"{text[: marker.start()]} {marker[0]}{text[at + 1 :]}"
            text = _with_next_part_apart(blanked(text, marker.start(), at), marker)
    return text


def blanked(text: str, start: int, end: int) -> str:
    """With spaces in place of that part, so that the rest of the text keeps its places."""
    return text[:start] + " " * (end - start) + text[end:]


def _with_next_part_apart(text: str, marker: re.Match[str]) -> str:
    """After (1), a (2) on the same line starts the next part, and is no factor."""
    held = marker["held"] or ""
    if len(held) != 1:
        return text
    return re.sub(rf"(?<=[0-9%,;.}}] )\({chr(ord(held) + 1)}\)(?= *[\w\\.])", "\n  ", text, count=1)


def _may_be_decimal(marker: re.Match[str]) -> bool:
    """16. 7% may be a decimal with a stray space."""
    rest = marker.string[marker.end() :]
    return bool(marker["dot"] and marker["index"].isdecimal() and re.fullmatch(" [0-9]+%? *", rest))


def _is_marker(marker: re.Match[str], forks: Forks, variables: Collection[str], kind: str) -> bool:
    """It is, unless it could also be part of the value: then that is a second reading."""
    rest = marker.string[marker.end() :]
    following = rest.lstrip()[0]

    def doubted(*, is_even: bool = False) -> bool:
        return forks.take("marker", marker.end() - len(marker[0].lstrip()), is_even=is_even)

    if following in "*·/^!%)]},:" and not re.match(" *%[0-9]", rest):
        return False
    if marker["bullet"] == "-" and kind not in NEVER_NEGATIVE and following != "-":
        return not doubted(is_even=True)
    if marker["doubtful"]:
        return doubted() == (marker["doubtful"].endswith(".") or kind == "odds")  # 2.1/6, 3:0.5.
    held = marker["held"] or ""
    is_value = held.isdecimal() or held in variables or held == "e" or bool(re.match(_HAN, held))
    if not is_value or marker.end("bracketed") < marker.end():
        return True
    if following in "=≈":
        return held not in variables
    # (2)(1/3) and (2) - 1 are arithmetic, and (2) -1 hardly is.
    if following in "([{|+-" and not rest.lstrip(" ").startswith("\n"):
        is_apart = bool(re.match(r" +[(\[{|]| *-[^ (]", rest))
        return doubted() != is_apart
    is_factor = not re.match(r"\s*(?:[0-9.]|\\frac|[^ -~])", rest)
    return not (is_factor and doubted())
