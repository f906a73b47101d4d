-- A SQLite database as version 1 left it. Its keys and secrets guard nothing.
BEGIN TRANSACTION;
CREATE TABLE allocations (
    id TEXT PRIMARY KEY,
    region TEXT NOT NULL,
    mode TEXT NOT NULL,
    protocol BIGINT NOT NULL,
    simulation BIGINT NOT NULL,
    game TEXT NOT NULL,
    asked_ms BIGINT NOT NULL
);
CREATE TABLE credentials (
    name TEXT PRIMARY KEY,
    role TEXT NOT NULL,
    secret_hash TEXT NOT NULL UNIQUE,
    created_ms BIGINT NOT NULL,
    revoked BOOLEAN NOT NULL DEFAULT FALSE
);
INSERT INTO "credentials" VALUES('setting-6b6b55abc0f2','server','78d3e6b6ceb8682e91ed01098d472fc12412514625f5259cb956c3259b90bd04',1893456000000,0);
CREATE TABLE holds (
    server_id TEXT PRIMARY KEY,
    until_ms BIGINT NOT NULL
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
INSERT INTO "lines" VALUES('09e7f85e9cef68e09df33089a0ae1eae',0,'155ec330c39357b3be7524ffd96649da',1893456000000,'Zoë "\ <b>',1,10,2,7,600);
INSERT INTO "lines" VALUES('09e7f85e9cef68e09df33089a0ae1eae',1,NULL,1893456000000,'Zoë "\ <b>',2,1,2,-2,600);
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
INSERT INTO "matches" VALUES('09e7f85e9cef68e09df33089a0ae1eae','setting-6b6b55abc0f2','Night shift','eu','warfare','valley',1893456000000,600,1,4,1);
CREATE TABLE members (
    player_id TEXT PRIMARY KEY,
    code TEXT NOT NULL,
    position BIGINT NOT NULL,
    UNIQUE (code, position)
);
INSERT INTO "members" VALUES('6410dbfd219380e3fb759d28b969f80b','OA6GK6YS3Z',1);
INSERT INTO "members" VALUES('33e28dfcf9273cb77106def0eddf954a','OA6GK6YS3Z',2);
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
INSERT INTO "players" VALUES('155ec330c39357b3be7524ffd96649da','Zoë','medic','','8de49d2aa6761e413daffbab4128ff046f76bfaeb676e4d3e3f25fb54c512f6f',NULL,1893456000000);
INSERT INTO "players" VALUES('128de95200679bed0fb2e19c0374ea94','Zoë','','','700dc6ecb4cab5390090d6606fe017bde1e30daeaff6f7d69917ffc459b39803',NULL,1893456000000);
INSERT INTO "players" VALUES('6410dbfd219380e3fb759d28b969f80b','Zoë','','','dbe6762241e52d0f879a4c3fc8345d14cd1d35b83eeb78652b2265a18d7226ec',NULL,1893456000000);
INSERT INTO "players" VALUES('33e28dfcf9273cb77106def0eddf954a','Zoë','','','73abf60791956e5783a556f5c8eb3aff3f20e4ad6f78048b8551af8f8f0b26ff',NULL,1893456000000);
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
INSERT INTO "queue" VALUES('OA6GK6YS3Z','6410dbfd219380e3fb759d28b969f80b,33e28dfcf9273cb77106def0eddf954a','','',1,1,'1.0',1893456000001,1893456000001);
CREATE TABLE salient_migrations (
		id INTEGER PRIMARY KEY AUTOINCREMENT,
		version_id INTEGER NOT NULL,
		is_applied INTEGER NOT NULL,
		tstamp TIMESTAMP DEFAULT (datetime('now'))
	);
INSERT INTO "salient_migrations" VALUES(1,0,1,'2026-12-25 16:47:10');
INSERT INTO "salient_migrations" VALUES(2,1,1,'2026-12-25 16:47:10');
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
INSERT INTO "seats" VALUES('5f8f6b55d8e8c0467bda1b40c542512a',1,'120da356a53034dabe8bb3557234b347','128de95200679bed0fb2e19c0374ea94','',1893456060000,1);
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
INSERT INTO "servers" VALUES('5f8f6b55d8e8c0467bda1b40c542512a',1,1893456000000,'open','Night shift','127.0.0.1:7777','abababababababababababababababababababababababababababababababab','eu','warfare','valley',1,1,'1.0',0,8,0,0,0);
CREATE TABLE sessions (
    token_hash TEXT PRIMARY KEY,
    player_id TEXT NOT NULL,
    expires_ms BIGINT NOT NULL
);
INSERT INTO "sessions" VALUES('b06a823470a1463cec4b8d4eb6d65b7588cc16dbf15240c6e89468c2db0d68d3','155ec330c39357b3be7524ffd96649da',1893542400000);
INSERT INTO "sessions" VALUES('558cda1edf4666796656eb2206136ca72595b229b9a96a1f841f9f22d3f93943','128de95200679bed0fb2e19c0374ea94',1893542400000);
INSERT INTO "sessions" VALUES('350ce0dd4686f84e7c66d92bfaac32f25d38692ec7b5977cee5eaa5470567360','6410dbfd219380e3fb759d28b969f80b',1893542400000);
INSERT INTO "sessions" VALUES('04b227ca46f378770570441c1895fbbd4ebdf25c93bdb2e1be7010e1920df4bc','33e28dfcf9273cb77106def0eddf954a',1893542400000);
CREATE TABLE signing_keys (
    seed TEXT PRIMARY KEY,
    created_ms BIGINT NOT NULL
);
INSERT INTO "signing_keys" VALUES('4cef19c4d5af1d4aa693613bbc50c7a4b25bd661d72e095a2a2168aaed0d2984',1893456000000);
CREATE TABLE stats (
    player_id TEXT PRIMARY KEY,
    matches BIGINT NOT NULL,
    wins BIGINT NOT NULL,
    kills BIGINT NOT NULL,
    deaths BIGINT NOT NULL,
    score BIGINT NOT NULL,
    played_s BIGINT NOT NULL
);
INSERT INTO "stats" VALUES('155ec330c39357b3be7524ffd96649da',1,1,10,2,7,600);
CREATE TABLE totals (
    matches BIGINT NOT NULL,
    lines BIGINT NOT NULL,
    kills BIGINT NOT NULL,
    deaths BIGINT NOT NULL,
    score BIGINT NOT NULL,
    played_s BIGINT NOT NULL
);
INSERT INTO "totals" VALUES(1,2,11,4,5,1200);
CREATE INDEX sessions_by_player ON sessions (player_id, expires_ms);
CREATE INDEX sessions_by_expiry ON sessions (expires_ms);
CREATE INDEX seats_by_player ON seats (player_id);
CREATE INDEX queue_in_order ON queue (since_ms, entry);
CREATE INDEX lines_by_player ON lines (player_id, ended_ms, match_id) WHERE player_id IS NOT NULL;
CREATE INDEX stats_by_score ON stats (score, player_id);
CREATE INDEX stats_by_kills ON stats (kills, player_id);
CREATE INDEX stats_by_wins ON stats (wins, player_id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('salient_migrations',2);
COMMIT;
