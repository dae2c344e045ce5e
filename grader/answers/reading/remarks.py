"""Remarks that leave an answer's value as it is, and words that give no answer at all.

A remark is replaced by spaces, so that the rest of the text keeps its places.
"""

import re
from collections.abc import Collection
from fractions import Fraction

from grader.answers.evaluate.variables import Variables
from grader.answers.reading.markers import blanked, without_markers
from grader.answers.syntax.characters import GREEK
from grader.answers.syntax.forks import Forks

_MAY_HAVE_NOTE = re.compile(r"[sSdD位到](?:(?<=[位到])|\.? ?[fFiIpPeE])")
_BOLD = r"(?<![\w)])(?<![\w)] )\*\*(\S.*?)\*\*(?![\w(])"  # But not the powers in 2**3**2.
_COUNT = "(?:[1-9]|one|two|three|four|five|six)"
_UNIT = r"s\.? ?f|d\.? ?p|sig\.? ?figs?|significant (?:figures?|digits?)|decimal places?|decimals"
_NOTE = (
    rf"(?i)(?<![a-z0-9.])(?:(?:rounded|correct) )?(?:to )?{_COUNT} ?(?P<unit>{_UNIT})\b\.?"
    r"|(?:结果)?(?:保留|精确到|取)(?:小数点后)?(?:[1-9一二两三四五六] *位(?:有效数字|小数)?|0\.0*1)"
)
_BELOW = r" *(?:<=?|≤|\\leq?\b|\\lt\b) *"
_RANGE = (
    r"(?:, *(?:for |where |其中)?| for | where |(?P<open>\())"
    rf" *(?P<low>[0-9]+){_BELOW}(?P<name>\w+){_BELOW}(?P<high>[0-9]+) *(?(open)\))[ .]*$"
)
_GIVING_UP = (
    r"[-/?.]*|idk|dunno|n/?a|no (?:idea|clue|answer)|not sure|unsure|skip(?:ped)?|pass|blank"
    r"|(?:sorry,? )?(?:i )?(?:do not|don'?t|have no) (?:know(?: how)?|idea|understand)(?:,? sorry)?"
    r"|(?:i )?give up|(?:这题|这道题)?我?(?:不会|不會|不太会)[做算写]?[啊呀]?"
    r"|我?不(?:知道|懂|清楚|确定)"
    r"|[没未](?:做|写|答|作答)|做不出来?|算不出来?|放弃|跳过|略|空"
)


def gives_up(text: str) -> bool:
    """Whether the plain text only says that there is no answer."""
    bare = without_markers(text, Forks()).strip(" \n.!()")
    return bool(re.fullmatch(_GIVING_UP, bare.rstrip("?"), re.IGNORECASE)) and (
        bool(bare) or bool(re.fullmatch(r"[-/? \n]*|\.{2,}", text.strip()))
    )


def without_notes(text: str, variables: Collection[str]) -> str:
    """Without remarks such as (3 s.f.) and （保留三位小数）, and without Markdown's emphasis."""
    if not (_MAY_HAVE_NOTE.search(text) or "**" in text):
        return text
    text = re.sub(_BOLD, r"  \1  ", text)
    for note in re.finditer(_NOTE, text):
        if note["unit"] and set(note["unit"].replace(" ", "")) <= set(variables):
            continue  # 3sf is a product.
        start, end = note.span()
        if text[start - 1 : start] + text[end : end + 1] in ("()", "[]"):
            start, end = start - 1, end + 1
        text = blanked(text, start, end)
    return text


def without_ranges(text: str, variables: Variables) -> str:
    """Without a closing remark such as ", 0 < p < 1", if that is the variable's own range."""
    remark = re.search(_RANGE, text)
    if not remark:
        return text
    stated = (remark["name"], Fraction(remark["low"]), Fraction(remark["high"]))
    own = [(GREEK.get(each.name, each.name), each.low, each.high) for each in variables]
    is_own = (GREEK.get(stated[0], stated[0]), *stated[1:]) in own
    return blanked(text, *remark.span()) if is_own else text
