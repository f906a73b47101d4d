package admission

import (
	"context"
	"time"

	"github.com/salient-net/salient/core/netcode/credential"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/match/roster"
)

const (
	// passwordLimit is how long a client may take to hash the password: fifty times what a desktop needs.
	passwordLimit = 10 * time.Second
	// spareChallenges is how many password challenges may be pending beyond the free seats and places in the queue, as a
	// client that replaces its own connection needs neither. Added to maxSilent, it stays below the server's spare
	// connections.
	spareChallenges = 16
	// One network may give guessBurst wrong passwords at once, and then one in each guessInterval.
	guessInterval, guessBurst = 10 * time.Second, 10
)

// A Password is one that is hashed for a server. The zero value is none.
type Password struct{ key credential.PasswordKey }

// HashPassword takes about 0.2 s, so it must not run on the tick loop. serverKey is the public key of the transport,
// with which clients salt the password.
func HashPassword(text string, serverKey [32]byte) Password {
	if text == "" {
		return Password{}
	}
	key, _ := credential.Stretch(context.Background(), text, serverKey) // fails only if the context ends
	return Password{key}
}

// IsSet reports whether there is a password.
func (p Password) IsSet() bool { return p != Password{} }

// SetPassword replaces what is asked of newcomers. No one who is playing, loading or waiting is asked again.
func (ac *Controller) SetPassword(p Password) {
	if p != ac.password {
		ac.password = p
		ac.passwordVersion++
	}
}

// challenge asks a client for the password, and keeps its Hello until it answers.
func (ac *Controller) challenge(at time.Duration, c *roster.Client, m *wire.Hello) Verdict {
	j := ac.joins.Of(c)
	j.hello = new(*m)
	j.deadline = at + passwordLimit
	c.Send(&wire.Challenge{})

	isChallenged := func(c *roster.Client) bool { return ac.joins.Of(c).hello != nil }
	freePlaces := max(ac.config.Settings.QueueLength-len(ac.waitlist.waiters), 0)
	limit := len(ac.roster.Slots()) - ac.roster.Seated() + freePlaces + spareChallenges
	return ac.dismissSurplus(isChallenged, limit, refusal{reason: schema.ReasonServerFull, detail: "server full: more are joining than there are free slots"})
}

func (ac *Controller) receiveResponse(at time.Duration, c *roster.Client, m *wire.Response) Verdict {
	j := ac.joins.Of(c)
	hello := j.hello
	if hello == nil {
		return Verdict{Malformed: true}
	}
	j.hello = nil
	j.password = m.Password
	return ac.decide(at, c, hello)
}

// checkPassword refuses a client that has not proved the password. It excuses a player who was let in before the
// password changed and is reconnecting, as they could have stayed.
func (ac *Controller) checkPassword(at time.Duration, c *roster.Client, who *Applicant) refusal {
	j := ac.joins.Of(c)
	j.passwordVersion = ac.passwordVersion
	switch {
	case !ac.password.IsSet():
		return refusal{}
	case who.passwordVersion != 0 && who.passwordVersion != ac.passwordVersion:
		j.passwordVersion = who.passwordVersion
		return refusal{}
	case j.password == credential.PasswordProof{}:
		return refusal{reason: schema.ReasonBadPassword, detail: "the server needs a password"}
	}
	// A network that has run out of guesses is not told whether this one is right. Someone who is reconnecting has
	// known the password, and a neighbour's guesses must not keep them out.
	guesses := ac.guesses.of(c.Addr.Addr())
	if who.passwordVersion == 0 && !guesses.Has(at, 1) {
		return refusal{schema.ReasonFlooding, "too many wrong passwords have come from this address: wait a moment, and try again", "password"}
	}
	if !ac.password.key.Verify(j.password, j.handshakeHash) {
		guesses.Allow(at)
		return refusal{reason: schema.ReasonBadPassword, detail: "the password is wrong"}
	}
	return refusal{}
}
