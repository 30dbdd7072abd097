"""Why an Absolute move is refused. A refusal does the sum."""

from typing import TYPE_CHECKING

from cardkit.core.events import Names
from cardkit.core.rulebook import Breach, Rule
from cardkit.core.rules import changed_by
from cardkit.core.words import counted, listed
from cardkit.games.absolute import plays
from cardkit.games.absolute import rules as book
from cardkit.games.absolute.moves import DRAW_STOCK, Move, written
from cardkit.games.absolute.options import AbsoluteOptions
from cardkit.games.absolute.sets import (
    Cards,
    lacking,
    makes_a_set,
    reach,
    tidy,
    total,
    without,
    zeros_in,
)

if TYPE_CHECKING:
    from cardkit.games.absolute.engine import AbsoluteRules


def with_sign(number: float) -> str:
    return f"{number:+g}" if number else "0"


def not_a_set(
    rules: AbsoluteOptions, cards: Cards, lead: str = "", too_few: Rule = book.SET
) -> Breach | None:
    """Why these cards make no set, if they do not. `lead` is a sentence to start with."""
    if makes_a_set(rules, cards := tidy(cards)):
        return None
    short = f"A set needs at least {rules.min_set} cards, and this has {len(cards)}."
    if not rules.by_sum and len(cards) < rules.min_set:
        return book.SIZE.broken(f"{lead}{short}")
    if not rules.by_sum:
        return book.SET.broken(f"{lead}{listed(cards)} are not a set.")
    zeros, added = zeros_in(cards), total(cards)
    (low, high), needed = reach(rules, zeros), rules.target - added
    if len(zeros) > rules.zeros_per_set:
        most = counted(rules.zeros_per_set, "zero")
        return book.WILD.broken(
            f"{lead}A set may hold {most} at most, and this has {listed(zeros)}."
        )
    if low <= needed <= high:
        return too_few.broken(f"{lead}{listed(cards) or 'Nothing'} is too few. {short}")
    numbers, side = without(cards, zeros), "below" if needed > 0 else "above"
    text = (
        f"{lead}{listed(numbers)} {'adds' if len(numbers) == 1 else 'add'} up to "
        f"{with_sign(added)}, which is {abs(needed)} {side} {book.goal(rules)}."
    )
    if zeros:
        can = f"can only stand for {with_sign(low)} to {with_sign(high)}"
        return book.WILD.broken(f"{text} You need {needed:+}, but {listed(zeros)} {can}.")
    text += f" You need {needed:+} more."
    return book.SET.broken(f"{text} {short}" if len(cards) < rules.min_set else text)


def why_not(state: "AbsoluteRules", move: Move, seat: int, names: Names) -> Breach | None:
    rules, hand = state, state.hands[seat]
    if state.step == "keep" or move.verb == "keep":
        return _keep(state, move, seat)
    if state.step == "draw" or move.verb.startswith("draw"):
        return _draw(state, move)
    if move.verb == "regroup" and (why := _regroup(state, move, seat)):
        return why
    spent = plays.from_hand(state.sets[seat], move)
    if missing := lacking(spent, hand):
        where = "in your hand or your own sets" if move.verb == "regroup" else "in your hand"
        twice = " twice" if missing[0] in hand else ""
        return book.HAND.broken(f"You do not have {listed(missing, 'or')}{twice} {where}.")
    if move.verb == "discard":
        return None
    if state.step == "discard" or (move.verb == "hold" and len(hand) > state.limit):
        return book.LIMIT.broken(
            f"You hold {len(hand)} cards, and this round's limit is {state.limit}"
            f"{changed_by(rules.rules, 'hand_limit_in')}. Discard {len(hand) - state.limit} more."
        )
    if move.verb == "hold":
        reason = "You made a play this turn, so you have to discard a card."
        return book.DISCARD.broken(reason) if state.must_discard else None
    if move.verb == "swap":
        return _swap(state, move, names)
    if move.verb == "lay":
        why = not_a_set(rules, move.cards) or _first_set(state, move.cards, seat)
    elif move.verb == "add":
        why = _add(state, move, seat, names)
    else:
        why = next(filter(None, (not_a_set(rules, group) for group in move.groups)), None)
    if why is None and len(spent) == len(hand):
        reason = f"Playing {listed(spent)} would empty your hand, and you need a card to discard."
        return book.DISCARD.broken(reason)
    return why


def _draw(state: "AbsoluteRules", move: Move) -> Breach | None:
    if state.step != "draw":
        return book.TURN.broken("You have drawn your card for this turn.")
    if not move.verb.startswith("draw"):
        return book.TURN.broken("Start your turn by drawing, from the stock or the discards.")
    if move == DRAW_STOCK:
        return None if state.stock else book.STOCK.broken("The stock is empty. Take the discard.")
    return None if state.discards else book.STOCK.broken("There is no discard. Use the stock.")


def _first_set(state: "AbsoluteRules", cards: Cards, seat: int) -> Breach | None:
    size = state.first_set_size(state.round)
    if state.sets[seat] or len(cards) >= size:
        return None
    return book.FIRST_SET.broken(
        f"{listed(cards)} make a set, but in round {state.round} your first set "
        f"needs {size} cards{changed_by(state.rules, 'first_set_size')}, not {len(cards)}."
    )


def _swap(state: "AbsoluteRules", move: Move, names: Names) -> Breach | None:
    rules, given, taken = state, move.cards, move.taken
    if not rules.swaps:
        return book.SWAP.broken("Swaps are off in this game.")
    if state.step != "swap":
        return book.TURN.broken("You may swap only once a turn, and before any play.")
    counts = f"You are giving {len(given)} and taking {len(taken)}"
    if max(len(given), len(taken)) > 2:
        return book.SWAP.broken(f"{counts}, but a swap moves at most 2 cards each way.")
    place = plays.place_of(state.sets, move)
    if place is None or place not in plays.places_of(state.sets, taken):
        named = f" together with {move.target}" if move.target else ""
        return book.SWAP.broken(f"No one set on the table holds {listed(taken)}{named}.")
    owner, index = place
    if owner in state.out:
        return book.SWAP.broken(f"{names[owner]} is out, so {listed(taken)} cannot be taken.")
    if rules.even_swaps and len(given) != len(taken):
        return book.SWAP_SIZES.broken(f"{counts}, but in this game they must be equal.")
    result = without(state.sets[owner][index], taken) + given
    return not_a_set(rules, result, "That swap would spoil the set. ", book.SWAP_SIZES)


def _add(state: "AbsoluteRules", move: Move, seat: int, names: Names) -> Breach | None:
    rules, place = state, plays.place_of(state.sets, move)
    if place is None:
        return book.PLAYS.broken(f"No set on the table holds {move.target}.")
    owner, index = place
    if owner != seat and not rules.add_to_others:
        return book.OWN.broken(f"The set with {move.target} belongs to {names[owner]}.")
    return not_a_set(rules, state.sets[owner][index] + move.cards, "That would spoil the set. ")


def _regroup(state: "AbsoluteRules", move: Move, seat: int) -> Breach | None:
    own = state.sets[seat]
    used = [card for group in move.groups for card in group]
    if not (broken := plays.broken_up(own, move)):
        return book.PLAYS.broken("Regrouping uses cards of your own sets, and this has none.")
    if left := lacking((card for held in broken for card in held), used):
        return book.PLAYS.broken(
            f"Every card of a set that you break up needs a place, {listed(left)} too."
        )
    if not plays.from_hand(own, move):
        return book.PLAYS.broken("Regrouping has to use at least one card from your hand.")
    return None


def _keep(state: "AbsoluteRules", move: Move, seat: int) -> Breach | None:
    own, limit = state.sets[seat], state.keep_limit()
    if state.step != "keep":
        return book.TURN.broken("Cards are kept only between rounds, and only in some variants.")
    if move.verb != "keep":
        return book.KEEP.broken("The round is over. Choose the cards to keep, or keep none.")
    if missing := lacking(move.cards, (card for held in own for card in held)):
        return book.KEEP.broken(f"Your sets do not hold {listed(missing, 'or')}.")
    if zeros := zeros_in(move.cards):
        return book.KEEP.broken(f"You cannot keep a zero, so leave {listed(zeros)}.")
    for held in own:
        if len(both := [card for card in move.cards if card in held]) > 1:
            return book.KEEP.broken(f"{listed(both)} are in one set: {written(held)}. Keep one.")
    if len(move.cards) > limit:
        return book.KEEP.broken(f"You may keep {limit} cards at most, not {len(move.cards)}.")
    return None
