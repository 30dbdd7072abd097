"""The rules of C-QNS, in words."""

from cardkit.core.rulebook import Rule

# fmt: off
DECKS = Rule("decks", "a deck each", "printed", "Every player shuffles a deck of their own.")
DECK = Rule("deck", "the numbers in a deck", "assumed", "A deck is {deck}.")
CENTRE = Rule("centre", "the centre card", "printed",
              "The centre card, at 0,0, has no number. Any card fits beside it.", basic=True)
HAND = Rule("hand", "place cards from your hand", "printed",
            "You hold {hand_size:card}, and fill your hand from your deck when your turn ends.")
PLACE = Rule("place", "a card goes in an empty space beside a card", "printed",
             "A card goes in an empty space that touches a card on the table.",
             options=("diagonals",), basic=True)
TOUCH = Rule("touch", "touching", "assumed",
             ("diagonals", {False: "Cards touch when they share a side, not only a corner.",
                            True: "Cards touch when they share a side or a corner."}))
EDGE = Rule("edge", "the table has no edge", "assumed", "The cards may spread as far as they like.")
FIT = Rule("fit", "a card must fit all its neighbours", "printed",
           "A card must be exactly 1 more or 1 less than every number that it touches.",
           lambda r: f"{max(r.cards())} and {min(r.cards())} fit too." if r.wrap else "",
           options=("wrap",), basic=True)
TURN = Rule("turn", "one sequence a turn", "assumed",
            ("turn", {"sequence": "On your turn, place a card, or a sequence of cards.",
                      "any": "On your turn, place as many cards as you like, in any order.",
                      "single": "On your turn, place one card."}), basic=True)
STRENGTH = Rule("strength", "strength", "printed",
                "If your first card touches 2 cards, you may place 2 this turn; if 3, then 3. That "
                "number is the sequence's strength.", when="in_sequences", basic=True)
CENTRE_COUNTS = Rule("centre_counts", "the centre and strength", "assumed",
                     ("centre_counts", {True: "The centre counts toward strength.",
                                        False: "The centre does not count toward strength."}),
                     when="in_sequences")
ORDER = Rule("order", "a sequence only rises or only falls", "printed",
             "The numbers of a sequence only rise, or only fall.", when="in_sequences", basic=True)
STEPS = Rule("steps", "the steps of a sequence", "assumed",
             ("order", {"strict": "They may skip a number, but not repeat one.",
                        "repeats": "They may skip or repeat a number.",
                        "consecutive": "They go in steps of exactly 1."}), when="in_sequences")
ANCHOR = Rule("anchor", "a sequence builds on older cards", "printed",
              "Each card of a sequence touches a card that was there before it began, or the "
              "centre.", when="in_sequences", basic=True)
MUST_PLACE = Rule("must_place", "place a card if you can", "assumed",
                  ("must_place", {True: "You may pass only if no card can be placed.",
                                  False: "You may pass."}),
                  "You may stop after any card.")
HONOUR = Rule("honour", "playing on your honour", "assumed",
              "With mistakes on, a card may be placed whether it fits or not, and the table gives "
              "nothing away.", when="honour", basic=True)
MISTAKE = Rule("mistake", "mistakes", "printed",
               "When a mistake is noticed, the cards needed to undo it leave the table. Their "
               "owners shuffle them and put them under their decks.", when="honour", basic=True)
CALL = Rule("call", "call a mistake between turns", "assumed",
            "Between turns, anybody may call a card that has not been called before. If it does "
            "not fit a neighbour that was there first, it leaves, with every card that is then "
            "cut off from the centre. A wrong call costs nothing.", when="honour")
WIN = Rule("win", "winning", "printed",
           ("equal_turns", {False: "You win when your turn ends with your hand and deck empty.",
                            True: "You have finished when your hand and deck are empty."}),
           methods=("finish",), basic=True)
EQUAL_TURNS = Rule("equal_turns", "equal turns", "house",
                   "Once somebody has finished, play goes on until the last seat has had its turn. "
                   "All who have finished share the win.",
                   methods=("finish",), when="equal_turns", basic=True)
ACCEPT = Rule("accept", "check a win before it stands", "assumed",
              "The others first call as many cards as they like, and then accept. The win stands "
              "unless the winner gets a card back.", when="honour")
BLOCKED = Rule("blocked", "a blocked game", "assumed",
               ("blocked", {"draw": "If everybody passes in a row and nobody draws, nobody wins.",
                            "fewest_cards": "If everybody passes in a row and nobody draws, the "
                                            "fewest cards left wins."}),
               methods=("finish",))

RULEBOOK = {
    "Set up": [DECKS, DECK, CENTRE, HAND],
    "Where a card may go": [PLACE, TOUCH, EDGE, FIT],
    "Your turn": [TURN, STRENGTH, CENTRE_COUNTS, ORDER, STEPS, ANCHOR, MUST_PLACE],
    "Mistakes": [HONOUR, MISTAKE, CALL],
    "The end": [WIN, EQUAL_TURNS, ACCEPT, BLOCKED],
}
# fmt: on
