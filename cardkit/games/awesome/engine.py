"""The Ultimate Awesome engine."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Any

from cardkit.core.declarations import NOBODY, OWNER, Pile, State, option, stateless
from cardkit.core.engine import Engine, leaders
from cardkit.core.errors import CardkitError
from cardkit.core.events import Names, Narrowed
from cardkit.core.rulebook import Breach
from cardkit.core.views import View
from cardkit.core.words import counted, listed
from cardkit.games.awesome import rules as book
from cardkit.games.awesome.deck import OUR_DECK, Card, Deck
from cardkit.games.awesome.moves import (
    ACCEPT,
    CONCEDE,
    REJECT,
    SIT_OUT,
    Cards,
    Judged,
    Move,
    Round,
    Story,
    pairs_won,
    parse,
)
from cardkit.games.awesome.refusals import why_not
from cardkit.games.awesome.rules import STORY_PAIRS, TIE_BREAK_IDEAS


class AwesomeView(View):
    """A view of Ultimate Awesome. It has no hand sizes, which would show who sat out."""

    @property
    def submitted(self) -> Card | None:
        """This seat's own Idea for this round."""
        return next(iter(self.answer), None)

    def pairs(self, seat: int) -> list[Round]:
        """What a seat has won in this game."""
        return pairs_won(self.rounds, self.game, seat)

    @property
    def coming(self) -> list[Card]:
        """The Awesome cards that this seat has yet to answer."""
        return [card for s, cards in enumerate(self.drafted) if s != self.seat for card in cards]


class AwesomeRules(Engine):
    """Ultimate Awesome. Extend it for a variant."""

    _view_type, _move_type = AwesomeView, Move

    # fmt: off
    short_hands: str = option(
        ("sit_out", "deal_nine", "stop"), "When Ideas run short",
        "Four players cannot play as printed: each must answer 9 rounds with 6 Ideas. Sit out: "
        "skip 3 rounds of your choice, in secret. Deal nine: start with enough Ideas. Stop: end "
        "when they run out, after 8 rounds. Three players are not short.", "assumed")
    tournament_games: int = option(
        1, "Games", "More than one makes a tournament, and points carry over.", "printed",
        low=1, high=20)
    first_judge: int = option(
        0, "First Judge", "Which player judges first. The sheet suggests the youngest.", "printed",
        high=3, seat=True)
    hand_size: int = option(
        6, "Ideas dealt", "How many secret Ideas each player gets.", "printed", low=1, high=15)
    awesome_each: int = option(
        3, "Awesome cards each", "How many times each player judges.", "printed", low=1, high=5)
    switch_limit: int = option(
        2, "Ideas to switch", "How many Ideas you may trade after the draft.", "printed", high=4)
    deck: Deck = option(
        OUR_DECK, "The cards",
        "The published cards are not ours to use, so cardkit has its own. You can bring yours.",
        "assumed", kind=Deck)
    # fmt: on

    hands: list[list[Card]] = Pile(each_seat=True, seen_by=OWNER, counted=False)
    answers: list[list[Card]] = Pile(each_seat=True, seen_by=OWNER, counted=False)
    on_offer: list[Card] = Pile()
    drafted: list[list[Card]] = Pile(each_seat=True)  # the Awesome cards that are still to come
    awesome_stock: list[Card] = Pile(seen_by=NOBODY)
    idea_stock: list[Card] = Pile(seen_by=NOBODY)
    dropped: list[Card] = Pile(seen_by=NOBODY)

    keeps_score = True
    game = State(0, lasting=True)
    rounds: tuple[Round, ...] = State((), lasting=True)
    stories: tuple[Story, ...] = State((), lasting=True)
    just_ended = State("", lasting=True)  # "round" or "story" straight after one
    step = "take"  # then "switch", "present", "submit", "choose", "claim" or "vote"
    waiting: tuple[int, ...] = ()
    judges: tuple[int, ...] = ()
    tied: tuple[int, ...] = ()  # who is in the tie-break, if there is one
    claimants: tuple[int, ...] = ()
    turned_up: Cards = ()  # every Awesome card of this game's draft
    awesome: Card | None = None
    shown: Cards = ()
    votes: tuple[Move, ...] = State((), seen_by=NOBODY)

    @stateless
    def cards(self) -> Sequence[Card]:
        return [*self.deck.cards["A"], *self.deck.cards["I"]]

    @stateless
    def ideas_dealt(self, players: int) -> int:
        """How many Ideas each player starts with."""
        to_answer = self.awesome_each * (players - 1)
        return max(self.hand_size, to_answer if self.short_hands == "deal_nine" else 0)

    @stateless
    def runs_short(self, players: int) -> bool:
        """Whether players have too few Ideas to answer every round."""
        return self.ideas_dealt(players) < self.awesome_each * (players - 1)

    def set_up(self) -> None:
        self.game += 1
        cards, players = self.cards(), self.players
        self.awesome_stock = self.shuffled(
            [c for c in cards if c.kind == "A"], f"awesome {self.game}"
        )
        ideas = self.shuffled([c for c in cards if c.kind == "I"], f"ideas {self.game}")[::-1]
        dealt = self.ideas_dealt(players) * players
        self.hands = [ideas[seat:dealt:players] for seat in self.seats]
        self.idea_stock = ideas[dealt:][::-1]
        self.turned_up = tuple(
            self.deal(self.awesome_stock, self.on_offer, self.awesome_each * players)
        )
        self.judges = self.round_the_table()[:1]
        self.ask("take", self.round_the_table() * self.awesome_each)

    @book.ORDER
    def round_the_table(self) -> tuple[int, ...]:
        """Every seat, from this game's first Judge on."""
        return self.round_from(self.first_judge + self.game - 1)

    def ask(self, step: str, seats: Sequence[int]) -> None:
        """Wait for these seats to take this step."""
        self.step, self.waiting, self.current = step, tuple(seats), seats[0]

    def to_move(self) -> Sequence[int]:
        return self.waiting if self.step == "submit" else self.waiting[:1]

    def pairs(self, seat: int) -> list[Round]:
        return pairs_won(self.rounds, self.game, seat)

    def rounds_to_answer(self, seat: int) -> int:
        """Counting the one that is being played."""
        return 1 + sum(len(cards) for other, cards in enumerate(self.drafted) if other != seat)

    @book.SIT_OUT
    def may_sit_out(self, seat: int) -> bool:
        """Whether this seat may hand in no Idea this round."""
        held = len(self.hands[seat])
        short = self.short_hands == "sit_out" and held < self.rounds_to_answer(seat)
        return not held or (short and self.runs_short(self.players))

    def moves(self, seat: int) -> Sequence[Any]:
        step = self.step
        if step == "vote":
            return [ACCEPT, REJECT]
        if step == "switch":
            hand, sizes = sorted(self.hands[seat]), range(self.switch_limit + 1)
            return [Move(step, cards) for size in sizes for cards in combinations(hand, size)]
        if step == "claim":
            won = sorted(self.choices(seat))
            return [*(Move(step, cards) for cards in combinations(won, STORY_PAIRS)), CONCEDE]
        moves = [Move(step, (card,)) for card in self.choices(seat)]
        return [*moves, SIT_OUT] if step == "submit" and self.may_sit_out(seat) else moves

    def choices(self, seat: int) -> Sequence[Card]:
        """The cards that this step lets a seat pick from."""
        if self.step == "claim":
            return [pair.awesome for pair in self.pairs(seat)]
        piles = {"take": self.on_offer, "present": self.drafted[seat], "choose": self.shown}
        return piles.get(self.step, self.hands[seat])

    def is_secret(self, seat: int, move: Any) -> bool:
        return self.step in ("switch", "submit", "choose")

    def play(self, seat: int, move: Any) -> None:
        at = self.waiting.index(seat)
        self.waiting, self.just_ended = self.waiting[:at] + self.waiting[at + 1 :], ""
        getattr(self, self.step)(seat, move)
        self.end_turn()

    def next_seat(self) -> int:
        return self.waiting[0] if self.waiting else self.current

    def take(self, seat: int, move: Any) -> None:
        self.transfer(move.cards[0], self.on_offer, self.drafted[seat])
        self.say("{seat} took “{text}”.", seat=seat, text=move.cards[0].text)
        if not self.waiting:
            self.ask("switch", self.round_the_table())

    def switch(self, seat: int, move: Any) -> None:
        self.trade(seat, move.cards, count := len(move.cards))
        said = "{seat} switched {count:Idea}." if count else "{seat} kept every Idea."
        self.say(said, seat=seat, count=count)
        if not self.waiting:
            self.ask("present", self.judges)

    def trade(self, seat: int, old: Sequence[Card], count: int) -> None:
        """Drop these Ideas, and draw so many new ones."""
        for card in list(old):
            self.transfer(card, self.hands[seat], self.dropped)
        self.deal(self.idea_stock, self.hands[seat], count)

    def present(self, seat: int, move: Any) -> None:
        self.awesome = move.cards[0]
        self.drafted[seat].remove(move.cards[0])
        self.say("{seat} presented “{text}”.", seat=seat, text=move.cards[0].text)
        self.ask("submit", self.round_from(seat)[1:])

    def submit(self, seat: int, move: Any) -> None:
        for card in move.cards:
            self.transfer(card, self.hands[seat], self.answers[seat])
        self.say("{seat} is ready.", seat=seat)  # Sitting out reads the same as answering.
        # Sorted first, so that the order owes nothing to who answered, or when.
        ideas = sorted(card for answer in self.answers for card in answer)
        if ideas and not self.waiting:
            self.shown = tuple(self.shuffled(ideas, f"round {len(self.rounds)}")[::-1])
            self.say("The Ideas were shuffled and shown.")
            for idea in ideas if self.listening else ():
                self._tell(Narrowed, (idea,), frozenset(ideas), True)
            self.ask("choose", self.judges)
        elif not self.waiting:
            self.end_round(None)

    def choose(self, seat: int, move: Any) -> None:
        self.votes += (move,)
        self.say("{seat} has voted." if self.judges[1:] else "{seat} has judged.", seat=seat)
        if not self.waiting:
            self.end_round(move.cards[0] if len(set(self.votes)) == 1 else None)

    @book.CHOOSE
    def pair_points(self, judged: Round) -> int:
        """What the winner of this round scores."""
        return 1

    def end_round(self, idea: Card | None) -> None:
        """Give the pair to the owner of this Idea, and go on. `answers` are still on the table."""
        assert self.awesome
        winner = next((seat for seat in self.seats if idea in self.answers[seat]), None)
        split = len(set(self.votes)) > 1
        judged = Round(self.game, self.awesome, self.shown, idea, winner, bool(self.tied), split)
        points = 0
        if winner is not None:
            self.score(winner, points := self.pair_points(judged))
            self._tell(Narrowed, (idea,), frozenset([idea]), True)
        self._tell(Judged, judged, points)
        self.rounds, self.just_ended = (*self.rounds, judged), "round"
        self.awesome, self.shown, self.votes = None, (), ()
        self.answers = [[] for _ in self.seats]
        if self.tied and winner is not None:
            self.start_claims()
        elif self.tied:
            self._tie_break()
        elif (judge := self.next_judge()) is None:
            self.count_up()
        else:
            self.judges = (judge,)
            self.ask("present", self.judges)

    @book.NEXT_JUDGE
    def next_judge(self) -> int | None:
        """Somebody with a card to present, or None when the judging is over."""
        judge, *others = self.round_from(self.judges[0] + 1)
        stop = self.short_hands == "stop" and not all(self.hands[seat] for seat in others)
        return judge if self.drafted[judge] and not stop else None

    def count_up(self) -> None:
        """Once all is judged, go on to a tie-break or to the stories."""
        ahead = leaders(self.scores)
        if len(ahead) == 1 or self.is_tournament:
            self.start_claims()
        elif len(ahead) == self.players:
            self._end_by(
                book.TIE, "tied", [], "Everybody has the same score, so the game is a tie."
            )
        else:
            self.tied = tuple(seat for seat in self.round_the_table() if seat in ahead)
            self.judges = tuple(seat for seat in self.round_the_table() if seat not in ahead)
            for seat in self.tied:
                self.trade(seat, self.hands[seat], TIE_BREAK_IDEAS)
            self._tie_break()

    def _tie_break(self) -> None:
        if sum(one.tie_break for one in self.rounds) == TIE_BREAK_IDEAS:
            self._end_by(
                book.TIE, "tied", [], "The Judges disagreed three times, so the game is a tie."
            )
        elif not (self.awesome_stock and all(self.hands[seat] for seat in self.tied)):
            self._end_by(book.TIE, "tied", [], "The cards have run out, so the game is a tie.")
        else:
            self.awesome = self.awesome_stock.pop()
            self.say("A tie-break for {seats}: “{text}”.", seats=self.tied, text=self.awesome.text)
            self.ask("submit", self.tied)

    def start_claims(self) -> None:
        """Let those with enough pairs tell a story, the leader first."""
        self.tied = self.judges = ()
        able = [seat for seat in self.round_the_table() if len(self.pairs(seat)) >= STORY_PAIRS]
        points = [sum(map(self.pair_points, self.pairs(seat))) for seat in self.seats]
        standings = points if self.is_tournament else self.scores
        self.claimants = tuple(sorted(able, key=lambda seat: -standings[seat]))
        self._next_claim()

    def _next_claim(self) -> None:
        if self.claimants:
            self.ask("claim", self.claimants[:1])
            self.claimants = self.claimants[1:]
        elif self.is_tournament:
            self._next_game()
        else:
            tie = "Nobody could claim the win with a story, so the game is a tie."
            self._end_by(book.CLAIM, "tied", [], tie)

    def claim(self, seat: int, move: Any) -> None:
        if move == CONCEDE:
            self.say("{seat} has no story to tell.", seat=seat)
            self._next_claim()
            return
        pairs = tuple(pair for pair in self.pairs(seat) if pair.awesome in move.cards)
        self.stories += (Story(self.game, seat, pairs, move.story),)
        said = "{seat} told a story. “{story}”" if move.story else "{seat} told a story aloud."
        self.say(said, seat=seat, story=move.story)
        if self.is_tournament:
            self.just_ended = "story"
            self._next_game()
        else:
            self.ask("vote", [other for other in self.round_the_table() if other != seat])

    def vote(self, seat: int, move: Any) -> None:
        *earlier, story = self.stories
        self.votes += (move,)
        if move == ACCEPT:
            self.say("{seat} accepted {teller:name}'s story.", seat=seat, teller=story.teller)
        else:
            self.say("{seat} rejected {teller:name}'s story.", seat=seat, teller=story.teller)
        if self.waiting:
            return
        accepted = 2 * self.votes.count(REJECT) <= len(self.votes)
        self.stories, self.votes = (*earlier, story._replace(accepted=accepted)), ()
        if accepted:
            self._end_by(book.CLAIM, "won", [story.teller], "{seats} told the story, and wins.")
        else:
            self.say("Most rejected it, so the claim fails.")
            self._next_claim()

    def _next_game(self) -> None:
        ahead, total = leaders(self.scores), counted(max(self.scores), "point")
        if self.game < self.tournament_games:
            self.next_round()
            self.say("Game {game} is dealt.", game=self.game)
        elif ahead[1:]:
            tie = "The highest totals are equal, so the tournament is a tie."
            self._end_by(book.STANDINGS, "tied", [], tie)
        else:
            self._end_by(
                book.STANDINGS, "won", ahead, f"{{seats}} wins the tournament with {total}."
            )

    @property
    def is_tournament(self) -> bool:
        return self.tournament_games > 1

    @property
    def single_game(self) -> bool:
        return not self.is_tournament

    def arrange(self, position: dict[str, Any]) -> None:
        raise CardkitError("This game starts from a deal, not a position. Give it a seed.")

    def check(self, players: int) -> None:
        if self.rules.overriding("next_seat"):
            raise CardkitError("Here the Judge decides who moves, so override next_judge instead.")
        if self.first_judge >= players:
            raise CardkitError(
                f"The First Judge is Player {self.first_judge + 1}, but only {players} are playing."
            )
        awesome = self.awesome_each * players
        ideas = players * (self.ideas_dealt(players) + self.switch_limit)
        if self.single_game:
            # Only four players can have two Judges, who may split again and again.
            awesome += TIE_BREAK_IDEAS if players > 3 else 1
            ideas += TIE_BREAK_IDEAS * (players - 1)
        kinds = [card.kind for card in self.cards()]
        lacks = {"Awesome card": awesome - kinds.count("A"), "Idea card": ideas - kinds.count("I")}
        if short := [counted(count, kind) for kind, count in lacks.items() if count > 0]:
            raise CardkitError(
                f"This deck lacks {listed(short)}. {players} players may need {awesome} Awesome "
                f"cards and {ideas} Idea cards, and it has {self.deck}."
            )

    def last_resort(self, seat: int) -> Sequence[Any]:
        return {"submit": [SIT_OUT], "claim": [CONCEDE]}.get(self.step) or self.moves(seat)[:1]

    def _parse(self, text: str) -> Move:
        return parse(text, self.deck)

    def _why_not(self, seat: int, move: Any, names: Names) -> Breach | None:
        return why_not(self, move, seat)

    def laid_out(self) -> Iterable[Card]:
        judged = [(one.awesome, *one.ideas) for one in self.rounds if one.game == self.game]
        return [card for cards in (*judged, [self.awesome]) for card in cards if card]
