-- `key` is a row's number, used only inside the database; `id` and `name` are what people see.
-- Columns ending in `_ms` are times on a recording; those ending in `_at` are Unix milliseconds.

-- Collections ------------------------------------------------------------------------------------

CREATE TABLE collection (
    key INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    title TEXT NOT NULL,
    description TEXT NOT NULL DEFAULT '',
    published INTEGER NOT NULL DEFAULT 0,
    primary_layer INTEGER REFERENCES layer,
    -- When what the public sees of all its recordings last changed. Harvesters ask.
    changed_at INTEGER NOT NULL DEFAULT 0
) STRICT;

-- The metadata fields that a collection's recordings have had.
CREATE TABLE field (
    key INTEGER PRIMARY KEY,
    collection INTEGER NOT NULL REFERENCES collection,
    name TEXT NOT NULL COLLATE NOCASE,
    -- Here, and on layers and recordings, null is private until a librarian publishes or decides.
    public INTEGER,
    -- Whether workers may see it.
    cleared INTEGER NOT NULL DEFAULT 0,
    UNIQUE (collection, name)
) STRICT;

CREATE TABLE layer (
    key INTEGER PRIMARY KEY,
    collection INTEGER NOT NULL REFERENCES collection,
    name TEXT NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('human', 'machine', 'simulated', 'unstated')),
    public INTEGER,
    UNIQUE (collection, name)
) STRICT;

CREATE TABLE recording (
    -- Never used again, so that work under way on an erased recording cannot be given to another.
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    collection INTEGER NOT NULL REFERENCES collection,
    id TEXT NOT NULL,
    -- The current one. Null only inside the transaction that makes the recording.
    description INTEGER REFERENCES description,
    -- JSON: what one import must remember for the next, such as where its media came from.
    import_notes TEXT,
    -- JSON: the fields that staff have edited, and whether the index. An import leaves those alone.
    edited TEXT NOT NULL DEFAULT '{}',
    -- JSON: when its record, transcript and media are open to the public.
    release TEXT,
    downloads TEXT NOT NULL DEFAULT 'transcript' CHECK (downloads IN ('none', 'transcript', 'all')),
    -- Whether workers may be given it.
    cleared INTEGER NOT NULL DEFAULT 0,
    taken_down_at INTEGER,
    -- Its timeline may have moved under its seals, so it is withheld until a librarian confirms them.
    unconfirmed INTEGER NOT NULL DEFAULT 0,
    changed_at INTEGER NOT NULL DEFAULT 0,
    UNIQUE (collection, id)
) STRICT;

-- A recording's title and metadata. A change makes a new row, since a study may have pinned the old.
CREATE TABLE description (
    key INTEGER PRIMARY KEY,
    recording INTEGER NOT NULL REFERENCES recording,
    title TEXT NOT NULL,
    metadata TEXT NOT NULL,
    -- Its index, as a JSON list.
    topics TEXT NOT NULL DEFAULT '[]'
) STRICT;
CREATE INDEX description_by_recording ON description (recording);

-- A row for each title, field and index entry, since each is shown or hidden by itself. The rowid says
-- which, of which description. The text is already tokenised, so this only splits at spaces.
CREATE VIRTUAL TABLE description_text USING fts5 (
    tokens, content = '', contentless_delete = 1, tokenize = "ascii tokenchars '''.'"
);

CREATE TABLE part (
    recording INTEGER NOT NULL REFERENCES recording,
    number INTEGER NOT NULL CHECK (number >= 1),
    offset_ms INTEGER NOT NULL,
    duration_ms INTEGER,
    -- A name in the data folder's `media`, or an address at another site.
    file TEXT,
    url TEXT,
    media_type TEXT NOT NULL,
    PRIMARY KEY (recording, number),
    CHECK ((file IS NULL) != (url IS NULL))
) STRICT, WITHOUT ROWID;

-- Named sets of recordings. Those with one `prefix` were made together, by one partition.
CREATE TABLE set_member (
    collection INTEGER NOT NULL REFERENCES collection,
    name TEXT NOT NULL,
    recording INTEGER NOT NULL REFERENCES recording ON DELETE CASCADE,
    prefix TEXT NOT NULL,
    PRIMARY KEY (collection, name, recording)
) STRICT, WITHOUT ROWID;

-- Access -----------------------------------------------------------------------------------------

CREATE TABLE seal (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    recording INTEGER NOT NULL REFERENCES recording ON DELETE CASCADE,
    start_ms INTEGER NOT NULL,
    end_ms INTEGER NOT NULL CHECK (end_ms > start_ms),
    reason TEXT NOT NULL,
    made_by TEXT NOT NULL,
    made_at INTEGER NOT NULL
) STRICT;
CREATE INDEX seal_by_recording ON seal (recording);

-- So that importing the old folder again does not bring an erased recording back unasked.
CREATE TABLE erased (
    collection INTEGER NOT NULL REFERENCES collection ON DELETE CASCADE,
    id TEXT NOT NULL,
    PRIMARY KEY (collection, id)
) STRICT, WITHOUT ROWID;

-- Lets one approved reader into one recording for a time. Only a digest of its secret is kept.
CREATE TABLE reader_link (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    digest BLOB NOT NULL UNIQUE,
    recording INTEGER NOT NULL REFERENCES recording ON DELETE CASCADE,
    reader TEXT NOT NULL,
    transcript INTEGER NOT NULL,
    media INTEGER NOT NULL,
    expires_at INTEGER NOT NULL
) STRICT;

-- Who changed what.
CREATE TABLE history (
    key INTEGER PRIMARY KEY,
    made_at INTEGER NOT NULL,
    actor TEXT NOT NULL,
    collection INTEGER REFERENCES collection,
    recording INTEGER REFERENCES recording ON DELETE CASCADE,
    deed TEXT NOT NULL
) STRICT;
CREATE INDEX history_by_recording ON history (recording);
CREATE INDEX history_by_collection ON history (collection);

-- What visitors search for. It holds no time, address or order, so nothing ties a search to a person.
CREATE TABLE search_tally (
    -- A collection's id, or blank for a search of all.
    collection TEXT NOT NULL,
    query TEXT NOT NULL,
    searches INTEGER NOT NULL,
    fruitless INTEGER NOT NULL,
    PRIMARY KEY (collection, query)
) STRICT, WITHOUT ROWID;

-- One row: who keeps this site, for citations and harvesters.
CREATE TABLE keeper (name TEXT NOT NULL, email TEXT NOT NULL) STRICT;
INSERT INTO keeper VALUES ('', '');

-- Transcripts ------------------------------------------------------------------------------------

CREATE TABLE revision (
    key INTEGER PRIMARY KEY,
    layer INTEGER NOT NULL REFERENCES layer,
    recording INTEGER NOT NULL REFERENCES recording,
    created_at INTEGER NOT NULL,
    -- BLAKE3 of the body.
    digest BLOB NOT NULL,
    words INTEGER NOT NULL,
    alternatives INTEGER NOT NULL,
    end_ms INTEGER,
    origin TEXT NOT NULL DEFAULT 'program' CHECK (origin IN ('import', 'alignment', 'program', 'correction')),
    -- The file that was imported, the layer that lent its times, or who made the correction.
    source TEXT,
    -- Alignment found that it and a timed layer are not wholly of the same speech. Evaluation leaves it out.
    mismatched INTEGER NOT NULL DEFAULT 0,
    -- Null until it is indexed, and again once its file is dropped.
    index_file INTEGER REFERENCES index_file ON DELETE SET NULL,
    index_document INTEGER
) STRICT;
CREATE INDEX revision_by_recording ON revision (recording, layer);
CREATE INDEX revision_by_index_file ON revision (index_file);

-- Apart from `revision`, so that indexing does not write every transcript again.
CREATE TABLE revision_body (
    revision INTEGER PRIMARY KEY REFERENCES revision,
    body BLOB NOT NULL
) STRICT;

-- The current revisions.
CREATE TABLE transcript (
    layer INTEGER NOT NULL REFERENCES layer,
    recording INTEGER NOT NULL REFERENCES recording,
    revision INTEGER NOT NULL UNIQUE REFERENCES revision,
    PRIMARY KEY (layer, recording)
) STRICT, WITHOUT ROWID;

CREATE TABLE index_file (
    key INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE
) STRICT;

-- Whichever way new media or new times come in, they put a recording's seals in doubt.
CREATE TRIGGER doubt_on_part_insert AFTER INSERT ON part
    WHEN EXISTS (SELECT 1 FROM seal WHERE recording = new.recording)
    BEGIN UPDATE recording SET unconfirmed = 1 WHERE key = new.recording; END;
CREATE TRIGGER doubt_on_revision_insert AFTER INSERT ON revision
    WHEN new.origin IN ('import', 'alignment') AND EXISTS (SELECT 1 FROM seal WHERE recording = new.recording)
        AND EXISTS (SELECT 1 FROM revision WHERE (recording, layer) = (new.recording, new.layer) AND key != new.key)
    BEGIN UPDATE recording SET unconfirmed = 1 WHERE key = new.recording; END;

-- Jobs -------------------------------------------------------------------------------------------

CREATE TABLE job (
    key INTEGER PRIMARY KEY,
    collection INTEGER NOT NULL REFERENCES collection ON DELETE CASCADE,
    -- By name, since the layer is made with its first transcript.
    layer TEXT NOT NULL,
    -- A JSON object.
    settings TEXT NOT NULL,
    asked_by TEXT NOT NULL,
    asked_at INTEGER NOT NULL,
    state TEXT NOT NULL DEFAULT 'waiting' CHECK (state IN ('waiting', 'running', 'finished', 'cancelled', 'failed')),
    note TEXT NOT NULL DEFAULT ''
) STRICT;

CREATE TABLE job_task (
    job INTEGER NOT NULL REFERENCES job ON DELETE CASCADE,
    recording INTEGER NOT NULL REFERENCES recording ON DELETE CASCADE,
    state TEXT NOT NULL DEFAULT 'waiting' CHECK (state IN ('waiting', 'done', 'failed')),
    attempts INTEGER NOT NULL DEFAULT 0,
    length_ms INTEGER NOT NULL,
    reached_ms INTEGER NOT NULL DEFAULT 0,
    -- Why it failed, or what was wrong with its audio.
    message TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (job, recording)
) STRICT, WITHOUT ROWID;

-- Training ---------------------------------------------------------------------------------------

-- "Transcribe next". Its order is worked out afresh for each pick.
CREATE TABLE queue (
    collection INTEGER PRIMARY KEY REFERENCES collection ON DELETE CASCADE,
    layer INTEGER NOT NULL REFERENCES layer ON DELETE CASCADE,
    set_name TEXT,
    hours REAL NOT NULL,
    seed_text TEXT NOT NULL,
    again INTEGER NOT NULL
) STRICT;

-- A segment that has been handed to someone to transcribe.
CREATE TABLE utterance (
    key INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    recording INTEGER NOT NULL REFERENCES recording ON DELETE CASCADE,
    channel INTEGER NOT NULL,
    start_ms INTEGER NOT NULL,
    end_ms INTEGER NOT NULL,
    -- How much more is heard before it, and after.
    lead_ms INTEGER NOT NULL,
    tail_ms INTEGER NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('held', 'sent', 'recalled', 'done', 'skipped')),
    person TEXT NOT NULL,
    -- The export that it went out in, if it did.
    batch INTEGER,
    -- What the recogniser wrote, and as JSON the words that it was picked for.
    heard TEXT NOT NULL,
    reasons TEXT NOT NULL,
    text TEXT NOT NULL DEFAULT '',
    changed_at INTEGER NOT NULL
) STRICT;
CREATE INDEX utterance_by_recording ON utterance (recording);

CREATE TABLE model (
    key INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    -- A JSON object.
    summary TEXT NOT NULL,
    acoustic BLOB,
    language TEXT
) STRICT;

CREATE TABLE model_source (
    model INTEGER NOT NULL REFERENCES model ON DELETE CASCADE,
    recording INTEGER NOT NULL REFERENCES recording ON DELETE CASCADE,
    -- JSON: the spans that were sealed when it was trained.
    seals TEXT NOT NULL,
    PRIMARY KEY (model, recording)
) STRICT, WITHOUT ROWID;

-- A language model quotes its training text, so it goes when one of its recordings is erased.
CREATE TRIGGER model_goes_with_recording BEFORE DELETE ON recording
    BEGIN DELETE FROM model WHERE key IN (SELECT model FROM model_source WHERE recording = old.key); END;

-- What the models that have written in a layer were trained on.
CREATE TABLE layer_source (
    layer INTEGER NOT NULL REFERENCES layer ON DELETE CASCADE,
    recording INTEGER NOT NULL REFERENCES recording ON DELETE CASCADE,
    PRIMARY KEY (layer, recording)
) STRICT, WITHOUT ROWID;

-- Staff ------------------------------------------------------------------------------------------

CREATE TABLE account (
    key INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    role TEXT NOT NULL CHECK (role IN ('administrator', 'librarian', 'researcher', 'grader')),
    password_hash TEXT,
    -- Sign-in attempts since the last that succeeded.
    attempts INTEGER NOT NULL DEFAULT 0,
    attempted_at INTEGER NOT NULL DEFAULT 0
) STRICT;

-- Sessions and one-use invitations. Only a digest is kept, so a copy of this file signs nobody in.
CREATE TABLE credential (
    digest BLOB PRIMARY KEY,
    account INTEGER NOT NULL REFERENCES account,
    purpose TEXT NOT NULL CHECK (purpose IN ('session', 'invitation')),
    expires_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- Studies ----------------------------------------------------------------------------------------

-- A design that is being written in the browser. It need not be fit to run.
CREATE TABLE draft (
    id TEXT PRIMARY KEY,
    owner INTEGER REFERENCES account,
    design TEXT NOT NULL
) STRICT;

CREATE TABLE study (
    key INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    collection INTEGER NOT NULL REFERENCES collection,
    owner INTEGER REFERENCES account,
    -- The TOML as it was when the study opened.
    design TEXT NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('rehearsal', 'open', 'closed')),
    -- The name of the pinned layer that says what was really said.
    reference TEXT,
    -- The secret in the links for pilots, previews and simulated workers.
    rehearsal_key TEXT NOT NULL,
    opened_at INTEGER NOT NULL,
    -- When worker ids are to be erased. Null if never, and once they have been.
    purge_at INTEGER
) STRICT;

CREATE TABLE blocked_worker (
    study INTEGER NOT NULL REFERENCES study,
    worker TEXT NOT NULL COLLATE NOCASE,
    PRIMARY KEY (study, worker)
) STRICT, WITHOUT ROWID;

CREATE TABLE one_use_link (
    secret TEXT PRIMARY KEY,
    study INTEGER NOT NULL REFERENCES study
) STRICT;

CREATE TABLE pinned_recording (
    study INTEGER NOT NULL REFERENCES study,
    recording INTEGER NOT NULL REFERENCES recording,
    description INTEGER NOT NULL REFERENCES description,
    PRIMARY KEY (study, recording)
) STRICT, WITHOUT ROWID;

CREATE TABLE pinned_transcript (
    study INTEGER NOT NULL REFERENCES study,
    layer INTEGER NOT NULL REFERENCES layer,
    recording INTEGER NOT NULL REFERENCES recording,
    revision INTEGER NOT NULL REFERENCES revision,
    PRIMARY KEY (study, layer, recording)
) STRICT, WITHOUT ROWID;

-- A HIT.
CREATE TABLE assignment (
    key INTEGER PRIMARY KEY,
    -- Names it in exports. `token` is the worker's secret, and never leaves with them.
    id TEXT NOT NULL UNIQUE,
    token BLOB NOT NULL UNIQUE,
    -- One showing of the consent form, so that sending the form twice makes one HIT.
    visit BLOB NOT NULL,
    study INTEGER NOT NULL REFERENCES study,
    -- Each kind fills cells of its own.
    kind TEXT NOT NULL CHECK (kind IN ('real', 'pilot', 'simulated', 'preview')),
    -- Null for a preview, which is in no report.
    pilot INTEGER AS (nullif(kind, 'preview') != 'real'),
    -- Counts the HITs of its kind from 1. With the seed, it broke the ties when this one was assigned.
    number INTEGER NOT NULL,
    pseudonym TEXT NOT NULL,
    -- What the platform said. The first two are erased on the study's retention date.
    worker TEXT COLLATE NOCASE,
    session TEXT,
    project TEXT,
    submit_to TEXT,
    link TEXT UNIQUE REFERENCES one_use_link,
    -- Null once withdrawn.
    condition TEXT,
    code TEXT NOT NULL UNIQUE,
    consent_version TEXT NOT NULL,
    consented_at INTEGER NOT NULL,
    deadline_at INTEGER NOT NULL,
    -- A little after the deadline. A page that is still open reports back before it.
    abandoned_at INTEGER NOT NULL,
    -- That time has been seen to pass, so its open trials are no longer in `fill`.
    lapsed INTEGER NOT NULL DEFAULT 0,
    step TEXT NOT NULL CHECK (step IN ('sound_check', 'before', 'questions', 'after', 'done')),
    finished_at INTEGER,
    finish TEXT CHECK (finish IN ('completed', 'timed_out', 'stopped', 'screened_out', 'abandoned', 'withdrawn')),
    -- How many events it has, and when the last came.
    events INTEGER NOT NULL DEFAULT 0,
    seen_at INTEGER,
    -- The latest decisions; null until there is one. A HIT is included, and owed pay, unless one says not.
    include INTEGER,
    pay INTEGER,
    UNIQUE (study, visit)
) STRICT;
CREATE INDEX assignment_by_worker ON assignment (study, worker);
CREATE INDEX assignment_by_number ON assignment (study, kind, number);
CREATE INDEX assignment_under_way ON assignment (abandoned_at) WHERE finish ISNULL AND NOT lapsed;

CREATE TABLE trial (
    assignment INTEGER NOT NULL REFERENCES assignment ON DELETE CASCADE,
    position INTEGER NOT NULL CHECK (position >= 1),
    question TEXT NOT NULL,
    shown_at INTEGER,
    ended_at INTEGER,
    ending TEXT CHECK (ending IN ('answered', 'found_only', 'gave_up', 'broken_audio', 'distress', 'timed_out', 'stopped')),
    -- JSON: the text and the citations.
    answer TEXT NOT NULL DEFAULT '{}',
    PRIMARY KEY (assignment, position)
) STRICT, WITHOUT ROWID;

-- The trials that are usable, or that may yet become so.
CREATE VIEW filling AS
    SELECT t.assignment, a.study, a.kind, a.condition, t.question, t.position, t.ending NOTNULL AS ended
    FROM assignment a JOIN trial t ON t.assignment = a.key
    WHERE a.include IS NOT false AND iif(t.ending ISNULL,
        a.finish ISNULL AND NOT a.lapsed, t.ending NOT IN ('broken_audio', 'distress', 'stopped'));

-- Derived: `filling`, counted.
CREATE TABLE fill (
    study INTEGER NOT NULL REFERENCES study ON DELETE CASCADE,
    kind TEXT NOT NULL,
    condition TEXT NOT NULL,
    question TEXT NOT NULL,
    position INTEGER NOT NULL,
    ended INTEGER NOT NULL,
    claimed INTEGER NOT NULL,
    PRIMARY KEY (study, kind, condition, question, position)
) STRICT, WITHOUT ROWID;

-- SQLite has no procedures. Inserting here adds a HIT's trials, or one of them, to `fill` or takes them off.
CREATE VIEW recount (assignment, position, sign) AS SELECT NULL, NULL, NULL;
CREATE TRIGGER recounting INSTEAD OF INSERT ON recount BEGIN
    INSERT INTO fill SELECT study, kind, condition, question, position, NEW.sign * ended, NEW.sign FROM filling
        WHERE assignment = NEW.assignment AND position = coalesce(NEW.position, position)
        ON CONFLICT DO UPDATE SET ended = ended + excluded.ended, claimed = claimed + excluded.claimed;
END;
CREATE TRIGGER trial_inserted AFTER INSERT ON trial
    BEGIN INSERT INTO recount VALUES (NEW.assignment, NEW.position, 1); END;
CREATE TRIGGER trial_ending BEFORE UPDATE OF ending ON trial
    BEGIN INSERT INTO recount VALUES (OLD.assignment, OLD.position, -1); END;
CREATE TRIGGER trial_ended AFTER UPDATE OF ending ON trial
    BEGIN INSERT INTO recount VALUES (NEW.assignment, NEW.position, 1); END;
CREATE TRIGGER trial_deleting BEFORE DELETE ON trial
    BEGIN INSERT INTO recount VALUES (OLD.assignment, OLD.position, -1); END;
CREATE TRIGGER assignment_changing BEFORE UPDATE OF finish, lapsed, include ON assignment
    BEGIN INSERT INTO recount VALUES (OLD.key, NULL, -1); END;
CREATE TRIGGER assignment_changed AFTER UPDATE OF finish, lapsed, include ON assignment
    BEGIN INSERT INTO recount VALUES (NEW.key, NULL, 1); END;
CREATE TRIGGER assignment_deleting BEFORE DELETE ON assignment
    BEGIN INSERT INTO recount VALUES (OLD.key, NULL, -1); END;

-- The history of `assignment.include` and `assignment.pay`.
CREATE TABLE decision (
    key INTEGER PRIMARY KEY,
    assignment INTEGER NOT NULL REFERENCES assignment ON DELETE CASCADE,
    matter TEXT NOT NULL CHECK (matter IN ('include', 'pay')),
    verdict INTEGER NOT NULL,
    reason TEXT NOT NULL,
    decider TEXT NOT NULL,
    decided_at INTEGER NOT NULL
) STRICT;
CREATE INDEX decision_by_assignment ON decision (assignment);

-- Append-only, but for a withdrawal.
CREATE TABLE event (
    key INTEGER PRIMARY KEY,
    assignment INTEGER NOT NULL REFERENCES assignment ON DELETE CASCADE,
    -- A UUID.
    id TEXT NOT NULL,
    -- Null for what happens before and after the questions.
    position INTEGER,
    kind TEXT NOT NULL,
    received_at INTEGER NOT NULL,
    -- A JSON object, whose fields depend on the kind.
    detail TEXT NOT NULL,
    UNIQUE (assignment, id)
) STRICT;
CREATE INDEX event_by_trial ON event (assignment, position, kind);

CREATE TABLE study_grader (
    study INTEGER NOT NULL REFERENCES study,
    account INTEGER NOT NULL REFERENCES account,
    PRIMARY KEY (study, account)
) STRICT, WITHOUT ROWID;

CREATE TABLE grade (
    assignment INTEGER NOT NULL,
    position INTEGER NOT NULL,
    grader INTEGER NOT NULL REFERENCES account,
    outcome TEXT NOT NULL CHECK (outcome IN ('correct', 'partial_recall', 'partial_precision', 'incorrect')),
    graded_at INTEGER NOT NULL,
    PRIMARY KEY (assignment, position, grader),
    FOREIGN KEY (assignment, position) REFERENCES trial ON DELETE CASCADE
) STRICT, WITHOUT ROWID;

-- Derived: a HIT's first `events` events, boiled down to a JSON list with an entry for each trial.
CREATE TABLE digest (
    assignment INTEGER PRIMARY KEY REFERENCES assignment ON DELETE CASCADE,
    events INTEGER NOT NULL,
    version INTEGER NOT NULL,
    logs TEXT NOT NULL
) STRICT;

-- Derived: the last few results of WER and ATWV for reports, each under a hash of all that it rests on.
CREATE TABLE recognition (
    key INTEGER PRIMARY KEY,
    study INTEGER NOT NULL REFERENCES study,
    inputs TEXT NOT NULL,
    figures TEXT NOT NULL,
    UNIQUE (study, inputs)
) STRICT;

-- Generation -------------------------------------------------------------------------------------

-- Rises with any change to what a search sees, in whichever process. Cached views are kept by it.
CREATE TABLE generation (number INTEGER NOT NULL) STRICT;
INSERT INTO generation VALUES (0);

CREATE TRIGGER collection_insert AFTER INSERT ON collection BEGIN UPDATE generation SET number = number + 1; END;
CREATE TRIGGER collection_update AFTER UPDATE ON collection BEGIN UPDATE generation SET number = number + 1; END;
CREATE TRIGGER collection_delete AFTER DELETE ON collection BEGIN UPDATE generation SET number = number + 1; END;
CREATE TRIGGER layer_insert AFTER INSERT ON layer BEGIN UPDATE generation SET number = number + 1; END;
CREATE TRIGGER layer_update AFTER UPDATE ON layer BEGIN UPDATE generation SET number = number + 1; END;
CREATE TRIGGER recording_update AFTER UPDATE ON recording BEGIN UPDATE generation SET number = number + 1; END;
CREATE TRIGGER recording_delete AFTER DELETE ON recording BEGIN UPDATE generation SET number = number + 1; END;
CREATE TRIGGER field_update AFTER UPDATE ON field BEGIN UPDATE generation SET number = number + 1; END;
CREATE TRIGGER seal_insert AFTER INSERT ON seal BEGIN UPDATE generation SET number = number + 1; END;
CREATE TRIGGER seal_update AFTER UPDATE ON seal BEGIN UPDATE generation SET number = number + 1; END;
CREATE TRIGGER seal_delete AFTER DELETE ON seal BEGIN UPDATE generation SET number = number + 1; END;
CREATE TRIGGER part_insert AFTER INSERT ON part BEGIN UPDATE generation SET number = number + 1; END;
CREATE TRIGGER part_update AFTER UPDATE ON part BEGIN UPDATE generation SET number = number + 1; END;
CREATE TRIGGER part_delete AFTER DELETE ON part BEGIN UPDATE generation SET number = number + 1; END;
CREATE TRIGGER transcript_insert AFTER INSERT ON transcript BEGIN UPDATE generation SET number = number + 1; END;
CREATE TRIGGER transcript_update AFTER UPDATE ON transcript BEGIN UPDATE generation SET number = number + 1; END;
CREATE TRIGGER transcript_delete AFTER DELETE ON transcript BEGIN UPDATE generation SET number = number + 1; END;
CREATE TRIGGER index_file_insert AFTER INSERT ON index_file BEGIN UPDATE generation SET number = number + 1; END;
CREATE TRIGGER index_file_delete AFTER DELETE ON index_file BEGIN UPDATE generation SET number = number + 1; END;
CREATE TRIGGER study_insert AFTER INSERT ON study BEGIN UPDATE generation SET number = number + 1; END;
CREATE TRIGGER study_update AFTER UPDATE ON study BEGIN UPDATE generation SET number = number + 1; END;
