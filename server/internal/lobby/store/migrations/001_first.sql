-- Every migration runs on both SQLite and PostgreSQL. Times are Unix milliseconds.

-- +goose Up
CREATE TABLE players (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    loadout TEXT NOT NULL DEFAULT '',
    cosmetics TEXT NOT NULL DEFAULT '',
    -- A guest has a secret. A player whom a studio vouches for has a subject.
    secret_hash TEXT,
    subject TEXT UNIQUE,
    created_ms BIGINT NOT NULL
);

CREATE TABLE sessions (
    token_hash TEXT PRIMARY KEY,
    player_id TEXT NOT NULL,
    expires_ms BIGINT NOT NULL
);
CREATE INDEX sessions_by_player ON sessions (player_id, expires_ms);
CREATE INDEX sessions_by_expiry ON sessions (expires_ms);

CREATE TABLE credentials (
    name TEXT PRIMARY KEY,
    role TEXT NOT NULL,
    secret_hash TEXT NOT NULL UNIQUE,
    created_ms BIGINT NOT NULL,
    revoked BOOLEAN NOT NULL DEFAULT FALSE
);

CREATE TABLE signing_keys (
    seed TEXT PRIMARY KEY,
    created_ms BIGINT NOT NULL
);

CREATE TABLE servers (
    id TEXT PRIMARY KEY,
    sequence BIGINT NOT NULL,
    seen_ms BIGINT NOT NULL,
    state TEXT NOT NULL,
    name TEXT NOT NULL,
    address TEXT NOT NULL,
    public_key TEXT NOT NULL,
    region TEXT NOT NULL,
    mode TEXT NOT NULL,
    map TEXT NOT NULL,
    protocol BIGINT NOT NULL,
    simulation BIGINT NOT NULL,
    game TEXT NOT NULL,
    locked BOOLEAN NOT NULL,
    capacity INTEGER NOT NULL,
    team_a INTEGER NOT NULL,
    team_b INTEGER NOT NULL,
    joining INTEGER NOT NULL
);

-- A seat is a ticket that its server has not yet accounted for.
CREATE TABLE seats (
    server_id TEXT NOT NULL,
    team INTEGER NOT NULL,
    ticket_id TEXT NOT NULL,
    player_id TEXT NOT NULL,
    party_id TEXT NOT NULL,
    expires_ms BIGINT NOT NULL,
    -- False once the player has cancelled or searched again. The ticket is still good, so the seat stays.
    offered BOOLEAN NOT NULL DEFAULT TRUE,
    PRIMARY KEY (server_id, team, ticket_id)
);
CREATE INDEX seats_by_player ON seats (player_id);

-- The member with the lowest position leads.
CREATE TABLE members (
    player_id TEXT PRIMARY KEY,
    code TEXT NOT NULL,
    position BIGINT NOT NULL,
    UNIQUE (code, position)
);

CREATE TABLE queue (
    -- A party's code, or a lone player's id.
    entry TEXT PRIMARY KEY,
    -- Ids, with commas between.
    players TEXT NOT NULL,
    region TEXT NOT NULL,
    mode TEXT NOT NULL,
    protocol BIGINT NOT NULL,
    simulation BIGINT NOT NULL,
    game TEXT NOT NULL,
    since_ms BIGINT NOT NULL,
    seen_ms BIGINT NOT NULL
);
CREATE INDEX queue_in_order ON queue (since_ms, entry);

-- The servers whose free seats the last round kept for a party.
CREATE TABLE holds (
    server_id TEXT PRIMARY KEY,
    until_ms BIGINT NOT NULL
);

CREATE TABLE allocations (
    id TEXT PRIMARY KEY,
    region TEXT NOT NULL,
    mode TEXT NOT NULL,
    protocol BIGINT NOT NULL,
    simulation BIGINT NOT NULL,
    game TEXT NOT NULL,
    asked_ms BIGINT NOT NULL
);

CREATE TABLE matches (
    id TEXT PRIMARY KEY,
    credential TEXT NOT NULL,
    server_name TEXT NOT NULL,
    region TEXT NOT NULL,
    mode TEXT NOT NULL,
    map TEXT NOT NULL,
    ended_ms BIGINT NOT NULL,
    duration_s BIGINT NOT NULL,
    winner INTEGER NOT NULL,
    score_a BIGINT NOT NULL,
    score_b BIGINT NOT NULL
);

CREATE TABLE lines (
    match_id TEXT NOT NULL,
    position INTEGER NOT NULL,
    player_id TEXT,
    ended_ms BIGINT NOT NULL,
    name TEXT NOT NULL,
    team INTEGER NOT NULL,
    kills BIGINT NOT NULL,
    deaths BIGINT NOT NULL,
    score BIGINT NOT NULL,
    played_s BIGINT NOT NULL,
    PRIMARY KEY (match_id, position)
);
CREATE INDEX lines_by_player ON lines (player_id, ended_ms, match_id) WHERE player_id IS NOT NULL;

CREATE TABLE stats (
    player_id TEXT PRIMARY KEY,
    matches BIGINT NOT NULL,
    wins BIGINT NOT NULL,
    kills BIGINT NOT NULL,
    deaths BIGINT NOT NULL,
    score BIGINT NOT NULL,
    played_s BIGINT NOT NULL
);
CREATE INDEX stats_by_score ON stats (score, player_id);
CREATE INDEX stats_by_kills ON stats (kills, player_id);
CREATE INDEX stats_by_wins ON stats (wins, player_id);

CREATE TABLE totals (
    matches BIGINT NOT NULL,
    lines BIGINT NOT NULL,
    kills BIGINT NOT NULL,
    deaths BIGINT NOT NULL,
    score BIGINT NOT NULL,
    played_s BIGINT NOT NULL
);
INSERT INTO totals VALUES (0, 0, 0, 0, 0, 0);
