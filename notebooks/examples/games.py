"""Four traditional games, each one class. To play them: cardkit serve --load games.py"""

from itertools import combinations

import cardkit
from cardkit import NOBODY, OWNER, Card, Face, Move, Pile, State, option


@cardkit.add_game
class Kuhn(cardkit.Engine):
    """Harold Kuhn's poker: three cards, one bet, and room to bluff.

    Each player puts 1 chip in the pot, and gets a jack, a queen or a king.
    Check, or bet 1 more. Facing a bet, call it with 1 more, or fold and lose the pot.
    After two checks or a call, the higher card takes the pot.
    """

    player_counts = (2,)
    stock = Pile(seen_by=NOBODY)
    hands = Pile(each_seat=True, seen_by=OWNER)
    shown = Pile(each_seat=True)
    pot = State(2, "Pot")
    keeps_score = True

    def cards(self):
        return cardkit.standard_deck()[-4:-1]

    def set_up(self):
        self.stock = self.shuffled(self.cards())
        for hand in self.hands:
            self.deal(self.stock, hand)

    def moves(self, seat):
        return ["call", "fold"] if self.pot == 3 else ["check", "bet"]

    def play(self, seat, move):
        if move in ("bet", "call"):
            self.pot += 1
        self.end_turn()
        if move == "fold":
            self.pay(winner=1 - seat)
        elif move == "call" or (move == "check" and seat == 1):
            for player in self.seats:
                self.deal(self.hands[player], self.shown[player])
            self.pay(winner=self.shown.index(max(self.shown)))

    def pay(self, winner):
        self.score(winner, self.pot // 2)
        self.score(1 - winner, -(self.pot // 2))
        self.finish()


@cardkit.add_game
class Goofspiel(cardkit.Engine):
    """Bid in secret for each prize. The highest bid takes it.

    Everybody holds the numbers 1 to {highest}, and so does the pile of prizes.
    A prize scores its number. If the highest bids are equal, nobody gets it.
    """

    player_counts = (2, 3, 4)
    highest = option(13, "Highest number", low=2, high=20)
    prizes = Pile(seen_by=NOBODY, layout="stack")
    prize = Pile()
    past_prizes = Pile(layout="none")
    hands = Pile(each_seat=True, seen_by=OWNER)
    bid = Pile(each_seat=True, seen_by=OWNER)
    last_bid = Pile(each_seat=True, layout="stack")
    keeps_score = True

    def suit(self, mark, **look):
        numbers = range(1, self.highest + 1)
        return [Card(n, Face(n, corner=n, mark=mark, **look), number=n) for n in numbers]

    def cards(self):
        prizes = self.suit("★", label="prize", colour="orange", back="Prize")
        return prizes + [card for seat in self.seats for card in self.suit("●▲■◆"[seat])]

    def set_up(self):
        self.prizes = self.shuffled(self.cards()[: self.highest])
        self.hands = [self.suit("●▲■◆"[seat]) for seat in self.seats]
        self.deal(self.prizes, self.prize)

    def to_move(self):
        return [seat for seat in self.seats if not self.bid[seat]]

    def moves(self, seat):
        return [Move("bid", card) for card in self.hands[seat]]

    def play(self, seat, move):
        self.transfer(move.card, self.hands[seat], self.bid[seat])
        if self.to_move():
            return
        bids = [self.deal(self.bid[one], self.last_bid[one])[0].number for one in self.seats]
        (prize,) = self.deal(self.prize, self.past_prizes)
        self.say("For prize {prize}, the bids were {bids}.", prize=prize, bids=bids)
        if bids.count(max(bids)) == 1:
            self.score(bids.index(max(bids)), prize.number)
        self.end_turn()
        if not (self.hands[0] and self.deal(self.prizes, self.prize)):
            self.finish()


@cardkit.add_game
class GoFish(cardkit.Engine):
    """Ask another player for a number that you hold. Four alike are a book, worth a point.

    If they have any, they hand them all over, and you ask again.
    If not, go fish: draw a card, and your turn ends.
    With an empty hand, draw a card. The most books win.
    """

    highest = option(10, "Highest number", low=6, high=13)
    stock = Pile(seen_by=NOBODY, layout="stack")
    hands = Pile(each_seat=True, seen_by=OWNER)
    books = Pile(each_seat=True, layout="stack")
    keeps_score = True

    def cards(self):
        return [*range(1, self.highest + 1)] * 4

    def set_up(self):
        self.stock = self.shuffled(self.cards())
        for hand in self.hands:
            self.deal(self.stock, hand, 5)

    def moves(self, seat):
        others = [other for other in self.round_from(seat)[1:] if self.hands[other]]
        return [Move("ask for", card, seat=other) for card in self.hands[seat] for other in others]

    def play(self, seat, move):
        hand = self.hands[seat]
        # Everybody, bots too, learns that the asker has one, and whether the other has.
        self.look_for(hand, lambda card: card == move.card)
        found = self.look_for(self.hands[move.seat], lambda card: card == move.card)
        self.say("They handed over {count}." if found else "Go fish!", count=len(found))
        for card in found:
            self.transfer(card, self.hands[move.seat], hand, face_up=True)
        self.look_for(self.hands[move.seat], lambda card: card == move.card)  # None is left.
        if not found:
            self.deal(self.stock, hand)
            self.end_turn()
        for card in [card for card in hand if hand.count(card) == 4]:
            self.transfer(card, hand, self.books[seat])
        self.score(seat, len(self.books[seat]) // 4 - self.scores[seat])
        for empty in [one for one in self.hands if not one]:
            self.deal(self.stock, empty)
        if not any(self.hands):
            return self.finish()
        while not self.hands[self.current]:
            self.end_turn()

    def outlook(self, seat):  # Bots aim for books, and for pairs on the way.
        return 20 * self.scores[seat] + sum(map(self.hands[seat].count, self.hands[seat]))


@cardkit.add_game
class Hearts(cardkit.Engine):
    """Duck the hearts and the queen of spades. The lowest score wins.

    Pass three cards: to the left, then to the right, then across, and in every fourth round none.
    The 2♣ leads. Follow suit if you can. The highest card of that suit takes the trick, and leads.
    A heart costs 1 point and the Q♠ 13. If you take all 26, the others get them instead.
    Unless you must, play no points in the first trick, and lead no heart until points are out.
    The game ends after the round in which somebody reaches {play_to}.
    """

    player_counts = (4,)
    lowest_wins = True
    keeps_score = True
    play_to = option(50, "Play to", "With 1, a game is one round.", low=1, high=200)
    stock = Pile(seen_by=NOBODY, layout="none")
    hands = Pile(each_seat=True, seen_by=OWNER)
    passing = Pile(each_seat=True, seen_by=OWNER, layout="stack")
    played = Pile(each_seat=True)
    last_trick = Pile()
    old_tricks = Pile(layout="none")
    way = State("left", "Passing")
    passed = False
    led = None  # the suit of this trick
    taken = [0, 0, 0, 0]  # the points of this round

    def cards(self):
        return cardkit.standard_deck()

    def set_up(self):
        self.stock = self.shuffled(self.cards())
        for hand in self.hands:
            self.deal(self.stock, hand, 13)
        self.way = ("left", "right", "across", "none")[self.rounds_played % 4]
        if self.way == "none":
            self.start_tricks()

    def start_tricks(self):
        self.passed = True
        self.current = self.hands.index(min(self.hands, key=min))
        self.look_for(self.hands[self.current], lambda card: card.name == "2♣")

    def to_move(self):
        return [self.current] if self.passed else [s for s in self.seats if not self.passing[s]]

    def moves(self, seat):
        if self.passed:
            return [Move("play", card) for card in self.hands[seat]]
        return [Move("pass", three) for three in combinations(sorted(self.hands[seat]), 3)]

    def cost(self, card):
        if card.name == "Q♠":
            return 13
        return 1 if card.suit == "hearts" else 0

    def forbids(self, seat, move):
        if not self.passed:
            return None
        card, hand, first = move.card, self.hands[seat], not self.last_trick
        if first and not self.led and card != min(hand):
            return f"The {min(hand)} leads."
        if card.suit != self.led and any(other.suit == self.led for other in hand):
            return f"You must follow suit, with one of your {self.led}."
        if first and self.cost(card) and not all(map(self.cost, hand)):
            return "You cannot play points in the first trick."
        early = card.suit == "hearts" and not self.led and not any(self.taken)
        if early and any(other.suit != "hearts" for other in hand):
            return "You cannot lead a heart until somebody has taken points."

    def play(self, seat, move):
        hand = self.hands[seat]
        for card in move.cards:
            self.transfer(card, hand, (self.played if self.passed else self.passing)[seat])
        if self.passed:
            self.led = self.led or move.card.suit
            if move.card.suit != self.led:  # Everybody, bots too, now knows that there are none.
                self.look_for(hand, lambda card: card.suit == self.led)
            self.end_turn()
            if all(self.played):
                self.take_trick()
        elif not self.to_move():
            step = {"left": 1, "across": 2, "right": 3}[self.way]
            for giver in self.seats:
                self.deal(self.passing[giver], self.hands[(giver + step) % 4], 3)
            self.start_tricks()

    def take_trick(self):
        self.deal(self.last_trick, self.old_tricks, 4)
        trick = [self.deal(pile, self.last_trick)[0] for pile in self.played]
        winner = trick.index(max(card for card in trick if card.suit == self.led))
        cost = sum(map(self.cost, trick))
        self.say("{seat} takes the trick, and {cost:point}.", seat=winner, cost=cost)
        self.score(winner, cost)
        self.taken[winner] += cost
        self.current, self.led = winner, None
        if self.hands[0]:
            return
        if 26 in self.taken:
            for seat in self.seats:
                self.score(seat, -26 if self.taken[seat] else 26)
        if max(self.scores) >= self.play_to:
            self.finish()
        else:
            self.next_round()
