"""What a seat may know, worked out from an engine's declarations."""

from collections.abc import Container, Hashable
from random import Random
from typing import TYPE_CHECKING, Any

from cardkit.core.chance import Chance
from cardkit.core.declarations import EVERYBODY, OTHERS, OWNER, per_class
from cardkit.core.engine import Engine
from cardkit.core.errors import CardkitError
from cardkit.core.machinery import declared_by, engine_class, new_engine, stateless_engine
from cardkit.core.piles import copied
from cardkit.core.rules import Rules, own_classes

if TYPE_CHECKING:
    from cardkit.core.game import Game
    from cardkit.core.memory import Memory


class View:
    """What one seat may know. With `seat=None`, what everybody knows.

    It has each public pile and all public state by name, its seat's share of a pile such as
    `hands` as `hand`, and the sizes of the others, as `hand_sizes` and `stock_size`. Each seat's
    state, and a pile that OTHERS see, have an entry for each seat, with None for what is hidden.
    """

    __slots__ = ("__dict__", "_memory")

    rules: Rules
    players: int
    seat: int | None
    to_move: tuple[int, ...]
    hand: tuple[Any, ...]

    def __init__(self, seen: dict[str, Any]) -> None:
        self.__dict__ = seen
        self._memory: Memory | None = None

    def sample(self, rng: Random) -> "Game":
        """A whole game that would have looked the same to this seat, with its secrets from `rng`.

        It is a `Game` like any other, to play on from or to look back through.
        """
        if not isinstance(rng, Random):
            raise CardkitError(
                "sample() takes a random.Random, such as the one that a bot is given."
            )
        return self._remembered().sample(rng)

    @property
    def key(self) -> Hashable:
        """A value for a dict's key, which is equal at moments that this seat cannot tell apart."""
        return self._remembered().key

    def _remembered(self) -> "Memory":
        if self._memory is None:
            raise CardkitError("This view remembers nothing. Let needs_memory() give True.")
        return self._memory

    @property
    def ask(self) -> Any:
        """What answers the rules' questions, as in `view.ask.matches(card, top)`.

        It is an engine that knows no more than this view does.
        """
        rules = self.rules
        if engine_class(rules)._reads_state:
            return with_gaps(self)
        return stateless_engine(rules, self.players)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, View) and vars(self) == vars(other)

    def __repr__(self) -> str:
        return f"View({', '.join(f'{name}={value!r}' for name, value in vars(self).items())})"

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...


class Viewer:
    """Makes the views of one class of engine, with `only` these fields if any are named."""

    def __init__(self, cls: type[Engine], only: Container[str] | None = None) -> None:
        def wanted(name: str) -> bool:
            return only is None or name in only

        plan, self.whole = cls._declared, only is None
        self.kind, self.defaults = cls._view_type or View, plan.defaults
        self.public = [*filter(wanted, ("rules", "players", *plan.public))]
        self.turn_secrets, self.each_seat = plan.turn_secrets, plan.each_seat
        self.others = [name for name, pile in plan.piles.items() if pile.seen_by is OTHERS]
        self.counted = [name for name in self.others if plan.piles[name].counted]
        self.mutable = [name for name in plan.mutable if name in plan.public]
        # Each of these holds a pile's name in the view, its name in the engine, and `each_seat`.
        self.open, self.own, self.sizes = [], [], []
        for name, pile in plan.piles.items():
            if pile.seen_by is EVERYBODY and wanted(name):
                self.open.append((name, name, pile.each_seat))
            if pile.seen_by is OWNER and wanted(pile.own_name):
                self.own.append((pile.own_name, name, pile.each_seat))
            if pile.seen_by is not EVERYBODY and pile.counted and wanted(pile.size_name):
                self.sizes.append((pile.size_name, name, pile.each_seat))

    def view(self, engine: Engine, seat: int | None) -> Any:
        """Built up from what may be seen, so that nothing is shown by being forgotten."""
        seen: dict[str, Any] = {"seat": seat, "hand": ()}
        for name in self.public:
            seen[name] = getattr(engine, name)
        for field, name, _ in self.own:
            seen[field] = () if seat is None else tuple(getattr(engine, name)[seat])
        for field, name, each_seat in self.sizes:
            pile = getattr(engine, name)
            seen[field] = tuple(map(len, pile)) if each_seat else len(pile)
        for field, name, each_seat in self.open:
            pile = getattr(engine, name)
            seen[field] = tuple(map(tuple, pile) if each_seat else pile)
        if self.whole:
            seen["to_move"] = () if engine.outcome else tuple(engine.to_move())
            for name in self.turn_secrets:
                seen[name] = (
                    getattr(engine, name) if seat == engine.current else self.defaults[name]
                )
            for name in self.mutable:
                seen[name] = copied(seen[name])
            for name, one in self.each_seat.items():
                seen[name] = tuple(
                    value if one.seen_by.includes(seat, owner) else None
                    for owner, value in enumerate(copied(getattr(engine, name)))
                )
            for name in self.others:
                back = (None,) if name in self.counted else ()
                seen[name] = tuple(
                    tuple(pile) if OTHERS.includes(seat, owner) else back * len(pile)
                    for owner, pile in enumerate(getattr(engine, name))
                )
        return self.kind(seen)


viewer_of = per_class(Viewer)


def view_of(engine: Engine, seat: int | None) -> Any:
    """What this seat may know. With no seat, what everybody knows."""
    return viewer_of(type(engine)).view(engine, seat)


def remembering(view: View, memory: "Memory | None") -> Any:
    """The view, with all that its seat has seen so far."""
    view._memory = memory
    return view


def memory_in(view: View) -> "Memory | None":
    return view._memory


def glancer(rules: Rules, players: int, fields: Container[str] | None) -> Viewer:
    """What makes glances: views with only these fields, which are good until the next move.

    Under a variant they may not be enough, and then the views are whole.
    """
    cls = engine_class(rules)
    if fields is None or (fields and (cls._own_moves or cls._reads_state)):
        return viewer_of(cls)
    viewer = Viewer(cls, fields)
    unchanging = {"rules": rules, "players": players, "ask": stateless_engine(rules, players)}
    viewer.kind = type("Glance", (viewer.kind,), unchanging)
    return viewer


def piles_in(view: View) -> dict[str, Any]:
    """Its piles, with None for each hidden card. A hidden pile of secret size is empty."""
    seen, piles = vars(view), {}
    for name, pile in declared_by(view.rules).piles.items():
        held: list[Any]
        if pile.seen_by in (EVERYBODY, OTHERS):
            held = list(map(list, seen[name]) if pile.each_seat else seen[name])
        elif pile.each_seat:
            held = [[None] * size for size in seen.get(pile.size_name, [0] * view.players)]
            if pile.seen_by is OWNER and view.seat is not None:
                held[view.seat] = list(seen[pile.own_name])
        else:
            held = [None] * seen.get(pile.size_name, 0)
        piles[name] = held
    return piles


def with_gaps(view: View, chance: Chance | None = None) -> Engine:
    """The game that a view shows, with None for each card that it does not."""
    engine = new_engine(view.rules, view.players, chance)
    plan = engine._declared
    for name in (*plan.public, *plan.turn_secrets):
        value = vars(view)[name]
        setattr(engine, name, copied(value) if name in plan.mutable else value)
    for name in plan.each_seat:
        _put_in_known(engine, view, name)
    for name, held in piles_in(view).items():
        setattr(engine, name, held)
    return engine


def _put_in_known(engine: Engine, view: View, name: str) -> None:
    values, seen_by = getattr(engine, name), engine._declared.state[name].seen_by
    hidden = [owner for owner in engine.seats if not seen_by.includes(view.seat, owner)]
    for owner, value in enumerate(copied(list(vars(view)[name]))):
        if owner not in hidden:
            # By a swap where it can be, so that a role which one seat has is not dealt twice.
            holders = [other for other in hidden if values[other] == value]
            if holders:
                values[holders[0]] = values[owner]
            values[owner] = value


def carry_over(engine: Engine, view: View) -> None:
    """Give a new engine all that this view shows of the state which outlasts a round."""
    plan = engine._declared
    for name in (*plan.public, *plan.each_seat):
        if plan.state[name].lasting:
            value = list(vars(view)[name]) if name in plan.each_seat else vars(view)[name]
            setattr(engine, name, copied(value) if name in plan.mutable else value)


def filled_in(view: View, chance: Chance) -> Engine:
    """A game that fits this view, whatever came before it. Its secrets come from a fresh deal."""
    engine, dealt = with_gaps(view, chance), None
    if own_classes(view.rules):
        dealt = new_engine(view.rules, view.players, chance)
        dealt.set_up()
        engine._shuffles = dealt._shuffles
        for name in engine._declared.secrets:
            setattr(engine, name, getattr(dealt, name))
        for name in engine._declared.each_seat:
            _put_in_known(engine, view, name)
    engine._fill_gaps(dealt)
    return engine
