CREATE TABLE keys (name TEXT PRIMARY KEY, secret TEXT NOT NULL);

CREATE TABLE tries (kind TEXT NOT NULL, who TEXT NOT NULL, until REAL NOT NULL);

CREATE TABLE classes (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL);

CREATE TABLE rooms (
    code TEXT PRIMARY KEY,
    class INTEGER REFERENCES classes ON DELETE CASCADE,
    roster TEXT NOT NULL,  -- JSON
    version INTEGER NOT NULL DEFAULT 0,  -- goes up with every change, so that polling is one read
    touched REAL NOT NULL
);

CREATE TABLE presence (
    room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
    device TEXT NOT NULL,
    seen REAL NOT NULL,
    PRIMARY KEY (room, device)
);

-- A room plays its newest deal.
CREATE TABLE deals (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
    stage TEXT NOT NULL DEFAULT 'waiting',  -- then playing, then over or stopped
    people TEXT NOT NULL DEFAULT '[]',  -- JSON: who last sat in each seat
    rewrites INTEGER NOT NULL DEFAULT 0,  -- moves taken back and stories hidden
    moved REAL NOT NULL DEFAULT 0
);
CREATE INDEX deals_by_room ON deals (room);

-- The record that a deal's moves go on from. It is large, so it is kept out of the busy row.
CREATE TABLE starts (deal INTEGER PRIMARY KEY REFERENCES deals ON DELETE CASCADE, record BLOB NOT NULL);

CREATE TABLE moves (
    deal INTEGER NOT NULL REFERENCES deals ON DELETE CASCADE,
    number INTEGER NOT NULL,
    seat INTEGER NOT NULL,
    move TEXT NOT NULL,
    shuffles TEXT NOT NULL,  -- JSON
    seconds REAL NOT NULL,
    by_person INTEGER NOT NULL,
    story TEXT NOT NULL,  -- as it was told, even while it is hidden
    hidden INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (deal, number)
);

CREATE TABLE notes (
    deal INTEGER NOT NULL REFERENCES deals ON DELETE CASCADE,
    number INTEGER NOT NULL,
    seat INTEGER NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (deal, number, seat)
);

CREATE TABLE ratings (
    deal INTEGER NOT NULL REFERENCES deals ON DELETE CASCADE,
    seat INTEGER NOT NULL,
    stars INTEGER NOT NULL,
    comment TEXT NOT NULL,
    PRIMARY KEY (deal, seat)
);
