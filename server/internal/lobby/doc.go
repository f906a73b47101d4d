// Package lobby has only tests and benchmarks. They run the packages below it together, through HTTP, on
// SQLite and on PostgreSQL.
package lobby
