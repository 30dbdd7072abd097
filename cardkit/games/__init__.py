"""The games. Each folder holds one game's rules, engine, words and bot."""

from cardkit.core.catalog import register
from cardkit.games import absolute, awesome, cqns, eins

register(cqns.SPEC)
register(eins.SPEC)
register(absolute.SPEC)
register(awesome.SPEC)
