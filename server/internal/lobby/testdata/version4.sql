-- What version 4 adds to version3.sql, with a match that was cut short. Never change it.
ALTER TABLE matches ADD COLUMN unfinished BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE stats ADD COLUMN unfinished BIGINT NOT NULL DEFAULT 0;
ALTER TABLE credentials ADD COLUMN needs_lease BOOLEAN NOT NULL DEFAULT FALSE;
CREATE TABLE leases (
    secret_hash TEXT NOT NULL,
    lobby_id TEXT NOT NULL,
    until_ms BIGINT NOT NULL,
    PRIMARY KEY (secret_hash, lobby_id)
);
CREATE TABLE clock (
    steady_ms BIGINT NOT NULL,
    wall_ms BIGINT NOT NULL,
    date_offset_ms BIGINT NOT NULL,
    jumped_ms BIGINT NOT NULL
);
INSERT INTO clock VALUES (0, 0, 0, 0);
INSERT INTO salient_migrations (version_id, is_applied) VALUES (4, TRUE);
INSERT INTO matches VALUES ('44444444444444444444444444444444', 'setting-6b6b55abc0f2', 'Night shift', 'eu', 'warfare', 'valley', 1893456000000, 600, 0, 4, 1, TRUE, TRUE);
