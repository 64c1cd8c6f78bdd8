-- Format 2. A time is nanoseconds since 1970. JSON is the type of that name in `store/records/` or the rules;
-- "packed" is the same, deflated.

CREATE TABLE campaign (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    name TEXT NOT NULL,
    keys TEXT NOT NULL, -- JSON
    map BLOB NOT NULL, -- packed
    picture BLOB, -- the GM's own, as a JPEG
    picture_size TEXT NOT NULL DEFAULT 'null' -- JSON
) STRICT;

CREATE TABLE progress (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    signing_up INTEGER NOT NULL,
    paused_at INTEGER,
    resumed_at INTEGER,
    deadline_moved_at INTEGER,
    rolled_back_at INTEGER,
    restored TEXT -- JSON
) STRICT;

CREATE TABLE rulesets (
    id INTEGER PRIMARY KEY,
    from_turn INTEGER, -- null once it has been replaced; a void stage may still need it
    rules BLOB NOT NULL -- packed
) STRICT;

-- The last row is the current stage.
CREATE TABLE stages (
    id INTEGER PRIMARY KEY,
    turn INTEGER NOT NULL,
    phase TEXT NOT NULL, -- JSON
    opened_at INTEGER NOT NULL,
    since INTEGER NOT NULL,
    deadline INTEGER NOT NULL,
    closed INTEGER NOT NULL,
    key TEXT NOT NULL, -- JSON
    grace_until INTEGER,
    first_closed INTEGER,
    reminded_of INTEGER,
    draft_is_due INTEGER NOT NULL,
    void_under INTEGER REFERENCES rulesets, -- set when it is rolled back: the rules that it had
    game BLOB NOT NULL -- packed: the state that the stage starts from
) STRICT;

CREATE TABLE drafts (
    id INTEGER PRIMARY KEY,
    stage INTEGER NOT NULL REFERENCES stages,
    state TEXT NOT NULL CHECK (state IN ('waiting', 'replaced', 'rejected', 'approved')),
    code TEXT NOT NULL,
    made_at INTEGER NOT NULL,
    basis TEXT NOT NULL, -- JSON
    version TEXT NOT NULL,
    cut TEXT NOT NULL, -- JSON
    next_key TEXT NOT NULL, -- JSON
    note BLOB NOT NULL, -- packed
    game BLOB -- packed: its result, for as long as it waits. Approved, that is the next stage's
) STRICT;
CREATE UNIQUE INDEX one_live_draft ON drafts (stage) WHERE state IN ('waiting', 'approved');

-- The public part of a map, which all the editions of a stage share.
CREATE TABLE charts (
    id INTEGER PRIMARY KEY,
    chart BLOB NOT NULL -- packed
) STRICT;

-- A stage as one reader is told of it. The draft, the outbox and the web pages all use this one row.
CREATE TABLE editions (
    id INTEGER PRIMARY KEY,
    draft INTEGER REFERENCES drafts, -- until it is published
    stage INTEGER, -- from then on. Stage 0 is the start of the campaign
    reader TEXT NOT NULL, -- the key of a player's name, or '' for everyone
    language TEXT NOT NULL, -- JSON
    deadline TEXT, -- the next one, as it was worded at publication
    chart INTEGER NOT NULL REFERENCES charts,
    secrets TEXT, -- JSON
    ledger TEXT, -- JSON
    base INTEGER REFERENCES editions, -- whose body is the dictionary that this one's was deflated with
    body BLOB NOT NULL -- deflated: the view as JSON, a line end, and the document
) STRICT;
CREATE UNIQUE INDEX editions_published ON editions (reader, stage);
CREATE INDEX editions_in_drafts ON editions (draft) WHERE draft IS NOT NULL;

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
    counts_at INTEGER NOT NULL,
    gone INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (thread, id)
) STRICT;
CREATE INDEX posts_by_time ON posts (counts_at);

CREATE TABLE post_versions (
    id INTEGER PRIMARY KEY,
    thread INTEGER NOT NULL,
    post TEXT NOT NULL,
    seen_at INTEGER NOT NULL,
    counts_at INTEGER NOT NULL,
    body BLOB NOT NULL, -- packed
    FOREIGN KEY (thread, post) REFERENCES posts
) STRICT;
CREATE INDEX versions_by_post ON post_versions (thread, post);

-- Every private message that has been taken in. Here and above, a text over its sender's budget is an excerpt.
CREATE TABLE messages (
    source TEXT PRIMARY KEY,
    sender TEXT NOT NULL, -- JSON
    seen_at INTEGER NOT NULL,
    body BLOB NOT NULL -- packed
) STRICT;

-- What a message said, whichever channel brought it. A later row with the same source replaces an earlier one.
CREATE TABLE submissions (
    id INTEGER PRIMARY KEY,
    channel TEXT NOT NULL, -- JSON
    source TEXT NOT NULL,
    sender TEXT NOT NULL, -- JSON
    seen_at INTEGER NOT NULL,
    counts_at INTEGER NOT NULL,
    reading BLOB NOT NULL, -- packed
    answered INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX submissions_by_source ON submissions (source);
CREATE INDEX submissions_by_time ON submissions (counts_at);
CREATE INDEX submissions_by_arrival ON submissions (seen_at);
CREATE INDEX submissions_unanswered ON submissions (id) WHERE NOT answered;

CREATE TABLE actions (
    id INTEGER PRIMARY KEY,
    stage INTEGER NOT NULL REFERENCES stages,
    at INTEGER NOT NULL,
    action TEXT NOT NULL, -- JSON
    entry TEXT NOT NULL, -- JSON
    reason TEXT NOT NULL, -- JSON
    second_gm TEXT -- the nick of the one who did it
) STRICT;

-- How the later stages of a restored campaign went the first time.
CREATE TABLE course (
    id INTEGER PRIMARY KEY,
    past TEXT NOT NULL -- JSON
) STRICT;

CREATE TABLE outbox (
    id INTEGER PRIMARY KEY,
    label TEXT NOT NULL UNIQUE, -- so that nothing is queued twice. It is only ever compared
    kind TEXT NOT NULL, -- JSON
    about INTEGER, -- the stage or the draft that it falls with
    channel TEXT NOT NULL, -- JSON
    queued_at INTEGER NOT NULL,
    done INTEGER NOT NULL DEFAULT 0,
    tries INTEGER NOT NULL DEFAULT 0,
    next_try INTEGER NOT NULL,
    error TEXT, -- JSON
    parts_sent INTEGER NOT NULL DEFAULT 0,
    message BLOB, -- packed. Dropped once it has gone, unless it is a post that is kept up to date
    cause TEXT -- the sender whom it answers, by `Sender::key`
) STRICT;
CREATE INDEX outbox_by_cause ON outbox (cause, done, queued_at) WHERE cause IS NOT NULL;
CREATE INDEX outbox_waiting ON outbox (channel, next_try) WHERE NOT done;

-- One row for each part of a post, written before the part is sent.
CREATE TABLE postings (
    reference TEXT PRIMARY KEY,
    sent_at INTEGER NOT NULL,
    landed INTEGER NOT NULL,
    post TEXT,
    text BLOB NOT NULL, -- packed
    seen INTEGER NOT NULL, -- in the thread, as everyone sees it
    thread INTEGER NOT NULL
) STRICT;

CREATE TABLE channels (
    channel TEXT PRIMARY KEY, -- JSON
    in_use INTEGER NOT NULL,
    by_hand INTEGER NOT NULL,
    read_at INTEGER,
    bookmark TEXT -- JSON that only the channel's venue understands
) STRICT;

CREATE TABLE troubles (
    topic TEXT NOT NULL, -- JSON
    player TEXT NOT NULL, -- JSON: null, unless it is about one player's address
    since INTEGER NOT NULL,
    detail TEXT NOT NULL, -- JSON
    told INTEGER NOT NULL,
    PRIMARY KEY (topic, player)
) STRICT;

CREATE TABLE contacts (
    player TEXT NOT NULL, -- the key of the name
    in_file INTEGER NOT NULL, -- 1 for what the campaign file said at the last start, and 0 for what holds
    contact TEXT NOT NULL, -- JSON
    UNIQUE (player, in_file)
) STRICT;

-- Goes into a person's link and key. It is drawn anew when they are revoked.
CREATE TABLE salts (
    holder TEXT PRIMARY KEY, -- the key of a player's name, or '' for the GM
    salt TEXT NOT NULL -- JSON
) STRICT;

CREATE TABLE members (
    nick TEXT PRIMARY KEY, -- its key
    member TEXT NOT NULL -- JSON
) STRICT;

CREATE TABLE stories (
    army TEXT PRIMARY KEY, -- the key of its id
    story TEXT NOT NULL -- JSON
) STRICT;

CREATE TABLE address_claims (
    id INTEGER PRIMARY KEY,
    account TEXT NOT NULL,
    claim TEXT NOT NULL -- JSON
) STRICT;

-- An army list from the public page, and the code that makes it an application.
CREATE TABLE tickets (
    code TEXT PRIMARY KEY,
    nick TEXT NOT NULL,
    reading BLOB NOT NULL, -- packed
    expires INTEGER NOT NULL,
    used_by TEXT -- the source of the submission that brought the code
) STRICT;

CREATE TABLE idle_runs (
    sender TEXT PRIMARY KEY, -- the key of a player's name, or '' for the GM
    run TEXT NOT NULL -- JSON
) STRICT;

-- How much of each daily budget went on the last day that any did.
CREATE TABLE spending (
    purse TEXT PRIMARY KEY,
    day TEXT NOT NULL,
    amount INTEGER NOT NULL
) STRICT;

-- About the running program, and not about the game.
CREATE TABLE daemon (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    bell INTEGER,
    console TEXT,
    rejected_login TEXT, -- JSON
    read_asked_at INTEGER, -- the GM does not want to wait for the next poll
    logouts INTEGER NOT NULL DEFAULT 0 -- each ends all the GM's sessions
) STRICT;
INSERT INTO daemon (id) VALUES (1);
