"""Reads text as trees, and writes trees as text.

Text passes through `characters`, `lexer` and `parser`, and `printing` writes it back. `tokens`,
`words`, `english` and `numerals` serve the lexer, and `cursor` and `customs` the parser. Each
may ask `forks` which of two readings to follow.
"""
