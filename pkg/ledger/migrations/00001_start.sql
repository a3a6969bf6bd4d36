-- Times are Unix milliseconds. A day is the local date, kept apart because SQLite's own is in UTC.

-- +goose Up
CREATE TABLE ideas (
    id       INTEGER PRIMARY KEY,
    key      TEXT NOT NULL,
    text     TEXT NOT NULL,
    at       INTEGER NOT NULL,
    archived INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX ideas_by_key ON ideas (key);

CREATE TABLE epics (
    id    INTEGER PRIMARY KEY,
    idea  INTEGER NOT NULL REFERENCES ideas,
    repo  TEXT NOT NULL COLLATE NOCASE,
    title TEXT NOT NULL
);

CREATE TABLE milestones (
    id         INTEGER PRIMARY KEY,
    epic       INTEGER NOT NULL REFERENCES epics,
    title      TEXT NOT NULL,
    detail     TEXT NOT NULL,
    decomposed INTEGER NOT NULL,
    emptied    TEXT NOT NULL DEFAULT '', -- the day on which the senior gave it no tasks
    replanned  INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX milestones_by_epic ON milestones (epic);

CREATE TABLE tasks (
    id          INTEGER PRIMARY KEY,
    repo        TEXT NOT NULL COLLATE NOCASE,
    milestone   INTEGER NOT NULL,           -- 0 for a direct task
    state       TEXT NOT NULL,
    reason      TEXT NOT NULL DEFAULT '',
    rank        INTEGER NOT NULL DEFAULT 0, -- the longest chain that waits on this task
    attempts    INTEGER NOT NULL DEFAULT 0,
    direct      INTEGER NOT NULL DEFAULT 0,
    undone      INTEGER NOT NULL DEFAULT 0,
    cancelling  INTEGER NOT NULL DEFAULT 0,
    unbound     INTEGER NOT NULL DEFAULT 0,
    is_undo     INTEGER NOT NULL DEFAULT 0,
    repeats     INTEGER NOT NULL DEFAULT 0, -- the task for which it was dropped
    owes_review INTEGER NOT NULL DEFAULT 0, -- a call is set aside for its review
    allowance   INTEGER NOT NULL DEFAULT 0, -- only later calls count against its budget
    commit_id   TEXT NOT NULL DEFAULT '',
    day         TEXT NOT NULL,              -- of the last change of state
    updated     INTEGER NOT NULL,
    kind        TEXT NOT NULL,
    est_lines   INTEGER NOT NULL,
    title       TEXT NOT NULL,
    files       TEXT NOT NULL,              -- JSON
    detail      TEXT NOT NULL DEFAULT '',
    instruction TEXT NOT NULL,
    work        TEXT NOT NULL DEFAULT '{}'  -- JSON
);
CREATE INDEX tasks_by_state ON tasks (state, repo, direct DESC, rank DESC, id);
CREATE INDEX tasks_by_milestone ON tasks (milestone, state);
CREATE INDEX tasks_by_day ON tasks (state, day, repo, is_undo, direct);
CREATE INDEX tasks_owing ON tasks (id) WHERE owes_review;
CREATE INDEX tasks_with_reason ON tasks (repo, reason) WHERE state = 'ready' AND reason != '';

CREATE TABLE dependencies (
    task  INTEGER NOT NULL REFERENCES tasks,
    needs INTEGER NOT NULL REFERENCES tasks,
    PRIMARY KEY (task, needs)
) WITHOUT ROWID;
CREATE INDEX dependants ON dependencies (needs);

CREATE TABLE events (
    id     INTEGER PRIMARY KEY,
    task   INTEGER NOT NULL REFERENCES tasks,
    at     INTEGER NOT NULL,
    day    TEXT NOT NULL,
    kind   TEXT NOT NULL,
    state  TEXT NOT NULL,
    reason TEXT NOT NULL,
    step   TEXT NOT NULL,
    millis INTEGER NOT NULL,
    text   TEXT NOT NULL
);
CREATE INDEX events_by_task ON events (task);
CREATE INDEX failures_by_day ON events (day, reason) WHERE kind = 'failed';

CREATE TABLE calls (
    id            INTEGER PRIMARY KEY,
    at            INTEGER NOT NULL,
    day           TEXT NOT NULL,
    repo          TEXT NOT NULL COLLATE NOCASE,
    agent         TEXT NOT NULL,
    model         TEXT NOT NULL,
    role          TEXT NOT NULL,
    tasks         INTEGER NOT NULL,           -- how many share its cost
    outcome       TEXT NOT NULL DEFAULT '',   -- empty until it ends, and for ever after a crash
    refused       INTEGER NOT NULL DEFAULT 0, -- the provider did no work, so no task is charged
    millis        INTEGER NOT NULL DEFAULT 0,
    input_tokens  INTEGER,                    -- NULL is unknown
    output_tokens INTEGER,
    usd           REAL,
    transcript    TEXT NOT NULL DEFAULT ''
);
CREATE INDEX calls_by_day ON calls (day, usd, outcome);

CREATE TABLE call_tasks (
    task INTEGER NOT NULL REFERENCES tasks,
    call INTEGER NOT NULL REFERENCES calls,
    PRIMARY KEY (task, call)
) WITHOUT ROWID;

CREATE TABLE benches (
    agent  TEXT NOT NULL,
    model  TEXT NOT NULL,
    until  INTEGER NOT NULL,
    detail TEXT NOT NULL,
    PRIMARY KEY (agent, model)
) WITHOUT ROWID;

CREATE TABLE passes (
    key    TEXT PRIMARY KEY,
    at     INTEGER NOT NULL,
    millis INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE facts (
    key   TEXT PRIMARY KEY,
    value TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE pulls (
    id        INTEGER PRIMARY KEY,
    stack     TEXT NOT NULL,    -- the milestone, or the direct task, whose commits it takes
    github    TEXT NOT NULL,    -- owner/name
    branch    TEXT NOT NULL,
    base      TEXT NOT NULL,
    builds_on INTEGER NOT NULL, -- the number of an earlier milestone's, whose commits it holds too
    state     TEXT NOT NULL,
    number    INTEGER NOT NULL, -- 0 until it is known to exist
    url       TEXT NOT NULL
);
CREATE INDEX pulls_by_stack ON pulls (stack);

CREATE TABLE receipts (
    task      INTEGER PRIMARY KEY REFERENCES tasks,
    pull      INTEGER NOT NULL REFERENCES pulls,
    commit_id TEXT NOT NULL,
    pushed    INTEGER NOT NULL -- when it was seen on the branch; 0 while it is only intended
);
CREATE INDEX receipts_by_pull ON receipts (pull);

CREATE TABLE issue_tasks (
    task  INTEGER PRIMARY KEY REFERENCES tasks,
    issue TEXT NOT NULL COLLATE NOCASE -- owner/name#number
);
CREATE INDEX tasks_by_issue ON issue_tasks (issue);

CREATE TABLE credentials (
    hash    TEXT PRIMARY KEY,
    kind    TEXT NOT NULL,
    name    TEXT NOT NULL,
    created INTEGER NOT NULL,
    UNIQUE (kind, name)
) WITHOUT ROWID;

CREATE TABLE devices (
    id     INTEGER PRIMARY KEY AUTOINCREMENT,
    key    BLOB NOT NULL UNIQUE,
    name   TEXT NOT NULL,
    paired INTEGER NOT NULL,
    seen   INTEGER NOT NULL,
    push   TEXT NOT NULL DEFAULT '{}'
);

CREATE TABLE invitations (
    id      TEXT PRIMARY KEY,
    expires INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE chat_updates (
    bot      INTEGER NOT NULL,
    id       INTEGER NOT NULL,
    at       INTEGER NOT NULL,
    finished INTEGER NOT NULL DEFAULT 0,
    kept     TEXT NOT NULL DEFAULT '', -- a message that waits for its sender to confirm it, or for its command to end
    sender   INTEGER NOT NULL DEFAULT 0, -- set only until that command ends
    written  INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (bot, id)
) WITHOUT ROWID;

CREATE TABLE chat_posts (
    bot     INTEGER NOT NULL,
    chat    INTEGER NOT NULL,
    kind    TEXT NOT NULL,
    task    INTEGER NOT NULL REFERENCES tasks,
    message INTEGER NOT NULL DEFAULT 0, -- 0 until it is sent
    shown   TEXT NOT NULL DEFAULT '',
    at      INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (bot, chat, kind, task)
) WITHOUT ROWID;

PRAGMA user_version = 1;
