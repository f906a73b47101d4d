package gdext

import (
	"github.com/gofrs/flock"

	"github.com/salient-net/salient/gdext/internal/godot"
)

// salientLock is the SalientLock class: a lock on a file, which Godot lacks. NetLobby uses it to give each running copy
// of a game its own guest account. The system releases it however the game ends, so none goes stale.
type salientLock struct{ file *flock.Flock }

// take releases any earlier lock, and tries to lock a file. It returns whether it did, and any error's text. A
// lock that another process holds is not an error.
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
		_ = l.file.Close() // the error is ignored, as nothing was written
	}
}
