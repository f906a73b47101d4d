-- +goose Up
-- A match outlives its lines, as its id is what catches a repeat.
ALTER TABLE matches ADD COLUMN has_lines BOOLEAN NOT NULL DEFAULT TRUE;
CREATE INDEX matches_with_lines ON matches (ended_ms) WHERE has_lines;
