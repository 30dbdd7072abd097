"""Variants and a game as a designer would write them, with nothing but `cardkit`."""

import cardkit


class Skip(cardkit.EinsRules):
    """After a 5, play skips a player."""

    def next_seat(self):
        skipped = self.top.number == 5 and not self.another_turn
        return (super().next_seat() + self.direction * skipped) % self.players


class NoFives(cardkit.EinsRules):
    """The fives are taken out."""

    def cards(self):
        return [card for card in super().cards() if card.number != 5]


class Mulligan(cardkit.EinsRules):
    """Once in a game, you may put a card under the stock and draw another, in place of a turn."""

    used = cardkit.State((), lasting=True)

    def moves(self, seat):
        may = seat not in self.used and self.stock and not self.deciding
        trades = [cardkit.Move("trade", card) for card in self.hands[seat]] if may else []
        return [*super().moves(seat), *trades]

    def is_secret(self, seat, move):
        return move.verb == "trade"

    def play(self, seat, move):
        if move.verb != "trade":
            return super().play(seat, move)
        self.deal(self.stock, self.hands[seat])
        self.transfer(move.card, self.hands[seat], self.stock)
        self.stock.insert(0, self.stock.pop())
        self.used += (seat,)
        self.end_turn()


class NeverTwice(cardkit.CqnsRules):
    """You may not start your turn with the number that was placed last."""

    def forbids(self, seat, move):
        last = [self.table.cards[cell].number for cell in self.last_sequence[-1:]]
        if move.verb == "place" and not self.sequence and [move.number] == last:
            return f"A {move.number} was placed last, so you cannot start with one."


class LastOutWins(cardkit.CqnsRules):
    """When somebody finishes, whoever has the most cards left wins."""

    def standings(self):
        return [-standing for standing in super().standings()]

    def finish(self, winners=None):
        super().finish()


class DoubleFinale(cardkit.AbsoluteRules):
    """Sets score double in the last round, and the game ends early at {enough} points."""

    enough = cardkit.option(45, "Enough points")

    def set_score(self, cards):
        return super().set_score(cards) * (2 if self.round == self.rounds else 1)

    def is_decided(self):
        return max(self.scores) >= self.enough


class NoDiscardDraws(cardkit.AbsoluteRules):
    """You always draw from the stock."""

    def moves(self, seat):
        return [move for move in super().moves(seat) if move.verb != "draw discard"]


class WinnerJudges(cardkit.AwesomeRules):
    """A round's winner judges next if they have a card left, and a contested pair scores 2."""

    def next_judge(self):
        able = [seat for seat in self.round_from(self.judges[0] + 1) if self.drafted[seat]]
        winner = self.rounds[-1].winner
        return winner if winner in able else next(iter(able), None)

    def pair_points(self, judged):
        return 2 if judged.ideas[1:] else 1


class Goofspiel(cardkit.Engine):
    """Bid in secret for each prize. The highest bid takes it."""

    player_counts = (2, 3)
    highest = cardkit.option(5)
    prizes = cardkit.Pile(seen_by=cardkit.NOBODY)
    prize = cardkit.Pile()
    spent = cardkit.Pile()
    hands = cardkit.Pile(each_seat=True, seen_by=cardkit.OWNER)
    bids = cardkit.Pile(each_seat=True, seen_by=cardkit.OWNER)

    def cards(self):
        return [*range(1, self.highest + 1)] * (self.players + 1)

    def set_up(self):
        suit = range(1, self.highest + 1)
        self.prizes, self.hands = self.shuffled(suit), [list(suit) for _ in self.seats]
        self.deal(self.prizes, self.prize)

    def to_move(self):
        return [seat for seat in self.seats if not self.bids[seat]]

    def moves(self, seat):
        return [cardkit.Move("bid", card) for card in self.hands[seat]]

    def is_secret(self, seat, move):
        return True

    def play(self, seat, move):
        self.transfer(move.card, self.hands[seat], self.bids[seat])
        if self.to_move():
            return
        bids = [self.deal(self.bids[other], self.spent)[0] for other in self.seats]
        (prize,) = self.deal(self.prize, self.spent)
        self.say("The bids were {bids}.", bids=bids)
        if bids.count(max(bids)) == 1:
            self.score(bids.index(max(bids)), prize)
        self.end_turn()
        if not self.deal(self.prizes, self.prize):
            self.finish()
