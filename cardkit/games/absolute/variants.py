"""The five printed variants, each made as a user would make one."""

from collections.abc import Sequence

from cardkit.core.declarations import stateless
from cardkit.core.errors import CardkitError
from cardkit.games.absolute.engine import AbsoluteRules
from cardkit.games.absolute.moves import Line
from cardkit.games.absolute.sets import Cards
from cardkit.games.signed_deck import SUITS, Card


class RisingTides(AbsoluteRules):
    """For 2 to 5 players. Your first set of round 1 needs one card more than usual, then two more,
    then three."""

    _source = "printed"

    @stateless
    def first_set_size(self, round: int) -> int:
        return super().first_set_size(round) + min(round, 3)

    def check(self, players: int) -> None:
        if players > 5:
            raise CardkitError(f"Rising Tides is for 2 to 5 players, not {players}.")
        super().check(players)


class BlueShell(AbsoluteRules):
    """Whoever wins a round starts the next with the smallest card of each of their sets, zeros
    aside."""

    _source = "printed"

    def carried(self, sets: Sequence[Cards], won: bool) -> list[Card] | None:
        if not won:
            return super().carried(sets, won)

        def size(card: Card) -> tuple[int, int, int]:
            return card.number, card.sign, list(SUITS).index(card.suit)

        numbers = [sorted((card for card in cards if card.number), key=size) for cards in sets]
        return sorted((cards[0] for cards in numbers if cards), key=size)[: self.hand_size]


class NotEnoughFishies(AbsoluteRules):
    """The hand limit is one lower in round 2, and two lower after that."""

    _source = "printed"

    @stateless
    def hand_limit_in(self, round: int) -> int:
        return max(0, super().hand_limit_in(round) - (min(round, 3) - 1))


class PoisonPill(AbsoluteRules):
    """A zero costs 10 points, unless you have zeros in two sets or more. A round never scores
    below 0."""

    _source = "printed"

    @stateless
    def score_lines(self, sets: Sequence[Cards], hand: Cards, went_out: bool) -> list[Line]:
        lines = super().score_lines(sets, hand, went_out)
        poisoned = [zeros for cards in sets if (zeros := [c for c in cards if not c.number])]
        if len(poisoned) == 1:
            lines += [Line("Poison Pill", -10, (zero,)) for zero in poisoned[0]]
        return lines

    @stateless
    def lowest_score(self) -> int | None:
        return 0


class StarterPack(AbsoluteRules):
    """After a round, you may keep one card from each of your sets for your next hand:
    {hand_size} at most, and no zeros."""

    _source = "printed"

    @stateless
    def keep_limit(self) -> int:
        return self.hand_size


VARIANTS = (RisingTides, BlueShell, NotEnoughFishies, PoisonPill, StarterPack)
