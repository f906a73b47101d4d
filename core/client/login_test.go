package client

import (
	"bytes"
	"crypto/rand"
	"testing"
	"time"

	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
)

// A stranger is an impostor at a server's address. It records everything that the client sends it.
type stranger struct {
	*Session
	heard [][]byte
}

func meetStranger(config Config) *stranger {
	s := &stranger{}
	s.Session = must(NewSession(config, s))
	s.Handle(0, transport.Event{Kind: transport.Connected, Peer: transport.ServerPeer, Handshake: &transport.Handshake{Hash: [32]byte{1}, ServerKey: [32]byte{2}}})
	return s
}

func (s *stranger) Send(_ transport.Peer, _ transport.Channel, data []byte) {
	s.heard = append(s.heard, bytes.Clone(data))
}

func (*stranger) Disconnect(transport.Peer) {}

func (s *stranger) say(now time.Duration, m wire.Message) {
	channel, data := new(wire.Encoder).Encode(m)
	s.Handle(now, transport.Event{Kind: transport.Received, Peer: transport.ServerPeer, Channel: channel, Data: data})
	s.Update(now)
}

func (s *stranger) responses() (count int) {
	for _, message := range s.heard {
		if schema.Kind(message[0]) == schema.KindResponse {
			count++
		}
	}
	return count
}

func TestAStrangerIsSentNeitherThePasswordNorTheRejoinKey(t *testing.T) {
	key := RejoinKey([]byte("0123456789abcdef"))
	s := meetStranger(Config{Name: "Ann", Password: "open sesame", RejoinKey: key})
	s.say(0, &wire.Challenge{})
	if heard := bytes.Join(s.heard, nil); bytes.Contains(heard, []byte("sesame")) || bytes.Contains(heard, key[2:6]) {
		t.Errorf("it heard %q", heard)
	}
}

func TestAServerThatDoesNotAskLearnsNothingOfThePassword(t *testing.T) {
	with := meetStranger(Config{Name: "Ann", Password: "open sesame"})
	without := meetStranger(Config{Name: "Ann"})
	for _, s := range []*stranger{with, without} {
		s.say(0, &theYard().welcome)
		s.say(0, &wire.Challenge{}) // a Challenge that comes too late
	}
	if !bytes.Equal(bytes.Join(with.heard, nil), bytes.Join(without.heard, nil)) {
		t.Errorf("it heard %q in place of %q", with.heard, without.heard)
	}
}

func TestTheSlowHashRunsOnceInTheBackgroundAndIsNoPartOfTheRoundTrip(t *testing.T) {
	var jobs []func()
	// The password is random, so that no earlier run has cached its hash.
	s := meetStranger(Config{Name: "Ann", Password: rand.Text(), Background: func(work func()) { jobs = append(jobs, work) }})
	for range 3 {
		s.say(80*time.Millisecond, &wire.Challenge{})
	}
	if len(jobs) != 1 || s.responses() != 0 {
		t.Fatalf("%d jobs, and %d responses before any has run", len(jobs), s.responses())
	}
	jobs[0]()
	s.Update(2 * time.Second)
	s.say(2080*time.Millisecond, &theYard().welcome)
	if s.responses() != 1 || s.Stats().RoundTrip != 80*time.Millisecond {
		t.Errorf("%d responses, and a round trip of %v", s.responses(), s.Stats().RoundTrip)
	}
}
