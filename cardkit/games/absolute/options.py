"""Absolute's options, and the limits and scores that follow from them."""

from collections.abc import Sequence

from cardkit.core.declarations import option, stateless
from cardkit.core.errors import CardkitError
from cardkit.core.rules import changed_by
from cardkit.games.absolute import rules as book
from cardkit.games.absolute.moves import Line
from cardkit.games.absolute.sets import Cards, reach, stand_ins, tidy, total, zeros_in
from cardkit.games.signed_deck import Card, DeckRules

MOST_IN_HAND = 12


class AbsoluteOptions(DeckRules):
    # fmt: off
    rounds: int = option(3, "Rounds", "How many rounds make a game.", "published", low=1, high=10)
    hand_size: int = option(
        5, "Cards dealt", "How many cards you start a round with.", "published",
        low=1, high=MOST_IN_HAND)
    starter: str = option(
        ("rotate", "first", "lowest"), "Who starts a round",
        "Each seat in turn, always the first seat, or whoever has the lowest total.", "assumed")
    min_set: int = option(
        3, "Smallest set", "The fewest cards that make a set.", "published", low=2, high=10)
    target: int = option(
        0, "Sets add up to", "With 10, the game practises number bonds.", low=-10, high=10)
    zeros_per_set: int = option(
        1, "Zeros in a set", "The most zeros that one set may hold.", "assumed", high=8)
    zero_keeps_sign: bool = option(
        True, "A zero keeps its sign",
        "+0 stands only for plus numbers, and -0 only for minus numbers.", "assumed")
    swaps: bool = option(True, "Swaps", "You may swap with a set once a turn.", "published")
    even_swaps: bool = option(
        False, "Even swaps only", "You must take as many cards as you give.", "assumed")
    add_to_others: bool = option(
        False, "Add to others' sets", "The set, and its points, stay theirs.", "assumed")
    hand_limit: int = option(
        7, "Hand limit", "The most cards you may hold after your turn.", "published",
        low=1, high=MOST_IN_HAND)
    sets_to_go_out: int = option(
        3, "Sets to go out", "How many sets you need before you can go out.", "published", high=10)
    zero_scores: bool = option(
        False, "A zero scores", "A zero counts as the number that it stands for.", "assumed")
    long_set_bonus: int = option(
        0, "Long set bonus", "Points for each card of a set beyond three.", "assumed", high=100)
    same_suit_bonus: int = option(
        0, "Same suit bonus", "Points for a set that is all one suit.", "assumed", high=100)
    going_out_bonus: int = option(
        0, "Going out bonus", "Points for each player who goes out.", "assumed", high=100)
    hand_penalty: int = option(
        0, "Hand penalty", "Points lost for each card left in your hand.", "assumed", high=100)
    reshuffles: int = option(
        2, "Reshuffles", "How often the stock is refilled in one round.", "assumed", high=20)
    turn_limit: int = option(
        40, "Turn limit", "A round ends after this many turns each.", "assumed", low=1, high=200)
    # fmt: on

    @book.SET
    @book.WILD
    @stateless
    def is_set(self, cards: Cards) -> bool:
        """Whether these cards make a set. It is asked only of `min_set` cards or more."""
        zeros = zeros_in(cards)
        low, high = reach(self, zeros)
        return len(zeros) <= self.zeros_per_set and low <= self.target - total(cards) <= high

    @property
    def by_sum(self) -> bool:
        """Whether sets go by their sums, as usual. Those can be found without trying every pick."""
        return type(self).is_set is AbsoluteOptions.is_set

    @book.FIRST_SET
    @stateless
    def first_set_size(self, round: int) -> int:
        """The fewest cards in a player's first set of this round. Rounds count from 1."""
        return self.min_set

    @book.LIMIT
    @stateless
    def hand_limit_in(self, round: int) -> int:
        """The most cards that a player may hold after a turn of this round."""
        return self.hand_limit

    @book.SCORE
    @book.ZERO_SCORE
    @stateless
    def set_score(self, cards: Cards) -> int:
        """What one set is worth, before bonuses."""
        largest = max([card.number for card in cards])
        return max([largest, *map(abs, stand_ins(self, cards))]) if self.zero_scores else largest

    @stateless
    def score_lines(self, sets: Sequence[Cards], hand: Cards, went_out: bool) -> list[Line]:
        """One player's round, as (label, points) lines."""
        lines = []
        for cards in sets:
            lines.append(Line("Set", self.set_score(cards), cards))
            if self.long_set_bonus and len(cards) > 3:
                lines.append(Line("Long set", self.long_set_bonus * (len(cards) - 3)))
            if self.same_suit_bonus and len({card.suit for card in cards}) == 1:
                lines.append(Line("All one suit", self.same_suit_bonus))
        if self.going_out_bonus and went_out:
            lines.append(Line("Went out", self.going_out_bonus))
        if self.hand_penalty and hand:
            lines.append(Line(f"Cards left in hand: {len(hand)}", -self.hand_penalty * len(hand)))
        return lines

    @stateless
    def lowest_score(self) -> int | None:
        """The least that a player's round can score, if there is such a floor."""
        return None

    def carried(self, sets: Sequence[Cards], won: bool) -> list[Card] | None:
        """The cards of their sets that a player must take into the next round, if this says."""
        return None

    @book.KEEP
    @stateless
    def keep_limit(self) -> int:
        """How many cards the other players may choose to take, one from a set at most."""
        return 0

    def sheet_lines(
        self, sets: Sequence[Cards], hand: Sequence[Card], out: bool
    ) -> tuple[Line, ...]:
        """A player's `score_lines`, made up to the `lowest_score`."""
        lines = [Line(*line) for line in self.score_lines(sets, tidy(hand), out)]
        points, floor = sum(line.points for line in lines), self.lowest_score()
        if floor is not None and points < floor:
            lines.append(Line(f"A round never scores below {floor}", floor - points))
        return tuple(lines)

    def points_of(self, sets: Sequence[Cards]) -> int:
        """What these sets add to a round, with their bonuses and penalties."""
        if not (self.rules.variants or self.long_set_bonus or self.same_suit_bonus):
            return sum(map(self.set_score, sets))
        return sum([line[1] for line in self.score_lines(sets, (), False)])

    def laid(self, sets: Sequence[Cards]) -> int:
        """What a round with these sets and an empty hand scores."""
        points, floor = self.points_of(sets), self.lowest_score()
        return points if floor is None else max(points, floor)

    def check(self, players: int) -> None:
        needed, held = players * self.hand_size + 2, len(self.cards())
        if needed > held:
            raise CardkitError(
                f"{players} hands of {self.hand_size}, a discard and a stock need {needed} cards, "
                f"but this deck has {held}. Deal fewer cards, or make the deck bigger."
            )

    def warnings(self) -> list[str]:
        return [why for round in range(1, self.rounds + 1) if (why := self.why_skipped(round))]

    def why_skipped(self, round: int) -> str | None:
        """Why nobody could lay a set in this round. Until somebody has, nothing can be swapped."""
        size, limit = self.first_set_size(round), self.hand_limit_in(round)
        most = max(limit, self.hand_size) + 1
        if size < most:
            return None
        bigger = changed_by(self.rules, "first_set_size")
        lower = changed_by(self.rules, "hand_limit_in")
        return (
            f"Round {round} cannot be played, and is skipped: a first set of {size} cards{bigger} "
            f"and a discard need {size + 1} cards, but with a hand limit of {limit}{lower} a hand "
            f"holds only {most} after the draw."
        )
