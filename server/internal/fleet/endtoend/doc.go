// Package endtoend tests the lobby, the server and the salient command together, as real processes on
// loopback, with SQLite and with PostgreSQL.
package endtoend
