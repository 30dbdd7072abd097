"""The Ultimate Awesome engine."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from cardkit.core.errors import IllegalMove
from cardkit.core.state import Names, State, View, leaders
from cardkit.games.awesome.deck import Card
from cardkit.games.awesome.moves import ACCEPT, CONCEDE, REJECT, SIT_OUT, Move, parse
from cardkit.games.awesome.refusals import refusal
from cardkit.games.awesome.rules import STORY_PAIRS, TIE_BREAK_IDEAS, AwesomeRules

Cards = tuple[Card, ...]


class Round(NamedTuple):
    """A judged Awesome card. It has no winner if nobody answered, or if the Judges split."""

    game: int
    awesome: Card
    ideas: Cards  # as they were shown
    idea: Card | None
    winner: int | None
    tie_break: bool


class Story(NamedTuple):
    game: int
    teller: int
    pairs: tuple[Round, ...]
    text: str  # empty if it was told aloud
    accepted: bool | None = None  # None until the vote is in, and in a tournament


@dataclass(slots=True)
class AwesomeView(View[AwesomeRules]):
    """It has no hand sizes, which would show who sat out."""

    game: int
    step: str  # "take", "switch", "present", "submit", "choose", "claim" or "vote"
    judges: tuple[int, ...]
    tied: tuple[int, ...]  # who is in the tie-break, if there is one
    turned_up: Cards  # every Awesome card of this game's draft
    on_offer: Cards
    drafted: tuple[Cards, ...]  # each seat's Awesome cards that are still to come
    awesome: Card | None
    shown: Cards
    submitted: Card | None  # your own Idea for this round
    rounds: tuple[Round, ...]
    stories: tuple[Story, ...]
    scores: tuple[int, ...]
    just_ended: str  # "round" or "story" straight after one, or else empty

    def pairs(self, seat: int) -> list[Round]:
        """What a seat has won in this game."""
        return [one for one in self.rounds if one.winner == seat and one.game == self.game]

    @property
    def coming(self) -> list[Card]:
        """The Awesome cards that this seat has yet to answer."""
        return [card for s, cards in enumerate(self.drafted) if s != self.seat for card in cards]


class Awesome(State[AwesomeRules, Move]):
    """All but the hands is replaced and never changed, so a copy may share it."""

    hands: list[list[Card]]
    game = 0
    rounds: tuple[Round, ...] = ()
    stories: tuple[Story, ...] = ()
    just_ended = ""

    def deal(self) -> None:
        rules, players = self.rules, self.players
        self.game += 1
        self.first_judge = (rules.first_judge + self.game - 1) % players
        self.judges: tuple[int, ...] = (self.first_judge,)
        awesome = self.chance.shuffled(rules.deck.cards["A"], f"awesome {self.game}")
        ideas = self.chance.shuffled(rules.deck.cards["I"], f"ideas {self.game}")
        offered, dealt = rules.awesome_each * players, rules.ideas_dealt(players) * players
        self.turned_up = self.on_offer = tuple(awesome[:offered])
        self.hands = [ideas[seat:dealt:players] for seat in range(players)]
        self.awesome_stock, self.idea_stock = awesome[offered:], ideas[dealt:]
        self.drafted: tuple[Cards, ...] = ((),) * players
        self.dropped: list[Card] = []
        self.tied: tuple[int, ...] = ()
        self.claimants: tuple[int, ...] = ()
        self._clear_round()
        self._ask("take", self.round_the_table() * rules.awesome_each)

    def _clear_round(self) -> None:
        self.awesome: Card | None = None
        self.submitted: dict[int, Card] = {}
        self.shown: Cards = ()
        self.votes: tuple[Move, ...] = ()

    def _ask(self, step: str, seats: tuple[int, ...]) -> None:
        self.step, self.waiting, self.turn = step, seats, seats[0]

    def round_the_table(self) -> tuple[int, ...]:
        return self.round_from(self.first_judge)

    def to_move(self) -> tuple[int, ...]:
        if self.outcome:
            return ()
        return self.waiting if self.step == "submit" else self.waiting[:1]

    def pairs(self, seat: int) -> list[Round]:
        return [one for one in self.rounds if one.winner == seat and one.game == self.game]

    def rounds_to_answer(self, seat: int) -> int:
        """Counting the one that is being played."""
        return 1 + sum(len(cards) for other, cards in enumerate(self.drafted) if other != seat)

    def may_sit_out(self, seat: int) -> bool:
        short = len(self.hands[seat]) < self.rounds_to_answer(seat)
        return short and self.rules.short_hands == "sit_out"

    def parse(self, text: str) -> Move:
        return parse(text, self.rules.deck)

    def legal_moves(self, seat: int) -> list[Move]:
        if seat not in self.to_move():
            return []
        step, hand = self.step, sorted(self.hands[seat])
        if step == "vote":
            return [ACCEPT, REJECT]
        if step == "switch":
            sizes = range(self.rules.switch_limit + 1)
            return [Move(step, cards) for size in sizes for cards in combinations(hand, size)]
        if step == "claim":
            won = sorted(pair.awesome for pair in self.pairs(seat))
            return [*(Move(step, cards) for cards in combinations(won, STORY_PAIRS)), CONCEDE]
        moves = [Move(step, (card,)) for card in self.choices(seat)]
        return [*moves, SIT_OUT] if step == "submit" and self.may_sit_out(seat) else moves

    def choices(self, seat: int) -> Cards:
        """The cards that this step lets a seat pick from."""
        if self.step == "claim":
            return tuple(pair.awesome for pair in self.pairs(seat))
        piles = {"take": self.on_offer, "present": self.drafted[seat], "choose": self.shown}
        return piles.get(self.step, tuple(self.hands[seat]))

    def refusal(self, move: Move, seat: int, names: Names) -> IllegalMove | None:
        return refusal(self, move, seat, names)

    def story(self, move: Move) -> str:
        return move.story

    def retold(self, move: Move, story: str) -> Move:
        return move._replace(story=story)

    def apply(self, move: Move, seat: int) -> None:
        self.turns += 1
        self.just_ended = ""
        at = self.waiting.index(seat)
        self.waiting = self.waiting[:at] + self.waiting[at + 1 :]
        self.turn = self.waiting[0] if self.waiting else seat
        getattr(self, f"_{self.step}")(move, seat)

    def _set_drafted(self, seat: int, cards: Cards) -> None:
        self.drafted = (*self.drafted[:seat], cards, *self.drafted[seat + 1 :])

    def _take(self, move: Move, seat: int) -> None:
        self.on_offer = tuple(card for card in self.on_offer if card not in move.cards)
        self._set_drafted(seat, self.drafted[seat] + move.cards)
        if not self.waiting:
            self._ask("switch", self.round_the_table())

    def _switch(self, move: Move, seat: int) -> None:
        self._replace(seat, move.cards, len(move.cards))
        if not self.waiting:
            self._ask("present", self.judges)

    def _replace(self, seat: int, old: Cards, count: int) -> None:
        kept = [card for card in self.hands[seat] if card not in old]
        self.hands[seat] = kept + self.idea_stock[:count]
        self.idea_stock, self.dropped = self.idea_stock[count:], [*self.dropped, *old]

    def _present(self, move: Move, seat: int) -> None:
        (self.awesome,) = move.cards
        self._set_drafted(seat, tuple(card for card in self.drafted[seat] if card != self.awesome))
        self._ask("submit", self.round_from(seat)[1:])

    def _submit(self, move: Move, seat: int) -> None:
        for card in move.cards:
            self.hands[seat].remove(card)
            self.submitted = {**self.submitted, seat: card}
        if self.waiting:
            return
        if not self.submitted:
            self._end_round(None)
            return
        # Sorted first, so that the order owes nothing to who answered, or when.
        ideas = sorted(self.submitted.values())
        self.shown = tuple(self.chance.shuffled(ideas, f"round {len(self.rounds)}"))
        self._ask("choose", self.judges)

    def _choose(self, move: Move, seat: int) -> None:
        self.votes += (move,)
        if not self.waiting:
            self._end_round(move.cards[0] if len(set(self.votes)) == 1 else None)

    def _end_round(self, idea: Card | None) -> None:
        assert self.awesome
        winner = next((seat for seat, card in self.submitted.items() if card == idea), None)
        self.rounds += (Round(self.game, self.awesome, self.shown, idea, winner, bool(self.tied)),)
        self.just_ended = "round"
        self._clear_round()
        if self.tied and winner is not None:
            self._start_claims()
        elif self.tied:
            self._tie_break()
        else:
            judge, *others = self.round_from(self.judges[0] + 1)
            stop = self.rules.short_hands == "stop" and not all(self.hands[s] for s in others)
            if self.drafted[judge] and not stop:
                self.judges = (judge,)
                self._ask("present", self.judges)
            else:
                self._count_up()

    def _count_up(self) -> None:
        ahead = leaders(self.scores())
        if len(ahead) == 1 or self.rules.tournament_games > 1:
            self._start_claims()
        elif len(ahead) == self.players:
            self.finish("tied")
        else:
            self.tied = tuple(seat for seat in self.round_the_table() if seat in ahead)
            self.judges = tuple(seat for seat in self.round_the_table() if seat not in ahead)
            for seat in self.tied:
                self._replace(seat, tuple(self.hands[seat]), TIE_BREAK_IDEAS)
            self._tie_break()

    def _tie_break(self) -> None:
        # Each split uses one of the three new Ideas.
        if not self.hands[self.tied[0]]:
            self.finish("tied")
            return
        self.awesome, *self.awesome_stock = self.awesome_stock
        self._ask("submit", self.tied)

    def _start_claims(self) -> None:
        self.tied = self.judges = ()
        able = [seat for seat in self.round_the_table() if len(self.pairs(seat)) >= STORY_PAIRS]
        self.claimants = tuple(sorted(able, key=lambda seat: -len(self.pairs(seat))))
        self._next_claim()

    def _next_claim(self) -> None:
        if self.claimants:
            self._ask("claim", self.claimants[:1])
            self.claimants = self.claimants[1:]
        elif self.rules.tournament_games > 1:
            self._next_game()
        else:
            self.finish("tied")

    def _claim(self, move: Move, seat: int) -> None:
        if move == CONCEDE:
            self._next_claim()
            return
        pairs = tuple(pair for pair in self.pairs(seat) if pair.awesome in move.cards)
        self.stories += (Story(self.game, seat, pairs, move.story),)
        if self.rules.tournament_games > 1:
            self.just_ended = "story"
            self._next_game()
        else:
            self._ask("vote", tuple(other for other in self.round_the_table() if other != seat))

    def _vote(self, move: Move, seat: int) -> None:
        self.votes += (move,)
        if self.waiting:
            return
        accepted = 2 * self.votes.count(REJECT) <= len(self.votes)
        *earlier, story = self.stories
        self.stories, self.votes = (*earlier, story._replace(accepted=accepted)), ()
        if accepted:
            self.finish("won", [story.teller])
        else:
            self._next_claim()

    def _next_game(self) -> None:
        if self.game < self.rules.tournament_games:
            self.deal()
        elif len(ahead := leaders(self.scores())) == 1:
            self.finish("won", ahead)
        else:
            self.finish("tied")

    def scores(self) -> list[int]:
        winners = [one.winner for one in self.rounds]
        return [winners.count(seat) for seat in range(self.players)]

    def census(self) -> list[str]:
        judged = [(one.awesome, *one.ideas) for one in self.rounds if one.game == self.game]
        piles: list[Iterable[Card | None]] = [*self.hands, *self.drafted, *judged, self.dropped]
        piles += [self.on_offer, self.awesome_stock, self.idea_stock, self.submitted.values()]
        return [str(card) for pile in (*piles, [self.awesome]) for card in pile if card]

    def view(self, seat: int | None) -> AwesomeView:
        return AwesomeView(
            *self.seen_by(seat),
            game=self.game,
            step=self.step,
            judges=self.judges,
            tied=self.tied,
            turned_up=self.turned_up,
            on_offer=self.on_offer,
            drafted=self.drafted,
            awesome=self.awesome,
            shown=self.shown,
            submitted=None if seat is None else self.submitted.get(seat),
            rounds=self.rounds,
            stories=self.stories,
            scores=tuple(self.scores()),
            just_ended=self.just_ended,
        )
