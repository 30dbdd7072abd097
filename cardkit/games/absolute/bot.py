"""The greedy and casual Absolute bots. They find their own moves, since listing costs more."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from random import Random
from typing import Any
from zlib import crc32

from cardkit.bots.simple import Greedy
from cardkit.core.words import counted
from cardkit.games.absolute import plays
from cardkit.games.absolute.engine import AbsoluteView
from cardkit.games.absolute.moves import DRAW_DISCARD, DRAW_STOCK, HOLD, Move
from cardkit.games.absolute.planner import A_NEEDED_SET, A_ZERO, GOING_OUT, RIVALS_POINT, Planner
from cardkit.games.absolute.sets import Cards, Picks, reach, takes, tidy, total, without, zeros_in

KEEPS_TRIED = 120
# The casual bot's rates are guesses at people, and were not fitted to anybody's games.
SEES_PAIR = 0.8  # the chance that it sees two numbers go together, in one turn
EACH_MORE = 0.4  # and what is left of that chance for each further number
TRIES_SWAPS = 0.25  # the share of its turns


class GreedyAbsolute(Greedy[AbsoluteView, Move]):
    finds_own_moves = True
    reads = (
        "hand",
        "turns",
        "round",
        "step",
        "must_discard",
        "sets",
        "stock_size",
        "discards",
        "out",
    )

    def pick(self, view: AbsoluteView, moves: Sequence[Move], rng: Random) -> Move:
        if view.step == "keep":
            moves = moves or plays.keeps(view.sets[view.seat], view.ask.keep_limit())
            tried = rng.sample(moves, min(len(moves), KEEPS_TRIED))
            return max(tried, key=lambda move: Planner(view).start(move.cards))
        turn = self.turn(view, rng)
        if view.step == "draw":
            useful = view.discards and (not view.stock_size or turn.wants_discard())
            return DRAW_DISCARD if useful else DRAW_STOCK
        if view.step != "discard":
            play = turn.best_play(view.hand)
            if view.step == "swap" and view.rules.swaps and (swap := turn.best_swap(play)):
                return swap
            if play:
                return play
            growing = not (turn.shedding or view.out or view.must_discard)
            if growing and len(view.hand) <= turn.rules.hand_limit_in(view.round):
                return HOLD
        return Move("discard", turn.least_useful(rng))

    def turn(self, view: AbsoluteView, rng: Random) -> "Turn":
        return Turn(view)

    def shortlist(self, view: AbsoluteView, moves: Sequence[Move], rng: Random) -> list[Move]:
        return Planner(view).shortlist(moves, rng)

    def describe(self, view: AbsoluteView, move: Any) -> str:
        if move.verb in ("swap", "lay", "add", "regroup"):
            return self.reason(view, move)
        return {
            "draw stock": "It brings a card that nobody has seen, and leaves the discard.",
            "draw discard": "It brings a card that you can plan with, though the others see it.",
            "discard": f"It brings your hand down to {counted(len(view.hand) - 1, 'card')}.",
            "hold": "It keeps all your cards, which gives more ways to make a set later.",
        }.get(move.verb) or super().describe(view, move)

    def explain(self, view: AbsoluteView, move: Move) -> str:
        turn = Planner(view)
        if move.verb in ("swap", "lay", "add", "regroup"):
            return turn.explain(move)
        if move.verb == "discard" and len(view.hand) == 1 and turn.shedding(view.sets):
            return "It is your last card, so you go out."
        small = "These are small cards, so new ones may score more."
        return {
            "draw stock": "The top discard would not help you much.",
            "draw discard": "You can use that card.",
            "discard": "Of your cards, it is the least likely to make a set.",
            "hold": "You still need sets, and more cards give more ways to make one.",
            "keep": "These give you a good start on a set." if move.cards else small,
        }[move.verb]


@lru_cache(maxsize=64)
def _sums(cards: Cards) -> list[int]:
    """The sum of every pick. Bit n of a pick's place says whether it holds card n."""
    sums = [0]
    for card in cards:
        value = card.value
        sums += [so_far + value for so_far in sums]
    return sums


def picked(cards: Cards, bits: int) -> Cards:
    return tuple([card for place, card in enumerate(cards) if bits >> place & 1])


class Turn:
    def __init__(self, view: AbsoluteView) -> None:
        self.view, self.rules, self.seat = view, view.ask, view.seat or 0
        self.own, self.points = view.sets[self.seat], self.rules.points_of
        self.missing = self.rules.sets_to_go_out - len(self.own)
        self.shedding = self.missing <= 0
        self.size = self.smallest = self.rules.min_set
        if not self.own:
            self.size = max(self.size, self.rules.first_set_size(view.round))

    def noticed(self, cards: Cards, picks: list[int]) -> list[int]:
        """Those of these picks that it sees. Bit n of a pick says whether it holds card n."""
        return picks

    def wants_discard(self) -> bool:
        top = self.view.discards[-1]
        if not top.number and self.rules.by_sum:
            return not (self.shedding and zeros_in(self.view.hand))
        play = self.best_play(tidy((*self.view.hand, top)))
        return play is not None and top in plays.from_hand(self.own, play)

    def best_play(self, hand: Cards) -> Move | None:
        if len(hand) < 2 or not (options := list(self._plays(hand))):
            return None
        now, last_turn, best, most = self.points(self.own), bool(self.view.out), None, 0.0
        for move, used, sets in options:
            worth: float = self.points(sets) - now
            enough = len(sets) - len(self.own) >= self.missing
            if not last_turn:
                worth += A_NEEDED_SET * min(len(sets) - len(self.own), max(self.missing, 0))
                worth += len(used) * (2 if enough else -0.5)
                if not used[-1].number:
                    worth -= 2
                if enough and len(used) == len(hand) - 1:
                    worth += GOING_OUT
            if worth > most:
                best, most = move, worth
        return best

    def _plays(self, hand: Cards) -> Iterator[tuple[Move, Cards, tuple[Cards, ...]]]:
        """Some good plays, each with the cards that it uses and the sets that it leaves."""
        rules, own, most = self.rules, self.own, len(hand) - 1
        if not rules.by_sum:
            table = self.view.sets
            for move in plays.plays(rules, self.view.round, self.seat, hand, table):
                used = plays.from_hand(own, move)
                if self.noticed(used, [2 ** len(used) - 1]):
                    yield move, used, plays.after(move, self.seat, hand, table)[1][self.seat]
            return
        numbers = tuple([card for card in hand if card.number])
        sums = _sums(numbers)
        wild = len(numbers) < len(hand) or any(not held[-1].number for held in own)
        if not (wild or rules.target or sums.count(0) > 1):
            return

        def biggest(low: int, high: int, fewest: int, room: int) -> list[Cards]:
            """Of the picks with such a sum, a short one that scores well, and the longest."""
            if fewest > room:
                return []
            fits = [
                bits
                for bits, added in enumerate(sums)
                if low <= added <= high and fewest <= bits.bit_count() <= room
            ]
            fits = self.noticed(numbers, fits)
            if len(fits) > 2:
                fits = [max(fits, key=short_and_high), max(fits, key=int.bit_count)]
            return [picked(numbers, bits) for bits in fits]

        def short_and_high(bits: int) -> int:
            first, last = numbers[(bits & -bits).bit_length() - 1], numbers[bits.bit_length() - 1]
            return max(first.number, last.number) - bits.bit_count()

        target = rules.target
        cancelling = biggest(0, 0, 2, most) if sums.count(0) > 1 else []
        lays = biggest(target, target, self.size, most) if cancelling or target else []
        for zero in dict.fromkeys(hand[len(numbers) :]) if rules.zeros_per_set else ():
            low, high = reach(rules, (zero,))
            lays += [
                (*cards, zero)
                for cards in biggest(target - high, target - low, self.size - 1, most - 1)
            ]
        for cards in lays:
            yield Move("lay", cards), cards, (*own, cards)
        for index, held in enumerate(own):
            if not held[0].number:
                continue
            extras, others = cancelling, (*own[:index], *own[index + 1 :])
            if not held[-1].number:
                (low, high), added = reach(rules, zeros_in(held)), total(held) - target
                extras = biggest(-added - high, -added - low, 1, most)
            elif self.shedding and len(numbers) < len(hand) and rules.zeros_per_set:
                extras = [*extras, hand[-1:]]
            for cards in extras:
                yield Move("add", cards, (), held[0]), cards, (*others, tidy(held + cards))
            spare = len(held) + most - 2 * self.smallest
            if (
                (extras or target)
                and spare >= 0
                and self.smallest < len(held) <= plays.LONGEST_SPLIT
            ):
                for move in plays.splits(rules, Picks(rules, hand, most), hand, held):
                    yield move, plays.from_hand(own, move), (*others, *move.groups)

    def best_swap(self, play: Move | None) -> Move | None:
        """A swap for a zero, for points, for a new set or for a better number of cards."""
        view, rules = self.view, self.rules
        if not rules.by_sum:
            return None if play else Planner(view).simple_swap()
        hand = without(view.hand, plays.from_hand(self.own, play)) if play else view.hand
        missing = self.missing - (play is not None and play.verb != "add")
        numbers = tuple([card for card in hand if card.number])
        if not numbers or (missing <= 0 and len(hand) == 1 and play):
            return None
        gives: dict[int, list[tuple[int, int, int]]] = {}  # by sum: bits, count, largest
        for i, one in enumerate(numbers):
            gives.setdefault(one.value, []).append((1 << i, 1, one.number))
            for j, two in enumerate(numbers[:i]):
                pair = 1 << i | 1 << j, 2, max(one.number, -two.value)
                gives.setdefault(one.value + two.value, []).append(pair)
        # Which picks each further card would turn into a set.
        completes: dict[int, list[int]] = {}
        fewest = (self.smallest if play else self.size) - 1
        for bits, added in enumerate(_sums(numbers)):
            if bits.bit_count() >= fewest:
                completes.setdefault(rules.target - added, []).append(bits)

        a_card = 0 if view.out else 1 if missing > 0 else -2
        a_set = 0 if view.out or missing <= 0 else A_NEEDED_SET
        wants_zero = len(hand) - len(numbers) < max(missing, 1) and (len(hand) > 1 or missing > 0)
        a_zero = A_ZERO if wants_zero else 0
        going_out = GOING_OUT if missing <= 0 and not view.out else 0
        even, held_now, best, most = rules.even_swaps, len(hand), None, 0.0
        for seat, sets in enumerate(view.sets):
            a_point = 1 if seat == self.seat else -RIVALS_POINT
            for held in () if seat in view.out else sets:
                if not held[0].number or (play and seat == self.seat and play.verb != "lay"):
                    continue
                scores = max([card.number for card in held])
                for taken, needs, zeros, rest, largest in takes(held, rules.target):
                    if not (zeros or needs in gives):
                        continue
                    if zeros:
                        low, high = reach(rules, zeros)
                        least, most_given = needs - high, needs - low
                        fitting = [g for s in gives if least <= s <= most_given for g in gives[s]]
                    else:
                        fitting = gives[needs]
                    wild = 0 if taken[-1].number else a_zero
                    wanted = [card for card in taken if card.number and card.value in completes]
                    for bits, count, top in fitting:
                        more = len(taken) - count
                        if rest + count < self.smallest or (even and more):
                            continue
                        worth: float = wild + a_card * more
                        worth += a_point * ((top if top > largest else largest) - scores)
                        if held_now + more == 1:
                            worth += going_out
                        for card in wanted:
                            for pick in completes[card.value]:
                                if not pick & bits and pick.bit_count() + 1 < held_now + more:
                                    worth += a_set + max(card.number, 5)
                                    break
                            else:
                                continue
                            break
                        if worth > most:
                            best, most = (seat, held, bits, taken), worth
        if best is None:
            return None
        seat, held, bits, taken = best
        move = Move(
            "swap", picked(numbers, bits), taken, plays.name_for_swap(view.sets, held, taken)
        )
        if seat == self.seat and len(zeros_in(taken)):
            left = plays.after(move, seat, view.hand, view.sets)[1][seat]
            if self.points(self.own) - self.points(left) > most + A_ZERO:
                return None
        return move

    def least_useful(self, rng: Random) -> Cards:
        """The card that is in the fewest picks which one more card could make a set."""
        hand, highest = self.view.hand, self.rules.highest
        if not self.rules.by_sum:
            hopes = Planner(self.view).hopes
            return (max(hand, key=lambda card: hopes(without(hand, [card])) + rng.random()),)
        uses = {card: rng.random() + (0 if card.number else 1000) for card in hand}
        for cards in combinations(hand, min(self.size, len(hand)) - 1):
            if abs(total(cards) - self.rules.target) <= highest:
                for card in cards:
                    uses[card] += 1
        return (min(uses, key=uses.__getitem__),)


class CasualTurn(Turn):
    def __init__(self, view: AbsoluteView, rng: Random) -> None:
        super().__init__(view)
        self.rng = rng

    def noticed(self, cards: Cards, picks: list[int]) -> list[int]:
        return [bits for bits in picks if self._sees(picked(cards, bits))]

    def _sees(self, cards: Cards) -> bool:
        # What it sees before the draw, it still sees after it.
        luck = crc32(f"{self.seat} {self.view.turns} {cards}".encode()) / 2**32
        return luck < SEES_PAIR * EACH_MORE ** (len(cards) - 2)

    def best_swap(self, play: Move | None) -> Move | None:
        return super().best_swap(play) if self.rng.random() < TRIES_SWAPS else None


class CasualAbsolute(GreedyAbsolute):
    """It misses sets, long ones most, and seldom looks for a swap."""

    def turn(self, view: AbsoluteView, rng: Random) -> Turn:
        return CasualTurn(view, rng)

    def reason(self, view: AbsoluteView, move: Move) -> str:
        return GreedyAbsolute().describe(view, move)
