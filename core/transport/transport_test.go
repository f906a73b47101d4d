package transport_test

import (
	"testing"

	"github.com/salient-net/salient/core/transport"
)

func TestEveryCauseHasItsOwnWords(t *testing.T) {
	seen := map[string]bool{transport.Cause(0).String(): true}
	for cause := transport.Closed; cause <= transport.Tampered; cause++ {
		if seen[cause.String()] {
			t.Errorf("cause %d is worded %q, like another", cause, cause)
		}
		seen[cause.String()] = true
	}
}
