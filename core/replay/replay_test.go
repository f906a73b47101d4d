package replay_test

import (
	"bytes"
	"testing"

	"github.com/salient-net/salient/core/replay"
)

func open(t testing.TB, file []byte) *replay.Reader {
	t.Helper()
	r, err := replay.Open(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		t.Fatal(err)
	}
	return r
}
