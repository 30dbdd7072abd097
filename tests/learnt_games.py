"""Games with no `outlook`, whose sensible play is known."""

import cardkit
from cardkit import NOBODY, OWNER, Card, Move, Pile, option


class Draft(cardkit.Engine):
    """Keep a card and pass the rest on. A second of a kind scores 2. `odd` cards may score more."""

    player_counts = (3,)
    odd = option(1, low=-9, high=9)
    order = option(0, help="It changes only the luck of the deal and of practice.", low=0, high=99)
    stock = Pile(seen_by=NOBODY)
    hands = Pile(each_seat=True, seen_by=OWNER)
    kept = Pile(each_seat=True)

    def cards(self):
        return [Card(name) for name in ("odd", *"abcdefgh") for _ in range(4)]

    def set_up(self):
        self.stock = self.shuffled(self.cards(), f"deal {self.order}")
        for hand in self.hands:
            self.deal(self.stock, hand, 4)

    def moves(self, seat):
        return [Move("keep", card) for card in self.hands[seat]]

    def play(self, seat, move):
        self.transfer(move.card, self.hands[seat], self.kept[seat])
        self.end_turn()
        if self.current == 0:
            self.hands = self.hands[1:] + self.hands[:1]
        if len(self.hands[0]) == 1 and self.current == 0:
            for one, cards in enumerate(self.kept):
                pairs = len(cards) - len(set(cards))
                self.score(one, 2 * pairs + (self.odd - 1) * cards.count(Card("odd")))
            self.finish()


class Luck(cardkit.Engine):
    """Turn up cards until you bank them. A number that comes twice loses them all."""

    player_counts = (2,)
    stock = Pile(seen_by=NOBODY)
    row = Pile()

    def cards(self):
        return [number for number in range(1, 11) for _ in range(number)]

    def set_up(self):
        self.stock = self.shuffled(self.cards())

    def moves(self, seat):
        return ["flip", "bank"]

    def play(self, seat, move):
        if move == "flip":
            self.deal(self.stock, self.row)
            if len(set(self.row)) == len(self.row):
                return
        else:
            self.score(seat, sum(self.row))
        self.row = []
        self.set_up()
        self.end_turn()
        if max(self.scores) >= 60:
            self.finish()


class _Toss(cardkit.Engine):
    player_counts = (4,)
    odds = option(4, low=0, high=10)

    def cards(self):
        return range(10)

    def set_up(self):
        pass

    def moves(self, seat):
        return ["toss"]

    def lucky(self):
        return self.shuffled(self.cards())[0] < self.odds


class Pointless(_Toss):
    """Call heads or tails. It changes nothing."""

    def moves(self, seat):
        return ["heads", "tails"]

    def play(self, seat, move):
        self.finish(0 if self.lucky() else 1)


class Crew(_Toss):
    """All win together, `odds` times in ten."""

    teams = ((0, 1, 2, 3),)

    def play(self, seat, move):
        self.finish(self.seats if self.lucky() else [])


class Pairs(_Toss):
    """The first pair wins `odds` times in ten."""

    teams = ((0, 2), (1, 3))

    def play(self, seat, move):
        self.finish([0, 2] if self.lucky() else [1, 3])


class UntoldPairs(_Toss):
    """As Pairs, with no teams declared."""

    play = Pairs.play


class UntoldCrew(_Toss):
    """As Crew, with no teams declared."""

    play = Crew.play


class Helping(_Toss):
    """Whoever sits after the one who gives wins."""

    player_counts = (3,)

    def moves(self, seat):
        return ["give", "keep"]

    def play(self, seat, move):
        self.score((seat + 1) % 3, move == "give")
        self.end_turn()
        if self.turns == 3:
            self.finish()
