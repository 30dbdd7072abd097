"""Small games, each of which hides something in a way of its own."""

from collections import namedtuple

import cardkit
from cardkit import NOBODY, OTHERS, OWNER, Move, Pile, State

Spark = namedtuple("Spark", "colour number")


class _Base(cardkit.Engine):
    player_counts = (2,)
    stock = Pile(seen_by=NOBODY)
    hands = Pile(each_seat=True, seen_by=OWNER)
    held = 1

    def cards(self):
        return range(1, 13)

    def set_up(self):
        self.stock = self.shuffled(self.cards())
        for hand in self.hands:
            self.deal(self.stock, hand, self.held)

    def names(self):
        return [Move("name", target=card) for card in dict.fromkeys(self.cards())]

    def judge(self, right):
        self.finish([0] if right else [1])


class TwoDecks(_Base):
    def set_up(self):
        self.stock = self.shuffled(self.cards()[6:] if self.rounds_played else self.cards()[:6])

    def moves(self, seat):
        return ["high", "low"] if self.rounds_played else ["deal"]

    def play(self, seat, move):
        if move == "deal":
            return self.next_round()
        self.judge((self.stock[-1] > 6) == (move == "high"))


class OnTop(_Base):
    def moves(self, seat):
        return ["put"] if self.hands[0] else self.names()

    def play(self, seat, move):
        if move == "put":
            return self.stock.append(self.hands[0].pop())
        self.judge(move.target == self.stock[-1])


class Traded(_Base):
    player_counts = (3,)
    trades = 0

    def moves(self, seat):
        return ["trade"] if self.trades < 2 else self.names()

    def play(self, seat, move):
        if move == "trade":
            self.exchange(self.trades, self.trades + 1)
            self.trades += 1
        else:
            self.judge(move.target == self.hands[2][0])


class Code(_Base):
    """The secret is state, and the last card that the player does not hold."""

    code = State(None, seen_by=NOBODY)

    def cards(self):
        return range(1, 7)

    def set_up(self):
        self.stock = self.shuffled(self.cards())
        self.deal(self.stock, self.hands[0], 5)
        self.code = self.stock[0] * 10

    def moves(self, seat):
        return self.names()

    def play(self, seat, move):
        self.judge(10 * move.target - 5 < self.code < 10 * move.target + 5)


class Peek(_Base):
    peeked = False

    def moves(self, seat):
        return self.names() if self.peeked else ["peek"]

    def play(self, seat, move):
        if move == "peek":
            self.peeked = True
            return self.show(self.hands[1], to=0)
        self.judge(move.target == self.hands[1][0])


class PeekByState(_Base):
    saw = State(None, "You saw", seen_by=OWNER)

    def moves(self, seat):
        if self.turns:
            return self.names()
        return ["peek"] if self.saw is None else ["ok"]

    def next_seat(self):
        return 0

    def play(self, seat, move):
        if move == "peek":
            self.saw = f"It is {self.hands[1][0]}"
        elif move == "ok":
            self.end_turn()
        else:
            self.judge(move.target == self.hands[1][0])


class Spy(_Base):
    player_counts = (6,)

    def cards(self):
        return ["spy", "a", "a", "a", "a", "a"]

    def set_up(self):
        self.hands = [[card] for card in self.shuffled(self.cards())]

    def moves(self, seat):
        return ["end"]

    def play(self, seat, move):
        self.finish()


class Odds(_Base):
    """Cards are played, drawn and told of, from a deck with equal cards. All moves are public."""

    held = 2
    played = Pile()

    def cards(self):
        return [1, 1, 2, 3, 3, 4, 5]

    def moves(self, seat):
        return ["total", *(Move("play", card) for card in self.hands[seat])]

    def play(self, seat, move):
        if move == "total":
            self.say("The total is {even}.", even="odd" if sum(self.hands[seat]) % 2 else "even")
        else:
            self.transfer(move.card, self.hands[seat], self.played)
            self.deal(self.stock, self.hands[seat])
        self.end_turn()
        if self.turns == 5:
            self.finish()


class Twins(_Base):
    """A card goes under the stock, and its equal may be drawn."""

    spelling = "tuck {}"

    def cards(self):
        return [1, 2, 3] * 3

    def moves(self, seat):
        return [self.spelling.format(self.hands[seat][0])]

    def play(self, seat, move):
        self.stock.insert(0, self.hands[seat].pop())
        self.hands[seat].append(self.stock.pop())
        self.end_turn()
        if self.turns == 4:
            self.finish()


class Tuck(_Base):
    """Every way to put a card away."""

    held = 2
    open = Pile()

    def moves(self, seat):
        card = self.hands[seat][0]
        verbs = ("tuck", "under", "lay", "boast", "last")
        return [f"give {card}", *(Move(verb, card) for verb in verbs)]

    def play(self, seat, move):
        hand = self.hands[seat]
        if move.verb == "under":
            self.transfer(move.card, hand, self.stock, bottom=True)
        elif move.verb == "tuck":
            self.stock.insert(0, hand.pop(0))
        elif move.verb in ("lay", "last"):
            self.open.append(hand.pop(0))
        elif move.verb != "boast":
            self.hands[1 - seat].append(hand.pop(0))
        self.end_turn()
        if move.verb == "last":
            self.next_round()
        if self.turns == 2:
            self.finish()


class Mastermind(_Base):
    """Only sentences tell of the secret."""

    player_counts = (1,)
    code = State((), seen_by=NOBODY)

    def cards(self):
        return range(1, 7)

    def set_up(self):
        self.code = tuple(self.shuffled(self.cards())[:4])

    def moves(self, seat):
        return [f"{a} {b} {c} {d}" for a in "123" for b in "234" for c in "456" for d in "156"]

    def play(self, seat, move):
        tried = list(map(int, move.verb.split()))
        right = sum(one == other for one, other in zip(tried, self.code, strict=True))
        self.say("{right} right, {near} near.", right=right, near=len({*tried} & {*self.code}))
        self.end_turn()
        if self.turns == 8:
            self.finish()


class _Fireworks(_Base):
    """Clues about a hand that its owner cannot see, in sentences alone."""

    held = 4
    hands = Pile(each_seat=True, seen_by=OTHERS)
    played = Pile()
    teams = ((0, 1),)

    def cards(self):
        numbers = (1, 1, 1, 2, 2, 3, 3, 4)
        return [cardkit.Card(f"{c}{n}", colour=c, number=n) for c in "rgb" for n in numbers]

    def moves(self, seat):
        clues = [Move("tell", target=what) for what in (*"rgb", 1, 2, 3, 4)]
        return clues + [Move("play", target=place) for place in range(len(self.hands[seat]))]

    def play(self, seat, move):
        if move.verb == "tell":
            cards = enumerate(self.hands[1 - seat])
            places = [at for at, card in cards if move.target in (card.colour, card.number)]
            self.say("At {places}.", places=str(places))
        else:
            self.played.append(self.hands[seat].pop(move.target))
            self.deal(self.stock, self.hands[seat])
        self.end_turn()
        if self.turns == 24:
            self.finish()


class Auction(_Base):
    """Secret bids, from chips that only their owner sees."""

    player_counts = (3,)
    chips = State(11, "Chips", each_seat=True, seen_by=OWNER)
    bids = State(None, "Bid", each_seat=True, seen_by=OWNER)

    def to_move(self):
        return [seat for seat in self.seats if self.bids[seat] is None]

    def moves(self, seat):
        return [f"bid {n}" for n in range(min(4, self.chips[seat] + 1))]

    def play(self, seat, move):
        self.bids[seat] = int(move.verb.split()[1])
        self.chips[seat] -= self.bids[seat]
        if not self.to_move():
            self.score(self.bids.index(max(self.bids)), 1)
            self.say("The bids came to {total}.", total=sum(self.bids))
            self.bids = [None] * 3
            self.end_turn()
        if self.turns == 5:
            self.finish()


class Fireworks(_Fireworks):
    """With cards that are `Card`s."""


class Sparks(_Fireworks):
    """The same, with cards that are tuples."""

    def cards(self):
        return [Spark(card.colour, card.number) for card in super().cards()]


class Dice(_Base):
    """Secret dice, which a sentence gives away at the end of each round."""

    dice = State((), "Dice", each_seat=True, seen_by=OWNER)

    def set_up(self):
        for seat in self.seats:
            self.dice[seat] = tuple(self.shuffled(self.cards())[0] for _ in range(5))

    def moves(self, seat):
        return ["show"]

    def play(self, seat, move):
        self.say("They were {dice}.", dice=str(self.dice))
        self.end_turn()
        self.finish(0) if self.rounds_played == 3 else self.next_round()


class Builder(_Base):
    """Each seat shuffles what it has bought into a deck of its own."""

    decks = Pile(each_seat=True, seen_by=NOBODY)
    used = Pile(each_seat=True)
    shop = Pile()

    def cards(self):
        return [1] * 10 + [0] * 4 + [2] * 8

    def set_up(self):
        self.shop = [2] * 8
        for seat in self.seats:
            self.used[seat] = [1] * 5 + [0] * 2
            self.fill(seat)

    def fill(self, seat):
        while len(self.hands[seat]) < 3:
            if not self.decks[seat]:
                self.decks[seat], self.used[seat] = self.shuffled(self.used[seat]), []
            self.hands[seat].append(self.decks[seat].pop())

    def moves(self, seat):
        return ["pass", Move("buy", 2)] if self.shop and sum(self.hands[seat]) > 2 else ["pass"]

    def play(self, seat, move):
        if move != "pass":
            self.transfer(2, self.shop, self.used[seat])
            self.score(seat, 1)
        self.used[seat] += self.hands[seat]
        self.hands[seat] = []
        self.fill(seat)
        self.end_turn()
        if self.turns == 16:
            self.finish()
