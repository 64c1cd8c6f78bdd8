-- Format 1. Columns marked JSON hold the types of `records.rs`.

CREATE TABLE campaign (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    name TEXT NOT NULL,
    key TEXT NOT NULL, -- JSON: the key of the secret rolls, which is published at the end
    seed TEXT NOT NULL, -- JSON: the stages' keys come from it, so that a restored campaign rolls the same dice
    secret TEXT NOT NULL, -- JSON: mail keys, links and the GM's password come from it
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
    game TEXT NOT NULL, -- JSON: the state that the stage starts from
    void INTEGER NOT NULL DEFAULT 0 -- it has been rolled back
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

-- What a stage's approval gave to everyone (reader '') and to each player. Stage 0 is the start of the campaign.
CREATE TABLE editions (
    stage INTEGER NOT NULL,
    reader TEXT NOT NULL,
    edition TEXT NOT NULL, -- JSON
    PRIMARY KEY (reader, stage)
) STRICT;

-- The last row is the thread that the campaign is in now.
CREATE TABLE threads (
    id INTEGER PRIMARY KEY,
    identity TEXT NOT NULL
) STRICT;

CREATE TABLE posts (
    thread INTEGER NOT NULL,
    id TEXT NOT NULL,
    author_id TEXT,
    author TEXT NOT NULL,
    counts_at TEXT NOT NULL,
    gone INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (thread, id)
) STRICT;
CREATE INDEX posts_by_time ON posts (counts_at);

CREATE TABLE post_versions (
    id INTEGER PRIMARY KEY,
    thread INTEGER NOT NULL,
    post TEXT NOT NULL,
    seen_at TEXT NOT NULL,
    counts_at TEXT NOT NULL,
    body TEXT NOT NULL, -- JSON
    FOREIGN KEY (thread, post) REFERENCES posts
) STRICT;
CREATE INDEX versions_by_post ON post_versions (thread, post);

-- Every forum message and mail that has been taken in.
CREATE TABLE messages (
    source TEXT PRIMARY KEY,
    sender TEXT NOT NULL, -- JSON
    seen_at TEXT NOT NULL,
    body TEXT NOT NULL -- JSON
) STRICT;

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
    lane TEXT NOT NULL CHECK (lane IN ('post', 'mail', 'message')),
    message TEXT NOT NULL, -- JSON
    queued_at TEXT NOT NULL,
    done INTEGER NOT NULL DEFAULT 0,
    tries INTEGER NOT NULL DEFAULT 0,
    next_try TEXT NOT NULL,
    error TEXT,
    parts_sent INTEGER NOT NULL DEFAULT 0 -- of a forum message
) STRICT;
CREATE INDEX outbox_waiting ON outbox (id) WHERE NOT done;

-- One row for each part of a post, written before the part is sent.
CREATE TABLE postings (
    reference TEXT PRIMARY KEY,
    sent_at TEXT NOT NULL,
    landed INTEGER NOT NULL DEFAULT 0,
    post TEXT,
    text TEXT NOT NULL,
    seen INTEGER NOT NULL, -- in the thread, as everyone sees it
    thread INTEGER NOT NULL
) STRICT;

-- Small facts, such as the players' addresses and the troubles that the GM has been told of.
CREATE TABLE notes (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL -- JSON
) STRICT;
