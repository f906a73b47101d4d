package client

import (
	"context"
	"time"

	"github.com/salient-net/salient/core/netcode/credential"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
)

// A login is how far a session has come in showing who it is. The password and the rejoin key are
// never sent, as whoever answers at the server's address may be a stranger.
type login struct {
	// handshake is zero on a transport that does not encrypt.
	handshake  transport.Handshake
	challenged bool
}

func (s *Session) sendHello(now time.Duration, handshake *transport.Handshake) {
	if handshake != nil {
		s.login.handshake = *handshake
	}
	s.send(&wire.Hello{
		Protocol: wire.Protocol, Simulation: sim.Version, Name: s.config.Name, Cosmetics: s.config.Cosmetics,
		Rejoin: credential.ProveRejoin(s.config.RejoinKey, s.login.handshake.Hash), Ticket: s.config.Ticket,
	})
	s.pulse.greetedAt = now
}

// receiveChallenge answers a server that asks for the password, which it may do once.
func (s *Session) receiveChallenge(now time.Duration) bool {
	if s.welcome != nil || s.login.challenged {
		return false
	}
	s.login.challenged = true
	s.heardAt = now
	password, handshake := s.config.Password, s.login.handshake
	if password == "" {
		s.sendResponse(now, credential.PasswordProof{})
		return true
	}
	if s.config.LoadInline {
		key, _ := credential.Stretch(context.Background(), password, handshake.ServerKey) // fails only if the context ends
		s.sendResponse(now, key.Prove(handshake.Hash))
		return true
	}
	if key, ok := credential.Cached(password, handshake.ServerKey); ok {
		s.sendResponse(now, key.Prove(handshake.Hash))
		return true
	}
	s.startChore(func(ctx context.Context) func(time.Duration) {
		key, err := credential.Stretch(ctx, password, handshake.ServerKey)
		return func(now time.Duration) {
			if err == nil && s.welcome == nil {
				s.sendResponse(now, key.Prove(handshake.Hash))
			}
		}
	})
	return true
}

func (s *Session) sendResponse(now time.Duration, proof credential.PasswordProof) {
	s.send(&wire.Response{Password: proof})
	s.pulse.greetedAt = now // the first round trip is measured from here to the Welcome, without the hash
}
