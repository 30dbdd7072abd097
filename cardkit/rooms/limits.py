"""How much a server takes. docs/limits.md lists these."""

from typing import NamedTuple


class Rate(NamedTuple):
    """So many tries in so many minutes."""

    name: str
    tries: int
    minutes: int


VISITORS = 60
TABS_PER_DEVICE = 8
ROOMS = 200  # of visitors, and as many again in classes
TABLES_PER_CLASS = 20
PEOPLE_PER_ROOM = 40  # counting watchers, and those who have left
GAMES_PER_ROOM = 50
# Seconds to react in: before a bot moves, and before another person's move counts.
REACTION_SECONDS, FAIR_START = 3.0, 1.5
NOTE_LENGTH = 300  # so that six of them, with names, fit one note of a record
NOTES_PER_GAME = 300
# On a full server, a room with fewer moves than this by people can make way for a new one.
SPARE_ROOM_MOVES = 10
SPARE_ROOM_MINUTES = 30
UNUSED_ROOM_DAYS = 7  # After those, so can one that has been left this long with nothing written.
UNUSED_CLASS_DAYS = 365  # after which the teacher is asked whether to keep a class
IDLE_LESSON_MINUTES = 60  # after which a lesson ends by itself
PUPILS_PER_CLASS = 100
WORK_PER_PUPIL = 5_000
CARDS_PER_PUPIL = 30
PLAYTEST_DEALS = 2_000
PLAYTEST_SECONDS = 20
TURNING_SECONDS = 10

NEW_ROOMS = Rate("new rooms", 10, 60)
NEW_PUPILS = Rate("new names", 10, 10)
WRONG_CODES = Rate("wrong codes", 10, 5)
# A device can forget its cookie, but a whole class may share an address.
WRONG_CODES_NEARBY = Rate("wrong codes from this network", 100, 5)
PLAYTESTS = Rate("playtests", 5, 10)
PLAYTESTS_IN_ALL = Rate("playtests on this server", 15, 10)
