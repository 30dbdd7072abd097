"""Swaps and plays: finding them, and what they do to a hand and the sets on the table."""

from collections.abc import Container, Iterator
from itertools import combinations, islice, product

from cardkit.games.absolute.moves import Move, regrouping
from cardkit.games.absolute.options import AbsoluteOptions
from cardkit.games.absolute.sets import Cards, Picks, lacking, takes, tidy, without
from cardkit.games.signed_deck import Card

Table = tuple[tuple[Cards, ...], ...]  # each seat's sets
Place = tuple[int, int]  # a seat, and which of its sets
LONGEST_SPLIT = 7
# A huge deck can allow billions of moves. Past this many of a kind, no more are listed.
MOST_LISTED = 50_000


def places_of(table: Table, cards: Cards) -> list[Place]:
    """The sets that hold all these cards. Only twin zeros can be in more than one."""
    return [
        (seat, index)
        for seat, sets in enumerate(table)
        for index, held in enumerate(sets)
        if cards[0] in held and not lacking(cards, held)
    ]


def place_of(table: Table, move: Move) -> Place | None:
    """The set that a swap or an addition means."""
    named = (move.target,) if move.target else move.taken
    return next(iter(places_of(table, named)), None) if named else None


def name_for_swap(table: Table, held: Cards, taken: Cards) -> Card | None:
    """A swap names its set only when the cards taken do not."""
    return held[0] if not taken[0].number and len(places_of(table, taken)) > 1 else None


def _nameable(table: Table) -> Iterator[tuple[int, Cards]]:
    """Each set and its owner, but for one of zeros alone whose name means an earlier set."""
    for seat, sets in enumerate(table):
        for index, held in enumerate(sets):
            if held[0].number or places_of(table, held[:1])[0] == (seat, index):
                yield seat, held


def swaps(
    rules: AbsoluteOptions, hand: Cards, table: Table, out: Container[int], most: int = 2
) -> list[Move]:
    """Every swap that gives `most` cards or fewer."""
    moves: list[Move] = []
    picks = Picks(rules, hand, most)
    for held in (held for owner, held in _nameable(table) if owner not in out):
        for taken, needs, zeros, rest, _ in takes(held, rules.target):
            if len(moves) > MOST_LISTED:
                return moves
            target = name_for_swap(table, held, taken)
            if rules.by_sum:
                fitting = picks.supplying(needs, zeros, rules.min_set - rest)
            else:
                fitting = picks.completing(without(held, taken), rules.min_set)
            moves += [
                Move("swap", given, taken, target)
                for given in fitting
                if given and (len(given) == len(taken) or not rules.even_swaps)
            ]
    return moves


def plays(rules: AbsoluteOptions, round: int, seat: int, hand: Cards, table: Table) -> list[Move]:
    """Every set to lay and every addition, and a useful few regroupings."""
    if len(hand) < 2:
        return []
    picks, own = Picks(rules, hand, len(hand) - 1), table[seat]
    size = rules.min_set if own else max(rules.min_set, rules.first_set_size(round))
    moves = [Move("lay", cards) for cards in picks.completing((), size)]
    for held in (held for owner, held in _nameable(table) if owner == seat or rules.add_to_others):
        if len(moves) > MOST_LISTED:
            break
        moves += [Move("add", cards, (), held[0]) for cards in picks.completing(held, 0) if cards]
    for held in own:
        if len(held) <= LONGEST_SPLIT and held[0].number:
            # Twin zeros can make one regrouping out of two ways to cut the set.
            moves += dict.fromkeys(splits(rules, picks, hand, held))
    return moves


def splits(rules: AbsoluteOptions, picks: Picks, hand: Cards, held: Cards) -> Iterator[Move]:
    """For each way to cut a set in two, the filling of both halves that uses most cards."""
    for count in range(1, len(held)):
        for half in dict.fromkeys(combinations(held[1:], count)):
            if not (firsts := picks.completing(half, rules.min_set)):
                continue
            rest = without(held, half)
            pairs = [
                (first, second)
                for first, second in product(firsts[:8], picks.completing(rest, rules.min_set)[:8])
                if 0 < len(first + second) < len(hand) and set(first).isdisjoint(second)
            ]
            if pairs:
                first, second = max(pairs, key=lambda pair: len(pair[0] + pair[1]))
                yield regrouping(half + first, rest + second)


def keeps(sets: tuple[Cards, ...], limit: int) -> list[Move]:
    choices: list[Cards] = [()]
    for held in sets:
        room = [kept for kept in choices if len(kept) < limit]
        more = ((*kept, card) for card in held if card.number for kept in room)
        choices += islice(more, MOST_LISTED - len(choices))
    return [Move("keep", tidy(kept)) for kept in choices]


def broken_up(sets: tuple[Cards, ...], move: Move) -> list[Cards]:
    """The sets that a regrouping takes cards from."""
    used = {card for group in move.groups for card in group}
    return [held for held in sets if any(card.number and card in used for card in held)]


def from_hand(sets: tuple[Cards, ...], move: Move) -> Cards:
    """The cards that a swap or a play takes out of the hand."""
    if move.verb != "regroup":
        return move.cards
    old = [card for held in broken_up(sets, move) for card in held]
    return tuple(lacking((card for group in move.groups for card in group), old))


def after(move: Move, seat: int, hand: Cards, table: Table) -> tuple[Cards, Table]:
    """The hand and the table once a legal swap or play has been made."""
    hand = without(hand, from_hand(table[seat], move))
    if move.verb == "lay":
        sets = (*table[seat], move.cards)
    elif move.verb == "regroup":
        gone = broken_up(table[seat], move)
        sets = (*(held for held in table[seat] if held not in gone), *move.groups)
    else:
        place = place_of(table, move)
        assert place
        seat, index = place
        changed = tidy(without(table[seat][index], move.taken) + move.cards)
        sets = (*table[seat][:index], changed, *table[seat][index + 1 :])
        hand = tidy(hand + move.taken)
    return hand, (*table[:seat], sets, *table[seat + 1 :])
