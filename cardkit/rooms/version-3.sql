-- From version 2: work is filed under random ids, which a new database cannot repeat.
-- What was there keeps the name that it had. `id_of` is the function in things.py.

ALTER TABLE classes ADD COLUMN key TEXT NOT NULL DEFAULT '';  -- names the teacher's things about it
UPDATE classes SET key = id;

ALTER TABLE deals ADD COLUMN series TEXT NOT NULL DEFAULT '';  -- names the stories written about it

ALTER TABLE pupils ADD COLUMN folder TEXT NOT NULL DEFAULT '';  -- of their things
UPDATE pupils SET folder = id_of('pupil ' || id);

-- A device that says it is this pupil's, and waits for the teacher.
CREATE TABLE claims (
    device TEXT PRIMARY KEY,
    pupil INTEGER NOT NULL REFERENCES pupils ON DELETE CASCADE
);
INSERT OR IGNORE INTO claims SELECT claim, id FROM pupils WHERE claim != '';
ALTER TABLE pupils RENAME COLUMN claim TO last_device;  -- which gets in without the teacher
UPDATE pupils SET last_device = device;
UPDATE pupils SET device = '' WHERE removed;

ALTER TABLE work ADD COLUMN position INTEGER NOT NULL DEFAULT 0;  -- of its question in the task
ALTER TABLE work ADD COLUMN meaning TEXT NOT NULL DEFAULT '';  -- of an answer, however it was spelt
ALTER TABLE work ADD COLUMN thing TEXT NOT NULL DEFAULT '';  -- a story's id among the pupil's things
UPDATE work SET thing = id_of('story ' || item) WHERE kind = 'story';

-- A seat can change hands, so a note is a person's. Version 2 knew only who last sat there.
ALTER TABLE notes RENAME TO old_notes;
CREATE TABLE notes (
    deal INTEGER NOT NULL REFERENCES deals ON DELETE CASCADE,
    number INTEGER NOT NULL,
    seat INTEGER NOT NULL,
    text TEXT NOT NULL,
    person INTEGER,  -- in the room's roster
    UNIQUE (deal, number, seat, person)
);
INSERT INTO notes SELECT deal, number, seat, text, json_extract(people, '$[' || seat || ']')
FROM old_notes JOIN deals ON id = deal;
DROP TABLE old_notes;
