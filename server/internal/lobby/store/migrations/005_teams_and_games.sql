-- +goose Up
-- A match has from 2 to 16 teams, or none in a free-for-all. Teams 1 and 2 have columns of their own, and the numbers of
-- the later ones are one text, with commas between.
ALTER TABLE servers ADD COLUMN team_count INTEGER NOT NULL DEFAULT 2;
ALTER TABLE servers ADD COLUMN later_teams TEXT NOT NULL DEFAULT '';
-- The sum of later_teams.
ALTER TABLE servers ADD COLUMN later_players INTEGER NOT NULL DEFAULT 0;
ALTER TABLE matches ADD COLUMN team_count INTEGER NOT NULL DEFAULT 2;
ALTER TABLE matches ADD COLUMN later_scores TEXT NOT NULL DEFAULT '';

-- One player may win a match. A server's bot has no line, so the match has the name too.
ALTER TABLE matches ADD COLUMN winner_name TEXT NOT NULL DEFAULT '';
ALTER TABLE lines ADD COLUMN winner BOOLEAN NOT NULL DEFAULT FALSE;

-- These are empty for the built-in game.
ALTER TABLE servers ADD COLUMN game_name TEXT NOT NULL DEFAULT '';
ALTER TABLE servers ADD COLUMN game_hash TEXT NOT NULL DEFAULT '';
ALTER TABLE queue ADD COLUMN game_hash TEXT NOT NULL DEFAULT '';
ALTER TABLE allocations ADD COLUMN game_hash TEXT NOT NULL DEFAULT '';
ALTER TABLE matches ADD COLUMN game_name TEXT NOT NULL DEFAULT '';
ALTER TABLE matches ADD COLUMN game_hash TEXT NOT NULL DEFAULT '';
