// Package lobby has only tests: one suite for the packages below it, which it runs on SQLite and on
// PostgreSQL, and their benchmarks.
package lobby
