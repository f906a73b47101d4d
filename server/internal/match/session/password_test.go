//go:build cgo

package session_test

import (
	"fmt"
	"net/netip"
	"testing"
	"time"

	"github.com/salient-net/salient/core/netcode/credential"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/match/session"
)

var lockedServerKey = [32]byte{1}

func newLocked(t *testing.T) *direct {
	return newDirect(t, newStage(t, 10), func(c *session.Config) {
		c.Password = "open sesame"
		c.ServerKey = lockedServerKey
	})
}

// knock sends a Hello on a connection with a given handshake hash.
func (d *direct) knock(machine byte, hash [32]byte, rejoin credential.RejoinProof) *caller {
	c := &caller{d: d, peer: transport.Peer(len(d.callers) + 1)}
	d.callers = append(d.callers, c)
	d.server.Handle(d.now, transport.Event{
		Kind: transport.Connected, Peer: c.peer, Addr: netip.AddrPortFrom(netip.AddrFrom4([4]byte{10, 0, 0, machine}), uint16(c.peer)),
		Handshake: &transport.Handshake{Hash: hash, ServerKey: lockedServerKey},
	})
	c.say(&wire.Hello{Protocol: wire.Protocol, Simulation: sim.Version, Game: wire.IdentifyGame(nil), Name: fmt.Sprint("caller ", c.peer), Rejoin: rejoin})
	return c
}

// respond proves the right password, as a client would whose handshake had a key and a hash.
func (c *caller) respond(serverKey, hash [32]byte) {
	key, err := credential.Stretch(c.d.t.Context(), "open sesame", serverKey)
	check(c.d.t, err)
	c.say(&wire.Response{Password: key.Prove(hash)})
}

func (c *caller) isWelcome() bool { return c.welcome.RejoinKey != wire.RejoinKey{} && c.goodbye == nil }

func TestAPasswordsProofThatAStrangerWasGivenLetsNoOneIn(t *testing.T) {
	d := newLocked(t)
	own, other := [32]byte{2}, [32]byte{3}
	for what, seen := range map[string]transport.Handshake{
		"another server":     {Hash: own, ServerKey: other},
		"another connection": {Hash: other, ServerKey: lockedServerKey},
	} {
		c := d.knock(1, own, credential.RejoinProof{})
		c.respond(seen.ServerKey, seen.Hash)
		if c.goodbye == nil || c.goodbye.Reason != schema.ReasonBadPassword {
			t.Errorf("a proof for %s was answered with %+v", what, c.goodbye)
		}
	}
	c := d.knock(1, own, credential.RejoinProof{})
	c.say(&wire.Hello{Protocol: wire.Protocol, Simulation: sim.Version, Game: wire.IdentifyGame(nil), Name: "again"})
	c.ready()
	if c.isWelcome() || d.server.Counters().Players != 0 {
		t.Error("one who ignores the challenge is let in")
	}
	c.respond(lockedServerKey, own)
	if !c.isWelcome() {
		t.Errorf("the right proof was answered with %+v", c.goodbye)
	}
}

func TestARejoinProofThatAStrangerWasGivenReplacesNoOne(t *testing.T) {
	d := newDirect(t, newStage(t, 10), nil)
	player := d.knock(1, [32]byte{1}, credential.RejoinProof{})
	player.ready()
	proof := credential.ProveRejoin(player.welcome.RejoinKey, [32]byte{2})
	if thief := d.knock(2, [32]byte{3}, proof); player.goodbye != nil || thief.welcome.RejoinKey == player.welcome.RejoinKey {
		t.Fatalf("the proof worked on another connection: %+v", player.goodbye)
	}
	if back := d.knock(1, [32]byte{2}, proof); player.goodbye == nil || back.welcome.RejoinKey != player.welcome.RejoinKey {
		t.Error("it did not work on its own")
	}
}

func TestAWholeMatchMayBeSlowOverThePasswordAtOnce(t *testing.T) {
	d := newLocked(t)
	for i := range sim.DefaultPlayers {
		d.knock(1, [32]byte{byte(i)}, credential.RejoinProof{})
	}
	d.run(8 * time.Second)
	for i, c := range d.callers {
		c.respond(lockedServerKey, [32]byte{byte(i)})
		if !c.isWelcome() {
			t.Fatalf("caller %d was told %+v", i, c.goodbye)
		}
	}
}

func TestThoseWhoNeverProveThePasswordDisplaceOnlyEachOtherAndTimeOut(t *testing.T) {
	d := newLocked(t)
	slow := d.knock(1, [32]byte{1}, credential.RejoinProof{})
	for range 250 {
		d.knock(2, [32]byte{}, credential.RejoinProof{})
	}
	open := func() (count int) {
		for _, c := range d.callers {
			if c.goodbye == nil {
				count++
			}
		}
		return count
	}
	slow.respond(lockedServerKey, [32]byte{1})
	if !slow.isWelcome() || open() != sim.DefaultPlayers+16 {
		t.Errorf("%d are open; the other address was told %+v", open(), slow.goodbye)
	}
	d.run(11 * time.Second)
	if open() != 1 {
		t.Errorf("%d are still open", open())
	}
}
