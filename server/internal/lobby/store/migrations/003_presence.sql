-- +goose Up
-- A post is a hash of a server's credential and address, which a restart keeps.
ALTER TABLE servers ADD COLUMN post TEXT NOT NULL DEFAULT '';
CREATE INDEX servers_by_post ON servers (post);
ALTER TABLE members ADD COLUMN seen_ms BIGINT NOT NULL DEFAULT 0;
