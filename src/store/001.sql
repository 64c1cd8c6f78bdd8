-- Format 1. Columns marked JSON hold the types of `records.rs`.

CREATE TABLE campaign (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    name TEXT NOT NULL,
    key TEXT NOT NULL, -- JSON: the key of the secret rolls
    map TEXT NOT NULL -- JSON
) STRICT;

CREATE TABLE rulesets (
    from_turn INTEGER PRIMARY KEY,
    rules TEXT NOT NULL -- JSON
) STRICT;

-- The last row is the current stage.
CREATE TABLE stages (
    id INTEGER PRIMARY KEY,
    turn INTEGER NOT NULL,
    phase TEXT NOT NULL, -- JSON
    opened_at TEXT NOT NULL,
    since TEXT NOT NULL, -- the previous deadline for orders; what came before it belongs to an earlier turn
    deadline TEXT NOT NULL,
    closed INTEGER NOT NULL,
    key TEXT NOT NULL, -- JSON
    game TEXT NOT NULL -- JSON: the state that the stage starts from
) STRICT;

CREATE TABLE drafts (
    id INTEGER PRIMARY KEY,
    stage INTEGER NOT NULL REFERENCES stages,
    state TEXT NOT NULL CHECK (state IN ('waiting', 'replaced', 'rejected', 'approved')),
    code TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    made_at TEXT NOT NULL,
    content TEXT NOT NULL -- JSON
) STRICT;
CREATE UNIQUE INDEX one_live_draft ON drafts (stage) WHERE state IN ('waiting', 'approved');

CREATE TABLE posts (
    id TEXT PRIMARY KEY,
    author_id TEXT,
    author TEXT NOT NULL,
    counts_at TEXT NOT NULL,
    gone INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX posts_by_time ON posts (counts_at);

CREATE TABLE post_versions (
    id INTEGER PRIMARY KEY,
    post TEXT NOT NULL REFERENCES posts,
    seen_at TEXT NOT NULL,
    counts_at TEXT NOT NULL,
    body TEXT NOT NULL -- JSON
) STRICT;
CREATE INDEX versions_by_post ON post_versions (post);

-- What a message said, whichever channel brought it. A later row with the same source replaces an earlier one.
CREATE TABLE submissions (
    id INTEGER PRIMARY KEY,
    channel TEXT NOT NULL, -- JSON
    source TEXT NOT NULL,
    sender TEXT NOT NULL, -- JSON
    seen_at TEXT NOT NULL,
    counts_at TEXT NOT NULL,
    reading TEXT NOT NULL, -- JSON
    answered INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX submissions_by_source ON submissions (source);
CREATE INDEX submissions_by_time ON submissions (counts_at);
CREATE INDEX submissions_unanswered ON submissions (id) WHERE NOT answered;

CREATE TABLE actions (
    id INTEGER PRIMARY KEY,
    stage INTEGER NOT NULL REFERENCES stages,
    at TEXT NOT NULL,
    action TEXT NOT NULL, -- JSON
    summary TEXT NOT NULL,
    reason TEXT NOT NULL
) STRICT;

CREATE TABLE outbox (
    id INTEGER PRIMARY KEY,
    label TEXT NOT NULL UNIQUE, -- what the message is for, so that nothing is queued twice
    is_post INTEGER NOT NULL,
    message TEXT NOT NULL, -- JSON
    queued_at TEXT NOT NULL,
    done INTEGER NOT NULL DEFAULT 0,
    tries INTEGER NOT NULL DEFAULT 0,
    next_try TEXT NOT NULL,
    error TEXT
) STRICT;
CREATE INDEX outbox_waiting ON outbox (id) WHERE NOT done;

-- One row for each part of a post, written before the part is sent.
CREATE TABLE postings (
    reference TEXT PRIMARY KEY,
    sent_at TEXT NOT NULL,
    landed INTEGER NOT NULL DEFAULT 0,
    post TEXT,
    text TEXT NOT NULL
) STRICT;

-- Small facts, such as the players' addresses and the troubles that the GM has been told of.
CREATE TABLE notes (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL -- JSON
) STRICT;
