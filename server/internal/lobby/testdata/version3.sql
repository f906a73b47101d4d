-- A database as version 3 left it, for SQLite and PostgreSQL alike, with a value in every column.
-- Its keys and secrets guard nothing.

CREATE TABLE players (id TEXT PRIMARY KEY, name TEXT NOT NULL, loadout TEXT NOT NULL DEFAULT '', cosmetics TEXT NOT NULL DEFAULT '', secret_hash TEXT, subject TEXT UNIQUE, created_ms BIGINT NOT NULL);
INSERT INTO players VALUES ('f32fb78042b43e2429d03afba35c0103', 'Zoë', 'medic', 'hat=red', '5cdc217471bdd4caffe37287f23f8a4137f613430378d5040d1782b8c947f3e3', NULL, 1893456000000);
INSERT INTO players VALUES ('a982d1a4dcdb1148f48ffd38009a5be4', 'Ann', '', '', NULL, 'steam:1', 1893456000000);
INSERT INTO players VALUES ('8535be1c5aad6c697c36582588a017bb', 'Zoë', '', '', '0ba27d0882bc9c3484da498011bc53f617332fcdaa402952488cd0df60da1ef2', NULL, 1893456000000);
INSERT INTO players VALUES ('0dcc637f280ff34c0ae579b137d6b7d0', 'Zoë', '', '', '9104e9270758d9c964b5231971be8b1278b1b9fbba2ae66da08d11e91dbb3445', NULL, 1893456000000);

CREATE TABLE sessions (token_hash TEXT PRIMARY KEY, player_id TEXT NOT NULL, expires_ms BIGINT NOT NULL);
INSERT INTO sessions VALUES ('946fd177313ba209d3e9660e96340845fdaeb5b86ab3370fa9ae2d61060da595', 'f32fb78042b43e2429d03afba35c0103', 1893542400000);
INSERT INTO sessions VALUES ('95d8f729d672651148e9f6aba200e4e785bd807fe7ed4b3aeb1cb8d374ec49cc', 'a982d1a4dcdb1148f48ffd38009a5be4', 1893542400000);
INSERT INTO sessions VALUES ('107202af2a6846596ff3bd0cd09f37d0825259943386301c1970f74c929da7d3', '8535be1c5aad6c697c36582588a017bb', 1893542400000);
INSERT INTO sessions VALUES ('836f9c4927124097b2818d93ab0d240f6d211ca8cd9ec2ccd90d8138c2cd1664', '0dcc637f280ff34c0ae579b137d6b7d0', 1893542400000);

CREATE TABLE credentials (name TEXT PRIMARY KEY, role TEXT NOT NULL, secret_hash TEXT NOT NULL UNIQUE, created_ms BIGINT NOT NULL, revoked BOOLEAN NOT NULL DEFAULT FALSE);
INSERT INTO credentials VALUES ('eu-1', 'server', '7aab25733f748802f7b8c1bbddf70e7544c27c0d271e07d1636dbd4979b3ed6c', 1893456000000, TRUE);
INSERT INTO credentials VALUES ('setting-6b6b55abc0f2', 'server', '78d3e6b6ceb8682e91ed01098d472fc12412514625f5259cb956c3259b90bd04', 1893456000000, FALSE);
INSERT INTO credentials VALUES ('setting-90df879ba2b8', 'studio', '73d37ee228c9ad44ddaed4268c9a4308591a2a71f94a70182c59bace2762bd8a', 1893456000000, FALSE);

CREATE TABLE signing_keys (seed TEXT PRIMARY KEY, created_ms BIGINT NOT NULL);
INSERT INTO signing_keys VALUES ('f6a764f5e6ad724671c5b31e13b2f47455434a3d6b6eb8c8fb3436351a236d4c', 1893456000000);

CREATE TABLE servers (id TEXT PRIMARY KEY, sequence BIGINT NOT NULL, seen_ms BIGINT NOT NULL, state TEXT NOT NULL, name TEXT NOT NULL, address TEXT NOT NULL, public_key TEXT NOT NULL, region TEXT NOT NULL, mode TEXT NOT NULL, map TEXT NOT NULL, protocol BIGINT NOT NULL, simulation BIGINT NOT NULL, game TEXT NOT NULL, locked BOOLEAN NOT NULL, capacity INTEGER NOT NULL, team_a INTEGER NOT NULL, team_b INTEGER NOT NULL, joining INTEGER NOT NULL, post TEXT NOT NULL DEFAULT '');
INSERT INTO servers VALUES ('94250dbf3b3304505ddf0f484a24fd40', 1, 1893456000000, 'open', 'Night shift', '127.0.0.1:2', 'abababababababababababababababababababababababababababababababab', 'eu', 'warfare', 'valley', 1, 1, '1.0', FALSE, 8, 1, 2, 1, '420534acf53c10a5ee00a0e496d276c4');
INSERT INTO servers VALUES ('a2fbbac20e2ff05f1882097192de2ff8', 1, 1893456000000, 'open', 'Night shift', '127.0.0.1:3', 'abababababababababababababababababababababababababababababababab', 'eu', 'warfare', 'valley', 1, 1, '1.0', TRUE, 4, 0, 0, 0, '16d473574dd46d65c7e867c3abf1fd4d');

CREATE TABLE seats (server_id TEXT NOT NULL, team INTEGER NOT NULL, ticket_id TEXT NOT NULL, player_id TEXT NOT NULL, party_id TEXT NOT NULL, expires_ms BIGINT NOT NULL, offered BOOLEAN NOT NULL DEFAULT TRUE, PRIMARY KEY (server_id, team, ticket_id));
INSERT INTO seats VALUES ('94250dbf3b3304505ddf0f484a24fd40', 1, 'e94235658e3f7389c173885e1d2b5ce9', 'f32fb78042b43e2429d03afba35c0103', '7c1d2f0a9b3e4d5c8f6a0b1c2d3e4f50', 1893456060000, TRUE);

CREATE TABLE members (player_id TEXT PRIMARY KEY, code TEXT NOT NULL, position BIGINT NOT NULL, seen_ms BIGINT NOT NULL DEFAULT 0, UNIQUE (code, position));
INSERT INTO members VALUES ('f32fb78042b43e2429d03afba35c0103', 'CHYZGJLU7W', 1, 1893456000000);
INSERT INTO members VALUES ('8535be1c5aad6c697c36582588a017bb', 'A6ADHSCHS5', 1, 1893456000000);
INSERT INTO members VALUES ('0dcc637f280ff34c0ae579b137d6b7d0', 'A6ADHSCHS5', 2, 1893456000000);

CREATE TABLE queue (entry TEXT PRIMARY KEY, players TEXT NOT NULL, region TEXT NOT NULL, mode TEXT NOT NULL, protocol BIGINT NOT NULL, simulation BIGINT NOT NULL, game TEXT NOT NULL, since_ms BIGINT NOT NULL, seen_ms BIGINT NOT NULL);
INSERT INTO queue VALUES ('A6ADHSCHS5', '8535be1c5aad6c697c36582588a017bb,0dcc637f280ff34c0ae579b137d6b7d0', 'us', 'warfare', 1, 1, '1.0', 1893456000001, 1893456000001);

CREATE TABLE holds (server_id TEXT PRIMARY KEY, until_ms BIGINT NOT NULL);
INSERT INTO holds VALUES ('94250dbf3b3304505ddf0f484a24fd40', 1893456000000);

CREATE TABLE allocations (id TEXT PRIMARY KEY, region TEXT NOT NULL, mode TEXT NOT NULL, protocol BIGINT NOT NULL, simulation BIGINT NOT NULL, game TEXT NOT NULL, asked_ms BIGINT NOT NULL);
INSERT INTO allocations VALUES ('0f1e2d3c4b5a69788796a5b4c3d2e1f0', 'us', 'warfare', 1, 1, '1.0', 1893456000001);

CREATE TABLE matches (id TEXT PRIMARY KEY, credential TEXT NOT NULL, server_name TEXT NOT NULL, region TEXT NOT NULL, mode TEXT NOT NULL, map TEXT NOT NULL, ended_ms BIGINT NOT NULL, duration_s BIGINT NOT NULL, winner INTEGER NOT NULL, score_a BIGINT NOT NULL, score_b BIGINT NOT NULL, has_lines BOOLEAN NOT NULL DEFAULT TRUE);
INSERT INTO matches VALUES ('4758ee59e7a078112f9995b5b6377e15', 'setting-6b6b55abc0f2', 'Night shift', 'eu', 'warfare', 'valley', 1861920000000, 600, 1, 4, 1, FALSE);
INSERT INTO matches VALUES ('0537ba7478d9c0b4af1e39d88e560262', 'setting-6b6b55abc0f2', 'Night shift', 'eu', 'warfare', 'valley', 1893456000000, 600, 1, 4, 1, TRUE);

CREATE TABLE lines (match_id TEXT NOT NULL, position INTEGER NOT NULL, player_id TEXT, ended_ms BIGINT NOT NULL, name TEXT NOT NULL, team INTEGER NOT NULL, kills BIGINT NOT NULL, deaths BIGINT NOT NULL, score BIGINT NOT NULL, played_s BIGINT NOT NULL, PRIMARY KEY (match_id, position));
INSERT INTO lines VALUES ('0537ba7478d9c0b4af1e39d88e560262', 0, 'f32fb78042b43e2429d03afba35c0103', 1893456000000, 'Zoë "\ <b>', 1, 10, 2, 7, 600);
INSERT INTO lines VALUES ('0537ba7478d9c0b4af1e39d88e560262', 1, NULL, 1893456000000, 'Zoë "\ <b>', 2, 1, 2, -2, 600);

CREATE TABLE stats (player_id TEXT PRIMARY KEY, matches BIGINT NOT NULL, wins BIGINT NOT NULL, kills BIGINT NOT NULL, deaths BIGINT NOT NULL, score BIGINT NOT NULL, played_s BIGINT NOT NULL);
INSERT INTO stats VALUES ('a982d1a4dcdb1148f48ffd38009a5be4', 1, 0, 4, 2, 1, 600);
INSERT INTO stats VALUES ('f32fb78042b43e2429d03afba35c0103', 1, 1, 10, 2, 7, 600);

CREATE TABLE totals (matches BIGINT NOT NULL, lines BIGINT NOT NULL, kills BIGINT NOT NULL, deaths BIGINT NOT NULL, score BIGINT NOT NULL, played_s BIGINT NOT NULL);
INSERT INTO totals VALUES (2, 3, 15, 6, 6, 1800);
CREATE INDEX sessions_by_player ON sessions (player_id, expires_ms);
CREATE INDEX sessions_by_expiry ON sessions (expires_ms);
CREATE INDEX seats_by_player ON seats (player_id);
CREATE INDEX queue_in_order ON queue (since_ms, entry);
CREATE INDEX lines_by_player ON lines (player_id, ended_ms, match_id) WHERE player_id IS NOT NULL;
CREATE INDEX stats_by_score ON stats (score, player_id);
CREATE INDEX stats_by_kills ON stats (kills, player_id);
CREATE INDEX stats_by_wins ON stats (wins, player_id);
CREATE INDEX matches_with_lines ON matches (ended_ms) WHERE has_lines;
CREATE INDEX servers_by_post ON servers (post);
