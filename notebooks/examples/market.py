"""A drafting game with its cards in a spreadsheet. To play it: cardkit serve --load market.py"""

import cardkit
from cardkit import NOBODY, OWNER, Move, Pile, option


@cardkit.add_game
class Market(cardkit.Engine):
    """Fill your bag with the goods that go best together.

    Everybody gets {cards_each:card}. All pick one in secret, show it, and pass the rest left.
    When the hands are empty, each card scores what it says. The most points win.
    """

    player_counts = (2, 3, 4)
    keeps_score = True
    deck = cardkit.Deck("market.csv")
    cards_each = option(6, "Cards each", low=1, high=9)
    stock = Pile(seen_by=NOBODY, layout="none")
    hands = Pile(each_seat=True, seen_by=OWNER)
    pick = Pile(each_seat=True, seen_by=OWNER, layout="none")
    bags = Pile(each_seat=True)

    def check(self, players):
        if len(self.deck) < players * self.cards_each:
            raise cardkit.CardkitError(f"{players} players need {players * self.cards_each} cards.")

    def set_up(self):
        self.stock = self.shuffled(self.deck)
        for hand in self.hands:
            self.deal(self.stock, hand, self.cards_each)

    def to_move(self):
        return [seat for seat in self.seats if not self.pick[seat]]

    def moves(self, seat):
        return [Move("take", card) for card in self.hands[seat]]

    def play(self, seat, move):
        self.transfer(move.card, self.hands[seat], self.pick[seat])
        if self.to_move():
            return
        taken = [self.deal(self.pick[one], self.bags[one])[0] for one in self.seats]
        self.say("They took {cards}.", cards=taken)
        self.hands = self.hands[-1:] + self.hands[:-1]
        self.end_turn()
        if not self.hands[0]:
            for one in self.seats:
                self.score(one, self.worth(self.bags[one]))
            self.finish()

    def worth(self, bag):
        points = 0
        for place, card in enumerate(bag):
            others = bag[:place] + bag[place + 1 :]
            points += card.points + card.bonus * sum(other.kind == card.likes for other in others)
        return points
