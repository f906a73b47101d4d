package main

import (
	"github.com/gofrs/flock"

	"github.com/salient-net/salient/gdext/internal/godot"
)

// salientLock is the SalientLock class: a lock on a file, which Godot lacks. The system lets go of it
// however the game ends, so that no window leaves a stale one behind.
type salientLock struct{ file *flock.Flock }

// take gives up any earlier lock. One that is someone else's is not taken, and is no problem.
func (l *salientLock) take(path string) (takenAndProblem godot.Array) {
	l.Free()
	l.file = flock.New(path)
	taken, err := l.file.TryLock()
	if err != nil {
		return godot.Array{false, err.Error()}
	}
	return godot.Array{taken, ""}
}

func (l *salientLock) Free() {
	if l.file != nil {
		_ = l.file.Close() // nothing was written
	}
}
