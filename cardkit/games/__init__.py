"""The games. Each folder holds one game's rules, engine, words and bot."""

from cardkit.core.box import register
from cardkit.games import absolute, awesome, cqns, eins

register(cqns.BOX)
register(eins.BOX)
register(absolute.BOX)
register(awesome.BOX)
