package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
)

// An engine is one of the two databases.
type engine interface {
	// read runs queries that need not see the same moment.
	read(ctx context.Context, work func(*tx) error) error
	// write runs a transaction, which is undone if work fails.
	write(ctx context.Context, seating lock, work func(*tx) error) error
	// isFull reports whether an error of write says that the disk has no room.
	isFull(error) bool
	// reconnect gives up the connections, which may be to a server that has gone or is no longer the primary.
	reconnect()
	close()
}

// A lock is a transaction's claim on the queue, the parties and the giving out of seats. Heartbeats
// need none: they only ever turn a reserved seat into a counted or a free one.
type lock int

const (
	unlocked lock = iota
	// shared is for what concerns one party. See writeParty.
	shared
	// exclusive is for what concerns them all, as a round does.
	exclusive
)

// A dialect is the few pieces of SQL in which the databases differ.
type dialect struct {
	nowMs string
	// rows is a table, with the column "value", of the elements of a JSON array. in tests a text
	// against one. So a batch of any size is one statement.
	rows, in   func(parameter string) string
	skipLocked string
	// lockEntry returns the entryOf player $1, and locks it and the key $2, if that is not empty. A
	// database with one writer needs none.
	lockEntry string
}

// A tx keeps its first error and does nothing after it, so a transaction reads as its statements.
type tx struct {
	*dialect
	run   func(query string, args []any) (sql.Result, error)
	query func(query string, args []any) (*sql.Rows, error)
	err   error
}

type args = []any

func (t *tx) do(work func(*tx) error) error {
	err := work(t)
	// What work made of a failed statement's empty answer is beside the point.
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

// row reports whether there was one.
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
