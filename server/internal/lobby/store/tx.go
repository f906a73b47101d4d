package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
)

// An engine is one of the two databases.
type engine interface {
	// read runs queries outside a transaction, so they may see different states.
	read(ctx context.Context, work func(*tx) error) error
	// write runs a transaction, which is undone if work fails.
	write(ctx context.Context, mode lock, work func(*tx) error) error
	// isFull reports whether an error of write says that the disk has no room.
	isFull(error) bool
	// reconnect gives up the connections, which may be to a server that has gone or is no longer the primary.
	reconnect()
	close()
}

// A lock is how a transaction locks the queue, the parties and new reservations. Heartbeats need none, as
// they only turn a reserved slot into an occupied or a free one.
type lock int

const (
	unlocked lock = iota
	// shared is for changes to one party, as in writeParty, and for results.
	shared
	// exclusive is for changes to all parties, such as a matchmaking pass, and for sanctions and deletions.
	exclusive
)

// A dialect is the few pieces of SQL in which the databases differ.
type dialect struct {
	nowMs string
	// rows gives the SQL for a table of a JSON array's elements, in the column "value". in gives the SQL that
	// tests a text for membership of such an array. With these, a batch of any size is one statement.
	rows, in   func(parameter string) string
	skipLocked string
	// lockEntry is a query that returns player $1's entryOf, and locks it and the key $2, unless that is
	// empty. A database with one writer needs none.
	lockEntry string
}

// A tx keeps its first error and skips all later statements, so callers need no error check after each.
type tx struct {
	*dialect
	run   func(query string, args []any) (sql.Result, error)
	query func(query string, args []any) (*sql.Rows, error)
	err   error
	// erased is set by a transaction that has deleted personal data, of which no copy is to stay in a log.
	erased bool
}

type args = []any

func (t *tx) do(work func(*tx) error) error {
	err := work(t)
	// A failed statement's error comes first, since work only saw an empty result.
	return cmp.Or(t.err, err)
}

// exec returns how many rows changed.
func (t *tx) exec(query string, a ...any) (changed int64) {
	if t.err != nil {
		return 0
	}
	var result sql.Result
	result, t.err = t.run(query, a)
	if t.err == nil {
		changed, t.err = result.RowsAffected()
	}
	return changed
}

// each yields once for each row, after scanning it. The loop's body may run no statement.
func (t *tx) each(query string, a args, into ...any) func(func() bool) {
	return func(yield func() bool) {
		if t.err != nil {
			return
		}
		var rows *sql.Rows
		rows, t.err = t.query(query, a)
		if t.err != nil {
			return
		}
		for rows.Next() {
			t.err = rows.Scan(into...)
			if t.err != nil || !yield() {
				break
			}
		}
		t.err = cmp.Or(t.err, rows.Close(), rows.Err())
	}
}

// row scans a query's row, and reports whether there was one.
func (t *tx) row(query string, a args, into ...any) (found bool) {
	for range t.each(query, a, into...) {
		found = true
	}
	return found && t.err == nil
}

func (t *tx) texts(query string, a ...any) (found []string) {
	var text string
	for range t.each(query, a, &text) {
		found = append(found, text)
	}
	return found
}

func asJSON[T any](list []T) string {
	if len(list) == 0 {
		return "[]"
	}
	text, _ := json.Marshal(list) // strings and numbers cannot fail
	return string(text)
}
