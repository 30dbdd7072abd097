"""Three games with partners or secret sides. To play them: cardkit serve --load together.py"""

import cardkit
from cardkit import NOBODY, OTHERS, OWNER, Card, Face, Move, Pile, State, option


@cardkit.add_game
class Whist(cardkit.Engine):
    """Take more tricks than the other pair. Your partner sits opposite you.

    Everybody gets {cards_each:card}. The next card is turned up, and its suit is trumps.
    Follow suit if you can. The highest trump takes the trick, or else the highest of the suit led.
    Whoever takes a trick scores a point for their team, and leads the next.
    """

    player_counts = (4,)
    teams = ((0, 2), (1, 3))
    keeps_score = True
    cards_each = option(7, "Cards each", "An odd number makes sure of a winner.", low=1, high=12)
    stock = Pile(seen_by=NOBODY, layout="none")
    hands = Pile(each_seat=True, seen_by=OWNER)
    trumps = Pile()
    played = Pile(each_seat=True)
    last_trick = Pile()
    old_tricks = Pile(layout="none")
    led = None  # the suit of this trick

    def cards(self):
        return cardkit.standard_deck()

    def set_up(self):
        self.stock = self.shuffled(self.cards())
        for hand in self.hands:
            self.deal(self.stock, hand, self.cards_each)
        self.deal(self.stock, self.trumps)

    def moves(self, seat):
        return [Move("play", card) for card in self.hands[seat]]

    def forbids(self, seat, move):
        can_follow = any(card.suit == self.led for card in self.hands[seat])
        if can_follow and move.card.suit != self.led:
            return f"You must follow suit, with one of your {self.led}."
        return None

    def play(self, seat, move):
        self.transfer(move.card, self.hands[seat], self.played[seat])
        self.led = self.led or move.card.suit
        if move.card.suit != self.led:
            self.look_for(self.hands[seat], lambda card: card.suit == self.led)
        self.end_turn()
        if all(self.played):
            self.take_trick()

    def strength(self, card):
        return card.suit == self.trumps[0].suit, card.suit == self.led, card.rank

    def take_trick(self):
        self.deal(self.last_trick, self.old_tricks, 4)
        trick = [self.deal(pile, self.last_trick)[0] for pile in self.played]
        winner = trick.index(max(trick, key=self.strength))
        self.say("{seat} takes the trick.", seat=winner)
        self.score(winner, 1)
        self.current, self.led = winner, None
        if not self.hands[0]:
            self.finish()


LIGHTS = [
    Card(f"{colour} {n}", Face(n, corner=n, mark=mark, colour=colour), colour=colour, number=n)
    for colour, mark in (("red", "●"), ("blue", "▲"))
    for n in (1, 1, 1, 2, 2, 3, 3, 4, 4)
]


@cardkit.add_game
class Lighthouse(cardkit.Engine):
    """Build two towers together, from 1 up to 4. You see every hand but your own.

    On your turn, build with one of your cards, throw one away, or spend a clue.
    A card builds if it is the next number of its colour. If not, it costs one of your lives.
    A clue shows another player one of their cards. Throwing a card away earns a clue back.
    You all win by building {to_build:card}. You lose when the lives or the cards run out.
    """

    player_counts = (2, 3)
    keeps_score = True
    to_build = option(6, "Cards to build", low=1, high=8)
    stock = Pile(seen_by=NOBODY, layout="stack")
    hands = Pile(each_seat=True, seen_by=OTHERS)
    red = Pile(layout="stack")
    blue = Pile(layout="stack")
    thrown = Pile(layout="none")
    lives = State(3, "Lives")
    clues = State(6, "Clues")

    @property
    def teams(self):
        return [self.seats]

    def cards(self):
        return LIGHTS

    def set_up(self):
        self.stock = self.shuffled(self.cards())
        for hand in self.hands:
            self.deal(self.stock, hand, 3)

    def moves(self, seat):
        places = range(1, len(self.hands[seat]) + 1)
        moves = [f"{verb} card {place}" for verb in ("build", "throw") for place in places]
        if self.clues:
            for other in self.round_from(seat)[1:]:
                moves += [Move("show", card, seat=other) for card in self.hands[other]]
        return moves

    def play(self, seat, move):
        if move.verb == "show":
            place = self.hands[move.seat].index(move.card)
            self.say("{seat} shows {to:name} their card {n}.", seat=seat, to=move.seat, n=place + 1)
            self.show(self.hands[move.seat][place], to=move.seat)
            self.clues -= 1
        else:
            self.use(seat, int(move.verb[-1]) - 1, building=move.verb.startswith("build"))
        self.end_turn()
        if sum(self.scores) == self.to_build:
            self.finish(self.seats)
        elif not self.lives or not self.hands[self.current]:
            self.finish([])

    def use(self, seat, place, building):
        card = self.hands[seat].pop(place)  # by its place, since two cards may be alike
        did = "builds with" if building else "throws away"
        self.say("{seat} {did} {card}.", seat=seat, did=did, card=card)
        if self.stock:
            self.hands[seat].insert(place, self.stock.pop())
        tower = self.red if card.colour == "red" else self.blue
        if building and card.number == len(tower) + 1:
            tower.append(card)
            self.score(seat, 1)
        else:
            self.thrown.append(card)
            self.lives -= 1 if building else 0
            self.clues += 0 if building else 1

    def outlook(self, seat):  # Bots do not gamble with lives, or throw a useful card away lightly.
        return sum(self.scores) + 3 * self.lives - len(self.thrown) / 10


@cardkit.add_game
class Stowaway(cardkit.Engine):
    """One of you is a stowaway. The crew win together if they find out who.

    Look at your card. On your turn, peek at another player's card, or accuse them.
    Each player may peek once, and object once.
    Before a peek goes ahead, anybody else may object, out of turn. That stops it.
    Only the crew may accuse. If they are right they win, and if not the stowaway does.
    After {circles:circle} of turns the ship lands, and the stowaway wins.
    """

    player_counts = (4, 5, 6)
    circles = option(2, "Circles of turns", low=1, high=5)
    hands = Pile(each_seat=True, seen_by=OWNER)
    shown = Pile(each_seat=True)
    peeks = State(1, "Peeks", each_seat=True)
    objections = State(1, "Objections", each_seat=True)
    suspect = None  # whose card is about to be peeked at

    def cards(self):
        crew = Card("crew", Face("Crew", mark="⚓", colour="blue"))
        stowaway = Card("stowaway", Face("Stowaway", mark="★", colour="red"))
        return [stowaway] + [crew] * (self.players - 1)

    def set_up(self):
        self.hands = [[card] for card in self.shuffled(self.cards())]

    def is_stowaway(self, seat):
        return (self.hands[seat] + self.shown[seat])[0].name == "stowaway"

    @property
    def teams(self):
        return [[seat for seat in self.seats if not self.is_stowaway(seat)]]

    def moves(self, seat):
        if self.suspect is not None:
            return ["look"]
        moves, others = ["pass"], self.round_from(seat)[1:]
        if self.peeks[seat]:
            moves += [Move("peek at", seat=other) for other in others]
        if not self.is_stowaway(seat):
            moves += [Move("accuse", seat=other) for other in others]
        return moves

    def reactions(self, seat):
        return ["object"] if self.suspect is not None and self.objections[seat] else []

    def play(self, seat, move):
        if move.verb == "peek at":
            self.peeks[seat] -= 1
            self.suspect = move.seat
            return
        if move == "object":
            self.objections[seat] -= 1
        elif move == "look":
            self.say("{seat} looks at {other:name}'s card.", seat=seat, other=self.suspect)
            self.show(self.hands[self.suspect], to=seat)
        self.suspect = None
        self.end_turn()
        if move.verb == "accuse" or self.turns == self.circles * self.players:
            for one in self.seats:
                self.deal(self.hands[one], self.shown[one])
            (stowaway,) = filter(self.is_stowaway, self.seats)
            self.finish(seat if move.seat == stowaway else stowaway)
