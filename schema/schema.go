// Package schema holds the FlatBuffers definitions of every message and file, and the Go code
// generated from them by tools/scripts/generate-schema.
//
// Generated accessors trust their buffer. Only core/netcode/wire, core/level and core/recording call them
// on outside data, under Guard, and each copies out what it reads.
//
// Its API is not stable: only other parts of Salient should import it.
package schema

import (
	"errors"

	flatbuffers "github.com/google/flatbuffers/go"
)

// ErrMalformed reports a buffer with an offset or a length that leads outside it.
var ErrMalformed = errors.New("an offset or a length leads outside the data")

// Guard must be deferred. It turns an accessor's panic on a bad buffer into ErrMalformed.
func Guard(err *error) {
	if recover() != nil {
		*err = ErrMalformed
	}
}

// Root returns data and the offset of its root table, for a generated Init method. The capacity
// is cut, since slicing would otherwise read on into whatever follows the data.
func Root(data []byte) ([]byte, flatbuffers.UOffsetT) {
	return data[:len(data):len(data)], flatbuffers.GetUOffsetT(data)
}
