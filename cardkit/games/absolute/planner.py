"""Planning a turn through all its legal moves: a shortlist for the search bot, and reasons."""

from collections.abc import Sequence
from functools import cache
from heapq import nlargest
from random import Random

from cardkit.core.stopping import check_stop
from cardkit.core.words import counted
from cardkit.games.absolute import plays
from cardkit.games.absolute.engine import AbsoluteView
from cardkit.games.absolute.moves import HOLD, Move
from cardkit.games.absolute.plays import Table
from cardkit.games.absolute.sets import Cards, Picks, without, zeros_in

# What things are worth, in points.
A_NEEDED_SET, GOING_OUT, A_ZERO, RIVALS_POINT = 6, 12, 4, 0.25
MOVES_PLANNED, PLAYS_PLANNED, SHORTLIST = 8, 2, 3


class Planner:
    def __init__(self, view: AbsoluteView) -> None:
        self.view, self.rules, self.seat = view, view.ask, view.seat or 0
        self.points = cache(self.rules.points_of)

    def after(self, move: Move) -> tuple[Cards, Table]:
        return plays.after(move, self.seat, self.view.hand, self.view.sets)

    def shedding(self, table: Table) -> bool:
        return len(table[self.seat]) >= self.rules.sets_to_go_out

    def worth(self, hand: Cards, table: Table) -> float:
        check_stop()
        own, held = table[self.seat], len(hand)
        worth = (1 + RIVALS_POINT) * self.points(own) - RIVALS_POINT * sum(map(self.points, table))
        if self.view.out:
            if held == 1 and self.shedding(table):
                worth += self.rules.going_out_bonus
            return worth - held * self.rules.hand_penalty
        worth += A_NEEDED_SET * min(len(own), self.rules.sets_to_go_out)
        if self.shedding(table) and held == 1:
            return worth + GOING_OUT
        zeros = len(zeros_in(hand)) if self.rules.by_sum else 0
        if self.shedding(table):
            return worth + A_ZERO * min(zeros, 1) - 2 * held
        return worth + A_ZERO * min(zeros, self.rules.sets_to_go_out - len(own)) + held

    def shortlist(self, moves: Sequence[Move], rng: Random) -> list[Move]:
        if self.view.step in ("draw", "keep"):
            return list(moves) if self.view.step == "draw" else []
        changes = (move for move in moves if move.verb not in ("discard", "hold"))
        likely = nlargest(MOVES_PLANNED, changes, key=lambda move: self.promise(*self.after(move)))
        best = nlargest(SHORTLIST, likely, key=lambda move: self.plan(*self.after(move)))
        discards = [move for move in moves if move.verb == "discard"]
        discards.sort(key=lambda m: rng.random() - self.hopes(without(self.view.hand, m.cards)))
        best += discards[:1] if best else discards[:2]
        return [*best, HOLD] if HOLD in moves else best

    def simple_swap(self) -> Move | None:
        """The swap of one card that gains most at once, if any gains."""
        view = self.view
        swaps = plays.swaps(self.rules, view.hand, view.sets, view.out, most=1)
        best = max(swaps, key=lambda move: self.worth(*self.after(move)), default=None)
        gains = best and self.worth(*self.after(best)) > self.worth(view.hand, view.sets)
        return best if gains else None

    def promise(self, hand: Cards, table: Table) -> float:
        """A quick guess at a swap: a big card in hand may head a set."""
        return self.worth(hand, table) + 0.2 * max(card.number for card in hand)

    def plan(self, hand: Cards, table: Table) -> float:
        """The best that plays can make of this hand."""
        moves = plays.plays(self.rules, self.view.round, self.seat, hand, table)
        results = (plays.after(move, self.seat, hand, table) for move in moves)
        likely = nlargest(PLAYS_PLANNED, results, key=lambda result: self.worth(*result))
        return max([self.worth(hand, table), *(self.plan(*result) for result in likely)])

    def hopes(self, hand: Cards) -> float:
        """Roughly, how many different draws would make a set with this hand."""
        rules, own = self.rules, self.view.sets[self.seat]
        size = rules.min_set if own else rules.first_set_size(self.view.round)
        if not rules.by_sum:
            draws = {card.face: card for card in rules.cards()}.values()
            picks = Picks(rules, hand, size - 1)
            return sum(1 for card in draws if picks.completing((card,), size))
        wanted = sum(
            1
            for missing, picks in Picks(rules, hand, len(hand)).by_sum.items()
            if abs(missing - rules.target) <= rules.highest
            and any(len(cards) >= size - 1 for cards in picks)
        )
        return wanted + 20 * len(zeros_in(hand))

    def start(self, kept: Cards) -> float:
        """What some kept cards are worth at the start of a round."""
        size = self.rules.first_set_size(self.view.round + 1)
        ready = Picks(self.rules, kept, len(kept)).completing((), size)
        best = max((self.rules.set_score(cards) for cards in ready), default=0)
        return 3 * best + sum(card.number - 5 for card in kept) / 2

    def explain(self, move: Move) -> str:
        view, (hand, table) = self.view, self.after(move)
        gain = self.points(table[self.seat]) - self.points(view.sets[self.seat])
        if len(hand) == 1 and self.shedding(table):
            return "Then you can discard your last card and go out."
        if self.rules.by_sum and len(zeros_in(hand)) > len(zeros_in(view.hand)):
            return "It wins you a wild zero."
        if gain > 0:
            return f"It scores {counted(gain, 'more point')} for you."
        if move.verb == "swap" and plays.plays(self.rules, view.round, self.seat, hand, table):
            return "It gets you what you need for a play this turn."
        if len(table[self.seat]) > len(view.sets[self.seat]):
            return "It gives you another set."
        if len(hand) < len(view.hand):
            return "It leaves you fewer cards, so you are nearer to going out."
        if len(hand) > len(view.hand):
            return "It gives you one more card to make sets with."
        return "It leaves you with better cards than before, or a rival with a worse set."
