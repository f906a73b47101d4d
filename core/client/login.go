package client

import (
	"context"
	"time"

	"github.com/salient-net/salient/core/netcode/credential"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
)

// A RejoinKey is the secret by which a server knows a player who returns. Zero is none.
type RejoinKey [16]byte

// A Key is the secret behind the lasting identity of a player who has no account. Its method Identity returns what
// servers know them by. Zero is none.
type Key = credential.Key

// A login tells the server who the player is. It sends proofs of the password and the keys, never the secrets
// themselves, as whoever answers at the server's address may be an impostor.
type login struct {
	outbox   *outbox
	jobs     *backgroundJobs
	password string
	// hashInline is Config.LoadInline.
	hashInline bool

	// handshake is zero on a transport that does not encrypt.
	handshake  transport.Handshake
	challenged bool
	// answered is set once the server has seated or queued the player. place is the last that it gave them.
	answered bool
	place    wire.QueuePlace
	// sentAt is when the Hello left, or the Response if there was one.
	sentAt time.Duration
}

func (l *login) sendHello(now time.Duration, config *Config, handshake *transport.Handshake) {
	if handshake != nil {
		l.handshake = *handshake
	}
	l.outbox.send(&wire.Hello{
		Protocol: wire.Protocol, Simulation: sim.Version, Name: config.Name, Cosmetics: config.Cosmetics,
		Rejoin: credential.ProveRejoin(config.RejoinKey, l.handshake.Hash), Ticket: config.Ticket,
		Key: config.Key.Prove(l.handshake.Hash), Game: wire.IdentifyGame(config.Game),
	})
	l.sentAt = now
}

// receiveChallenge answers a server that asks for the password. It may ask once, before any other answer; the result is
// false at any other time.
func (l *login) receiveChallenge(now time.Duration) bool {
	if l.answered || l.challenged {
		return false
	}
	l.challenged = true
	password, handshake := l.password, l.handshake
	if password == "" {
		l.sendResponse(now, credential.PasswordProof{})
		return true
	}
	if l.hashInline {
		key, _ := credential.Stretch(context.Background(), password, handshake.ServerKey) // fails only if the context ends
		l.sendResponse(now, key.Prove(handshake.Hash))
		return true
	}
	if key, ok := credential.Cached(password, handshake.ServerKey); ok {
		l.sendResponse(now, key.Prove(handshake.Hash))
		return true
	}
	l.jobs.start(func(ctx context.Context) func(time.Duration) {
		key, err := credential.Stretch(ctx, password, handshake.ServerKey)
		return func(now time.Duration) {
			if err == nil && !l.answered {
				l.sendResponse(now, key.Prove(handshake.Hash))
			}
		}
	})
	return true
}

func (l *login) sendResponse(now time.Duration, proof credential.PasswordProof) {
	l.outbox.send(&wire.Response{Password: proof})
	l.sentAt = now
}

// finish handles the server's answer. It returns the round-trip time, less the time spent hashing the password.
func (l *login) finish(now time.Duration) time.Duration {
	l.answered = true
	return now - l.sentAt
}
