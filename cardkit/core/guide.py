"""A guided first few turns on a set deal."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple


class Lead(NamedTuple):
    """One of the learner's moves, and what they are told before it."""

    move: str  # its notation, or only the first words where the choice is theirs
    say: str

    def allows(self, move: object) -> bool:
        return f"{move} ".startswith(f"{self.move} ")


class Guide(NamedTuple):
    """The learner has the first seat."""

    deal: Mapping[str, Any]  # keywords for new_game
    leads: Sequence[Lead]
    replies: Sequence[str]  # the bots' moves, in order. After these they play greedily
    closing: str
