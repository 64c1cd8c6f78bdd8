-- The tables whose rows carry over one for one. `old_X` is format 1's table X.

INSERT INTO campaign (id, name, keys, map)
SELECT id, name, json_object('dice', json(key), 'seed', json(seed), 'secret', json(secret)), pack(map) FROM old_campaign;

INSERT INTO rulesets (from_turn, rules) SELECT from_turn, pack(rules) FROM old_rulesets ORDER BY from_turn;

INSERT INTO rulesets (rules)
SELECT DISTINCT pack(value) FROM old_notes
WHERE name LIKE 'rules of stage %' AND pack(value) NOT IN (SELECT rules FROM rulesets);

INSERT INTO stages (id, turn, phase, opened_at, since, deadline, closed, key, draft_is_due, void_under, game)
SELECT id, turn, phase, nanoseconds(opened_at), nanoseconds(since), nanoseconds(deadline), closed, key, 0,
    (SELECT rulesets.id FROM rulesets, old_notes WHERE name = 'rules of stage ' || old_stages.id AND rules = pack(value)),
    pack(game)
FROM old_stages;

-- `notes.rs` fills in the basis's contacts. What wording and build made a draft was not recorded.
INSERT INTO drafts
SELECT id, stage, state, code, nanoseconds(made_at), json_object('inputs', fingerprint, 'contacts', ''),
    content ->> 'version', content -> 'cut', content -> 'next_key', pack(content -> 'note'),
    iif(state = 'waiting', pack(content -> 'game'), NULL)
FROM old_drafts;

INSERT INTO threads SELECT * FROM old_threads;

INSERT INTO posts SELECT thread, id, author_id, author, nanoseconds(counts_at), gone FROM old_posts;

INSERT INTO post_versions
SELECT id, thread, post, nanoseconds(seen_at), nanoseconds(counts_at), pack(body) FROM old_post_versions;

INSERT INTO messages SELECT source, sender, nanoseconds(seen_at), pack(body) FROM old_messages;

INSERT INTO submissions
SELECT id, CASE channel WHEN '"message"' THEN '"account"' WHEN '"mail"' THEN '"address"' ELSE channel END,
    source, sender, nanoseconds(seen_at), nanoseconds(counts_at), pack(reading), answered
FROM old_submissions;

INSERT INTO actions SELECT id, stage, nanoseconds(at), action, log_entry(summary), log_reason(reason), NULL FROM old_actions;

INSERT INTO postings
SELECT reference, nanoseconds(sent_at), landed, post, pack(json_quote(text)), seen, thread FROM old_postings ORDER BY rowid;
