-- +goose Up
-- A match that was cut short has no winner, and is no draw either.
ALTER TABLE matches ADD COLUMN unfinished BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE stats ADD COLUMN unfinished BIGINT NOT NULL DEFAULT 0;

-- A credential that was given as a setting is good only while a lobby that has the setting renews its lease.
ALTER TABLE credentials ADD COLUMN needs_lease BOOLEAN NOT NULL DEFAULT FALSE;
CREATE TABLE leases (
    secret_hash TEXT NOT NULL,
    lobby_id TEXT NOT NULL,
    until_ms BIGINT NOT NULL,
    PRIMARY KEY (secret_hash, lobby_id)
);

-- The time that the lobbies share: see clock.go. It is all zeros until one of them runs.
CREATE TABLE clock (
    steady_ms BIGINT NOT NULL,
    wall_ms BIGINT NOT NULL,
    date_offset_ms BIGINT NOT NULL,
    jumped_ms BIGINT NOT NULL
);
INSERT INTO clock VALUES (0, 0, 0, 0);
