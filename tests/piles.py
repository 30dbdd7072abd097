"""What the contract suite must be told about each game: where its cards lie, and who sees them."""

from collections import Counter, defaultdict

import cardkit
from cardkit.core.piles import piles_of


class Cqns:
    rule_sets = (
        {},
        {"honour": True},
        {"turn": "any", "wrap": True, "must_place": False, "blocked": "fewest_cards"},
        {"diagonals": True, "order": "repeats", "centre_counts": False, "hand_size": 5},
        {
            "variants": ["one_fewer", "small_board"],
            "radius": 4,
            "equal_turns": True,
            "honour": True,
        },
        {"variants": ["one_fewer", "pie_rule", "small_board"], "equal_turns": True, "radius": 3},
    )
    # Options that matter only beside another one.
    context = {"blocked": {"must_place": False, "deck": [1, 1, 3, 3, 5, 5, 5, 5]}}  # noqa: RUF012

    def whole_deck(self, game):
        return Counter(map(str, game.rules.deck * game.players))

    def hidden(self, state, seat):
        left_out = getattr(state, "left_out", [])
        return [*state.decks, *left_out, *(hand for s, hand in enumerate(state.hands) if s != seat)]


class Eins:
    rule_sets = (
        {},
        {"draw": "until_playable", "reverse": "same_number", "zero_sign": "declared"},
        {"suits": 2, "highest": 5, "zeros": 4, "hand_size": 3, "must_play": False},
        {"variants": ["draw_two", "stacking"], "play_to": 50},
        {"variants": ["jump_in"]},
    )
    context = {}  # noqa: RUF012

    def whole_deck(self, game):
        rules = game.rules
        faces = [f"{sign}{n}" for sign in "+-" for n in range(1, rules.highest + 1)]
        faces += (["+0", "-0"] * 3)[: rules.zeros]
        return Counter(face + suit for face in faces for suit in "SHDC"[: rules.suits])

    def hidden(self, state, seat):
        return [state.stock, *(hand for s, hand in enumerate(state.hands) if s != seat)]


class Absolute(Eins):
    rule_sets = (
        {},
        {"variants": ["starter_pack", "blue_shell", "poison_pill"], "turn_limit": 8},
        {"zeros": 4, "zeros_per_set": 3, "min_set": 2, "add_to_others": True, "turn_limit": 6},
        {"target": 10, "variants": ["poison_pill", "starter_pack"], "turn_limit": 8},
        {"target": -3, "zeros": 3, "zeros_per_set": 2, "turn_limit": 6},
    )
    context = {  # noqa: RUF012
        **{name: {"bots": "greedy"} for name in ("sets_to_go_out", "going_out_bonus")},
        "reshuffles": {"suits": 2, "swaps": False, "min_set": 7},
        "turn_limit": {"reshuffles": 20, "sets_to_go_out": 10, "rounds": 1},
    }


class Awesome:
    rule_sets = (
        {},
        {"short_hands": "deal_nine"},
        {"short_hands": "stop", "first_judge": 2},
        {"tournament_games": 2, "hand_size": 4},
        {"variants": ["refill"], "hand_size": 2},
    )
    context = {"short_hands": {"players": 4}}  # noqa: RUF012

    def whole_deck(self, game):
        counts = {"A": len(game.rules.deck.awesome), "I": len(game.rules.deck.ideas)}
        return Counter(f"{kind}{n + 1}" for kind, count in counts.items() for n in range(count))

    def hidden(self, state, seat):
        others = [hand for s, hand in enumerate(state.hands) if s != seat]
        return [state.idea_stock, state.dropped, *others]


class Declared:
    """Any other game is taken at its word."""

    context = {}  # noqa: RUF012

    def __init__(self, *rule_sets):
        self.rule_sets = rule_sets or ({},)

    def whole_deck(self, game):
        return Counter(map(str, game.engine.cards()))

    def hidden(self, state, seat):
        return [
            pile
            for (name, owner), pile in piles_of(state).items()
            for seen_by in [state._declared.piles[name].seen_by]
            if seen_by is cardkit.NOBODY
            or (seen_by is cardkit.OWNER and owner != seat)
            or (seen_by is cardkit.OTHERS and owner == seat)
        ]


PILES = defaultdict(
    Declared,
    cqns=Cqns(),
    eins=Eins(),
    absolute=Absolute(),
    awesome=Awesome(),
    goofspiel=Declared({"highest": 6}),
    go_fish=Declared({"highest": 6}),
    hearts=Declared({"play_to": 1}),
)
