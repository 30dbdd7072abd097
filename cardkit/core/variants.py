"""From a user's keywords to a rule set: finding the variants, and checking the options."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from cardkit.core.catalog import Checks, GameSpec
from cardkit.core.decks import Deck
from cardkit.core.declarations import declared, options_model
from cardkit.core.errors import CardkitError, unknown, validated
from cardkit.core.machinery import engine_class, methods_of
from cardkit.core.rulebook import overruled_by
from cardkit.core.rules import Rules, Variant, variant_name, variant_source
from cardkit.core.words import option_key, quoted

# For a type of option, what reads one from a keyword such as a file's name.
READERS: dict[Any, Callable[[object], object]] = {}


def rules_from_keywords(
    spec: GameSpec, keywords: Mapping[str, Any], known: Iterable[Variant] | None = None
) -> Rules:
    """As `make_rules`, but it may open a file, which a record or a form must never do."""
    values = dict(keywords)
    by_name = by_their_names(spec.variants if known is None else known)
    variants = _chosen(spec, by_name, values.get("variants") or ())
    for option in Rules(spec.engine, variants).options():
        if option.kind in READERS and option.name in values:
            given = values[option.name]
            values[option.name] = option.default if given is None else READERS[option.kind](given)
        # One card's value is set as in {"deck.Wolf.power": 3}.
        for key in keywords if option.kind is Deck else ():
            if found := re.fullmatch(rf"{option.name}\.(.+)\.([\w ]+)", key):
                deck = values.get(option.name, option.default)
                values[option.name] = deck.changed(found[1], **{found[2]: values.pop(key)})
    return make_rules(spec, values, by_name.values())


def make_rules(
    spec: GameSpec,
    options: Mapping[str, Any],
    known: Iterable[Variant] | None = None,
    labels: Mapping[str, str] = {},
) -> Rules:
    """A checked rule set. An error calls an option by its entry in `labels`, or else by its name.

    `options["variants"]` holds classes, or names of the `known` ones: by default, the game's.
    """
    values, by_name = dict(options), by_their_names(spec.variants if known is None else known)
    variants = _chosen(spec, by_name, values.pop("variants", None) or ())
    cls = engine_class(Rules(spec.engine, variants))
    for option in values.keys() - declared(cls).options.keys():
        for name, variant in by_name.items():
            if option in declared(variant).options:
                text = f"{option} is an option of the variant '{name}', which is not on."
                raise CardkitError(text)
        raise unknown("option", option, [*declared(cls).options, "variants"])
    checked = validated(options_model(cls), values, "That rule cannot be set", labels)
    return Rules(spec.engine, variants, dict(checked))


def as_plain_data(rules: Rules) -> dict[str, Any]:
    """The options, and the variants by name, in JSON's terms."""
    model = options_model(engine_class(rules)).model_construct(**dict(rules))
    return model.model_dump(mode="json") | {"variants": [*map(variant_name, rules.variants)]}


def by_their_names(variants: Iterable[Variant]) -> dict[str, Variant]:
    """Of two with one name, the later is kept."""
    return {variant_name(variant): variant for variant in variants}


def _chosen(spec: GameSpec, known: dict[str, Variant], wanted: object) -> tuple[Variant, ...]:
    chosen: dict[str, Variant] = {}
    items = wanted if isinstance(wanted, list | tuple | set | frozenset) else [wanted]
    for item in items:
        if not isinstance(item, str):
            name = variant_name(variant := checked_variant(spec, item))
            taken = chosen.get(name) or known.get(name) or variant
            # A house rule of ours gives way to the user's class of that name.
            if taken is not variant and (name in chosen or variant_source(taken) != "house"):
                raise CardkitError(
                    f"There is already a variant called '{name}'. Rename your class."
                )
            chosen[name] = variant
    for item in items:
        if isinstance(item, str) and (name := option_key(item)) not in chosen:
            if name not in known:
                raise unknown("variant", item, known)
            chosen[name] = known[name]
    # Known variants combine in one order, however they were listed.
    ours = [variant for variant in known.values() if variant in chosen.values()]
    return tuple(dict.fromkeys([*ours, *chosen.values()]))


def checked_variant(spec: GameSpec, variant: object) -> Variant:
    """`variant`, if it is a sound variant of this game."""
    game = spec.engine
    if not (isinstance(variant, type) and issubclass(variant, game)) or variant is game:
        raise CardkitError(
            f"A variant is a name or a subclass of {game.__name__}, not {quoted(variant)}."
        )
    Checks.of_class(variant, game)
    sets_teams = variant.teams != game.teams or "teams" in vars(variant)["_declarations"]
    if not (sets_teams or Rules(game, (variant,)).overriding(*methods_of(game))):
        said = [f"{variant.__name__} changes no rule."]
        for name in methods_of(variant):
            if not hasattr(game, name):
                said.append(str(unknown("rule method", name, methods_of(game))))
        raise CardkitError(" ".join(said[:2]))
    rules = [rule for section in spec.rulebook.values() for rule in section]
    for name in overruled_by(variant):
        if not any(name in (rule.id, rule.name) for rule in rules):
            raise unknown("rule to replace", name, [rule.id for rule in rules])
    return variant
