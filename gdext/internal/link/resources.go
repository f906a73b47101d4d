package link

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"time"
)

// Resources passes a server's questions about the game's files to the game's own goroutine, the
// only one that can read them from an exported pack. It is a client.Resources.
type Resources struct {
	questions chan question
	open      question
}

type question struct {
	path   string
	answer chan string
}

// NewResources returns one that has been asked nothing.
func NewResources() *Resources { return &Resources{questions: make(chan question)} }

// Hash waits for the game's answer.
func (r *Resources) Hash(ctx context.Context, path string) (hash [sha256.Size]byte, err error) {
	q := question{path, make(chan string, 1)}
	for questions := r.questions; ; questions = nil {
		select {
		case questions <- q:
		case <-ctx.Done():
			return hash, ctx.Err()
		case digits := <-q.answer:
			if sum, err := hex.DecodeString(digits); err == nil && len(sum) == sha256.Size {
				return [sha256.Size]byte(sum), nil
			}
			return hash, fmt.Errorf("%s cannot be read", path)
		}
	}
}

// Question returns the path of a file to hash, or "" if none is asked for within patience.
func (r *Resources) Question(patience time.Duration) string {
	select {
	case r.open = <-r.questions:
	default:
		select {
		case r.open = <-r.questions:
		case <-time.After(patience):
		}
	}
	return r.open.path
}

// Answer gives the last Question's SHA-256 in hex. Anything else says that the file is missing.
func (r *Resources) Answer(digits string) {
	if r.open.answer != nil {
		r.open.answer <- digits
	}
	r.open = question{}
}
