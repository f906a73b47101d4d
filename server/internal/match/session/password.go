package session

import (
	"context"
	"net/netip"
	"slices"
	"time"

	"github.com/salient-net/salient/core/netcode/credential"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
)

const (
	// passwordLimit is how long a client may take over its slow hash: fifty times what a desktop needs.
	passwordLimit = 10 * time.Second
	// spareChallenges is how many more may be proving the password than there are free seats, as those who
	// replace their own connection need none. With maxGreeting it stays below the server's spare connections.
	spareChallenges = 16
)

// A login is what a connection has shown before it gets a seat.
type login struct {
	handshakeHash [32]byte
	// hello is kept while the client works out its password's proof, and is nil otherwise.
	hello *wire.Hello
	// password is zero until the client answers, and if it has none.
	password credential.PasswordProof
}

// stretchPassword is slow, so it runs before the first tick. It returns nil for a server with no password.
func stretchPassword(config Config) *credential.PasswordKey {
	if config.Password == "" {
		return nil
	}
	key, _ := credential.Stretch(context.Background(), config.Password, config.ServerKey) // fails only if the context ends
	return &key
}

// challenge asks a client for the password, and puts its Hello aside until it answers.
func (s *Session) challenge(at time.Duration, c *client, m *wire.Hello) {
	c.login.hello = new(*m)
	c.deadline = at + passwordLimit
	s.send(c, &wire.Challenge{})

	waiting := slices.DeleteFunc(slices.Clone(s.clients), func(c *client) bool { return c.login.hello == nil })
	room := s.config.MaxPlayers - s.seated(nil) + spareChallenges
	for _, surplus := range transport.ChooseEvictions(waiting, room, func(c *client) netip.Addr { return c.addr.Addr() }) {
		s.dismiss(surplus, schema.ReasonServerFull, "server full: more are joining than there are free slots")
	}
}

func (s *Session) receiveResponse(at time.Duration, c *client, m *wire.Response) bool {
	hello := c.login.hello
	if hello == nil {
		return false
	}
	c.login.hello = nil
	c.login.password = m.Password
	s.seatOrRefuse(at, c, hello)
	return true
}

func (s *Session) checkPassword(c *client) refusal {
	switch key := s.door.password; {
	case key == nil:
		return refusal{}
	case c.login.password == credential.PasswordProof{}:
		return refusal{schema.ReasonBadPassword, "the server needs a password"}
	case !key.Verify(c.login.password, c.login.handshakeHash):
		return refusal{schema.ReasonBadPassword, "the password is wrong"}
	}
	return refusal{}
}
