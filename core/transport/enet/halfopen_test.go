//go:build cgo

package enet_test

import (
	"net/netip"
	"testing"
	"time"
)

func TestADialSurvivesTheLossOfManyAnswers(t *testing.T) {
	s, lost := newScene(t, 1), 0
	s.Network.Filter = func(from, _ netip.AddrPort, _ []byte) bool {
		if from == s.socket.Addr() && lost < 6 {
			lost++
			return false
		}
		return true
	}
	c := s.dial(typical)
	s.Until(5*time.Second, "a connection", func() bool { return len(c.Peers()) == 1 && len(s.server.Peers()) == 1 })
}
