-- What version3.sql lacks on SQLite.
CREATE TABLE salient_migrations (id INTEGER PRIMARY KEY AUTOINCREMENT, version_id INTEGER NOT NULL, is_applied INTEGER NOT NULL, tstamp TIMESTAMP DEFAULT (datetime('now')));
INSERT INTO salient_migrations (version_id, is_applied) VALUES (0, 1), (1, 1), (2, 1), (3, 1);
