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


class Patience(cardkit.Engine):
    """Build the herd upwards from a row of three. Dropping a card costs a life."""

    player_counts = (1,)
    stock = cardkit.Pile(seen_by=cardkit.NOBODY)
    row = cardkit.Pile()
    herd = cardkit.Pile(layout="stack")
    waste = cardkit.Pile(layout="stack")
    lives = cardkit.State(3, "Lives")
    tally = 4321

    def cards(self):
        beasts = ["ant", "frog", "<i>cat", "wolf", "tyrannosaurus rex", "whale"]
        return [
            cardkit.Card(name, cardkit.Face(name, f"size {n}", mark="★", colour="green"), size=n)
            for n, name in enumerate(beasts, 1)
        ]

    def set_up(self):
        self.stock = self.shuffled(self.cards())
        self.deal(self.stock, self.row, 3)

    def moves(self, seat):
        fit = [card for card in self.row if not self.herd or card > self.herd[-1]]
        return [
            *(cardkit.Move("build", card, "herd") for card in fit),
            *(cardkit.Move("drop", card, "waste") for card in self.row),
        ]

    def play(self, seat, move):
        self.transfer(move.card, self.row, getattr(self, move.target))
        self.deal(self.stock, self.row)
        self.score(seat, move.verb == "build")
        if move.verb == "drop":
            self.lives -= 1
        self.end_turn()
        if not (self.lives and self.row):
            self.finish([0] if self.lives else [])
