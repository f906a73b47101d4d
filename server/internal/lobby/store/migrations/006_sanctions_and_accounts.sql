-- +goose Up
-- A source is who gives sanctions: see sanctions.go. Credentials with one host are one source. An empty host stands for
-- the credential's name.
ALTER TABLE credentials ADD COLUMN host TEXT NOT NULL DEFAULT '';
ALTER TABLE servers ADD COLUMN source TEXT NOT NULL DEFAULT '';
CREATE TABLE trusted_sources (
    source TEXT PRIMARY KEY
);
INSERT INTO trusted_sources VALUES ('operator'), ('settings');

-- Bans, mutes and VIPs. One that has ended stays for a while, so that servers learn of that.
CREATE TABLE sanctions (
    identity TEXT NOT NULL,
    kind TEXT NOT NULL,
    source TEXT NOT NULL,
    name TEXT NOT NULL,
    reason TEXT NOT NULL,
    given_by TEXT NOT NULL,
    since_ms BIGINT NOT NULL,
    until_ms BIGINT NOT NULL,
    lifted BOOLEAN NOT NULL,
    revision BIGINT NOT NULL,
    PRIMARY KEY (identity, kind, source)
);
CREATE INDEX sanctions_by_revision ON sanctions (revision);
CREATE INDEX sanctions_by_source ON sanctions (source, until_ms);
CREATE INDEX sanctions_by_end ON sanctions (until_ms);

-- The latest revision. The epoch changes with trusted_sources, which makes every server read the whole list again.
CREATE TABLE sanctions_version (
    epoch BIGINT NOT NULL,
    revision BIGINT NOT NULL
);
INSERT INTO sanctions_version VALUES (0, 0);

-- Every change of a sanction or of trust. It has no player's name.
CREATE TABLE sanction_history (
    source TEXT NOT NULL,
    id TEXT NOT NULL,
    revision BIGINT NOT NULL,
    at_ms BIGINT NOT NULL,
    action TEXT NOT NULL,
    outcome TEXT NOT NULL,
    identity TEXT NOT NULL,
    kind TEXT NOT NULL,
    reason TEXT NOT NULL,
    given_by TEXT NOT NULL,
    until_ms BIGINT NOT NULL,
    -- Both are empty for the operator.
    credential TEXT NOT NULL,
    server_name TEXT NOT NULL,
    PRIMARY KEY (source, id)
);
CREATE INDEX sanction_history_by_revision ON sanction_history (revision);
CREATE INDEX sanction_history_by_identity ON sanction_history (identity, revision);

-- A matchmaking pass looks up the bans of these entries alone.
ALTER TABLE queue ADD COLUMN has_bans BOOLEAN NOT NULL DEFAULT FALSE;
CREATE INDEX queue_with_bans ON queue (entry) WHERE has_bans;

-- What is left of a deleted account. The id keeps a late result from bringing back the name. With login_hash, the same
-- login gets the same id again, and so its sanctions. That is cleared some time after review_ms.
CREATE TABLE deleted_players (
    id TEXT PRIMARY KEY,
    deleted_ms BIGINT NOT NULL,
    login_hash TEXT,
    review_ms BIGINT NOT NULL
);
CREATE INDEX deleted_players_by_login ON deleted_players (login_hash) WHERE login_hash IS NOT NULL;
CREATE INDEX deleted_players_to_review ON deleted_players (review_ms) WHERE login_hash IS NOT NULL;

-- A match outlives its lines, so it needs its own link from winner_name to the account.
ALTER TABLE matches ADD COLUMN winner_id TEXT;
UPDATE matches SET winner_id = (SELECT max(player_id) FROM lines WHERE match_id = matches.id AND lines.winner) WHERE winner_name <> '';
CREATE INDEX matches_by_winner ON matches (winner_id) WHERE winner_id IS NOT NULL;

-- When a player last signed in. It is 0 if that is not known, and NULL once it is known that they never expire.
ALTER TABLE players ADD COLUMN idle_since_ms BIGINT DEFAULT 0;
CREATE INDEX players_by_idleness ON players (idle_since_ms) WHERE idle_since_ms IS NOT NULL;

ALTER TABLE servers ADD COLUMN other_address TEXT NOT NULL DEFAULT '';
ALTER TABLE servers ADD COLUMN voice BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE servers ADD COLUMN vip_seats INTEGER NOT NULL DEFAULT 0;
ALTER TABLE servers ADD COLUMN own_vips BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE servers ADD COLUMN queued INTEGER NOT NULL DEFAULT 0;
ALTER TABLE servers ADD COLUMN queue_length INTEGER NOT NULL DEFAULT 0;

-- The ids of the players whom a server's own bans keep out, with commas between.
ALTER TABLE servers ADD COLUMN barred TEXT NOT NULL DEFAULT '';
CREATE INDEX servers_that_bar ON servers (id) WHERE barred <> '';
