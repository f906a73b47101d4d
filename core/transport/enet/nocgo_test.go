//go:build !cgo

package enet_test

import (
	"strings"
	"testing"

	"github.com/salient-net/salient/core/transport/enet"
	"github.com/salient-net/salient/core/transport/netsim"
)

func TestWithoutCgoTheErrorSaysHowToRebuild(t *testing.T) {
	socket := netsim.NewNetwork().Listen()
	_, listenErr := enet.Listen(socket, 1, 1)
	_, dialErr := enet.Dial(socket, socket.Addr(), 1)
	for _, err := range []error{listenErr, dialErr} {
		if err == nil || !strings.Contains(err.Error(), "CGO_ENABLED=1") {
			t.Errorf("got %v", err)
		}
	}
}
