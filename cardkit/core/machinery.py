"""Making engines: a game and its variants become one class, which is given a rule set."""

from collections.abc import Container, Mapping
from typing import Any, TypeVar

from cardkit.core.chance import Chance
from cardkit.core.declarations import Declared, declared, per_class
from cardkit.core.engine import Engine
from cardkit.core.errors import CardkitError, RulesError
from cardkit.core.events import Arranged, Event
from cardkit.core.moves import Move
from cardkit.core.positions import as_saved
from cardkit.core.rules import Rules, Variant
from cardkit.core.scoring import Team, teams_of
from cardkit.core.tracing import explained

E = TypeVar("E", bound=Engine)
GIVEN = ("rules", "players", "seats", "listening")  # to every engine
HIDDEN = ("_chance", "_events", "_choosing", "_wanted", "_stateless")


def engine_class(rules: Rules) -> type[Engine]:
    """The class that inherits the game and all of its variants."""
    return _combined((rules.game, rules.variants))


@per_class
def _combined(classes: tuple[type[Engine], tuple[Variant, ...]]) -> type[Engine]:
    game, variants = classes
    # Later variants override earlier ones, and one that extends another overrides it.
    bases = tuple(sorted(variants, key=lambda variant: len(variant.__mro__))[::-1]) or (game,)
    name = "".join(cls.__name__ for cls in variants or bases)
    names = [*GIVEN, *HIDDEN]
    for plan in map(declared, bases):
        names += [*plan.options, *plan.state, *plan.piles]
    # Slots make a playtest much quicker, and leave only undeclared state in `vars(engine)`.
    body = {"__slots__": tuple(set(names)), "__module__": __name__, "__reduce__": _reduced}
    cls: type[Engine] = type(name, bases, body)
    cls._declared, rules = declared(cls), Rules(game, variants)
    cls._own_moves = game._move_type is Move or bool(rules.overriding("moves", "forbids"))
    cls._has_reactions = cls.reactions is not Engine.reactions
    cls._reads_state = not questions_of(game) or not all(
        hasattr(getattr(variant, question), "stateless")
        for variant in variants
        for question in questions_of(game)
    )
    return cls


def has_usual_moves(rules: Rules) -> bool:
    """Whether the moves are those of a built-in game, with none added or taken away."""
    return not engine_class(rules)._own_moves


def has_usual_steps(rules: Rules) -> bool:
    """Whether each move does what it does without variants, though questions may differ."""
    others = {*questions_of(rules.game), "set_up", "check", "warnings", "moves", "forbids"}
    return not rules.overriding(*set(methods_of(rules.game)) - others)


def methods_of(cls: type) -> list[str]:
    """The names of a class's public methods."""
    return [name for name in dir(cls) if name[0] != "_" and callable(getattr(cls, name))]


def declared_by(rules: Rules) -> Declared:
    """All that a game and its variants declare."""
    return engine_class(rules)._declared


@per_class
def questions_of(game: type[Engine]) -> list[str]:
    """The methods that a game has marked as `stateless`."""
    return [name for name in dir(game) if hasattr(getattr(game, name), "stateless")]


def new_engine(
    rules: Rules,
    players: int,
    chance: Chance | None = None,
    listening: bool = False,
    wanted: Container[type[Event]] = (),
) -> Engine:
    """An engine before its deal. Unless it is `listening`, it keeps only the `wanted` events."""
    engine = _with_options(engine_class(rules), rules, players)
    engine._chance, engine._events = chance or Chance(0), []
    engine.listening, engine._wanted, engine._choosing = listening, wanted, ()
    engine._stateless = stateless_engine(rules, players)
    engine._clear(engine._declared.state)
    engine.scores = (0,) * players
    return engine


def begin(engine: Engine, position: Mapping[str, Any] | None = None) -> None:
    """Deal a new engine, or set it up from a position."""
    if position:
        engine.arrange(as_saved(position))  # a copy, which it may change
        engine._events.clear()
        engine._tell(Arranged)
    else:
        engine.set_up()


def usual_engine(game: type[E], **options: Any) -> E:
    """A game's engine before its deal, to ask questions of."""
    engine = new_engine(Rules(game, (), options), 2)
    assert isinstance(engine, game)
    return engine


def going_on(
    engine: Engine, chance: Chance, listening: bool = False, wanted: Container[type[Event]] = ()
) -> Engine:
    """A copy that will take its shuffles from this `chance`. The rest is as in `new_engine`."""
    twin = engine.copy()
    twin._chance, twin.listening, twin._wanted = chance, listening, wanted
    return twin


def chance_of(engine: Engine) -> Chance:
    """Its seed, and the shuffles since it was made or went on."""
    return engine._chance


def events_of(engine: Engine) -> list[Event]:
    """What has happened since it was made or copied, secrets and all."""
    return engine._events


def _with_options(cls: type[Engine], rules: Rules, players: int) -> Engine:
    engine = object.__new__(cls)
    for name, value in rules:
        setattr(engine, name, value)
    engine.rules, engine.players, engine.seats = rules, players, range(players)
    return engine


def _reduced(engine: Engine) -> tuple[Any, ...]:
    """For pickle and deepcopy. A class that combines variants has no name to be found by."""
    slots = {name: getattr(engine, name) for name in engine.__slots__}  # type: ignore[attr-defined]
    return new_engine, (engine.rules, engine.players), (None, slots)


def stateless_engine(rules: Rules, players: int) -> Any:
    """An engine with options but no state, which answers the questions that are remembered."""
    if players not in rules._stateless:
        cls = _stateless_class(engine_class(rules))
        engine = rules._stateless[players] = _with_options(cls, rules, players)
        engine._stateless = engine
    return rules._stateless[players]


@per_class
def _stateless_class(cls: type[Engine]) -> type[Engine]:
    def refusing(name: str) -> property:
        def refuse(engine: Engine) -> None:
            raise RulesError(
                f"This question's answers are remembered, so it cannot read self.{name}. Take "
                "@stateless off it, if it has that. If not, use forbids(seat, move) for a rule "
                "that changes in play."
            )

        return property(refuse)

    body: dict[str, Any] = {
        name: refusing(name) for name in (*cls._declared.state, *cls._declared.piles)
    }
    body["__reduce__"] = lambda engine: (stateless_engine, (engine.rules, engine.players))
    return type(cls.__name__, (cls,), body | {"__module__": __name__})


def has_reactions(rules: Rules) -> bool:
    """Whether seats may ever react out of turn. Everybody knows this much."""
    return engine_class(rules)._has_reactions


def open_teams(rules: Rules, players: int) -> list[Team]:
    """The teams, if they follow from the rules alone. Empty if there are none, or they vary."""
    plan = declared_by(rules)
    engine = (
        new_engine(rules, players) if "teams" in plan.state else stateless_engine(rules, players)
    )
    try:
        return teams_of(engine) if engine.teams else []
    except RulesError:  # They read the state.
        return []


def scores_of(engine: Engine) -> list[int]:
    """Points by seat. In a game without points, 1 for a winner and 0 for the others."""
    if engine.keeps_score or any(engine.scores):
        return list(engine.scores)
    return [int(seat in engine.winners) for seat in engine.seats]


@explained
def objection(rules: Rules, players: int) -> str:
    """Why these rules cannot be dealt to so many players. Empty if they can."""
    try:
        new_engine(rules, players).check(players)
    except CardkitError as error:
        return str(error)
    return ""
