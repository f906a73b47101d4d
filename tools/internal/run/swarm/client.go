package swarm

import (
	"context"
	"crypto/rand"
	"net/netip"
	"time"

	"github.com/salient-net/salient/core/bot"
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/netsim"
	"github.com/salient-net/salient/core/transport/udp"
)

// A botClient is one bot and its connection. It gets a new socket, session and counters each time that it connects.
type botClient struct {
	socket *udp.Fallback
	// grouped says that the socket is in the swarm's group.
	grouped bool
	// link is nil unless a bad network is simulated.
	link   *netsim.Impaired
	player *dial.Reconnector
	// state is Connecting while the bot reconnects, and Closed only once it has given up or left.
	state  client.State
	bot    *bot.Bot
	skill  bot.Skill
	routes routes
	random geom.Random
	server *gameServer
	// voice is nil in a run with no talkers.
	voice *botVoice
	// lost has the earlier connections, after each of which the bot tried to reconnect.
	lost []connectionStats
	assignment
	matchView
	counters
}

// A connectionStats is what the report needs of one connection.
type connectionStats struct {
	counters
	stats client.Stats
	team  sim.Team
	// ending is nil while the connection lasts.
	ending *client.Ending
}

// connect starts the bot that has an index among the swarm's.
func (s *swarm) connect(ctx context.Context, c *botClient, index int, key client.RejoinKey) error {
	c.random = geom.Random(s.random.Uint64())
	c.skill = s.config.Skill
	c.routes = s.routes
	if s.config.Talkers > 0 {
		c.voice = newBotVoice(c.random.Uint64(), s.config.Link, index < s.config.Talkers)
	}
	open := func(address string, options dial.Options) (*dial.Conn, error) {
		return c.open(ctx, address, options, s.config.Link)
	}
	conn, err := open(c.AllAddresses(), dial.Options{
		Game: s.config.Game, Name: c.name, Ticket: c.Ticket, ServerKey: c.Key, Maps: c.server, RejoinKey: key, RealTime: true,
		Resources: s.config.Resources, Others: s.config.Others, Password: s.config.Password,
	})
	if err != nil {
		return err
	}
	var seat *dial.Seat
	if c.lobby != nil {
		seat = &dial.Seat{Player: c.lobby, Placement: c.Placement, Search: s.config.Queue.Search}
	}
	c.player = dial.NewReconnectorOver(conn, c.AllAddresses(), seat, open)
	return nil
}

func (c *botClient) open(ctx context.Context, address string, options dial.Options, link netsim.Conditions) (*dial.Conn, error) {
	socket, server, err := udp.DialAny(ctx, address, netip.AddrPort{})
	if err != nil {
		return nil, err
	}
	c.socket = socket
	c.grouped = false
	outer := transport.Socket(socket)
	linkSeed := c.random.Uint64()
	if link != (netsim.Conditions{}) {
		c.link = netsim.Impair(socket, link, linkSeed)
		outer = c.link
	}
	c.bot = bot.New(c.random.Uint64())
	c.bot.SetSkill(c.skill)
	return dial.Over(outer, server, options, rand.Reader)
}

// step reports whether there was anything to do.
func (c *botClient) step(now time.Duration) bool {
	if c.state == client.Closed {
		return false
	}
	session := c.player.Session()
	if session.State() == client.Closed { // between two attempts
		c.player.Step(now)
		c.updateState()
		return false
	}
	received := c.socket.Waiting()
	if c.link != nil {
		received = c.link.Move(now)
	}
	if !received && c.state == client.Playing && now-c.to < restInterval && !session.TickDue(now) {
		return false
	}
	c.bot.SetNavigator(c.routes.navigatorFor(session.World()))
	c.bot.Play(now, session)
	c.player.Step(now)
	c.count(now, c.player.Conn())
	c.updateState()
	if c.state != client.Closed && session.State() == client.Closed {
		if c.entered {
			c.lost = append(c.lost, c.connectionStats())
		}
		c.counters = counters{}
	}
	return true
}

func (c *botClient) stepVoice(now time.Duration) {
	if c.voice != nil {
		c.voice.client.SetGrant(c.player.Conn().VoiceGrant())
		c.voice.step(now, c.player.Session())
	}
}

// close leaves the match and the voice relay.
func (c *botClient) close() {
	c.player.Close()
	if c.voice != nil {
		c.voice.client.Close()
	}
}

func (c *botClient) updateState() {
	c.state = c.player.Session().State()
	if c.state == client.Closed && c.player.Reconnecting() {
		c.state = client.Connecting
	}
}

// isQueued reports whether the bot waits in the queue of a full server.
func (c *botClient) isQueued() bool {
	place, _ := c.player.Session().QueuePlace()
	return place > 0
}

// joined reports whether the bot has ever been in a match.
func (c *botClient) joined() bool { return c.entered || len(c.lost) > 0 }

func (c *botClient) connectionStats() connectionStats {
	session := c.player.Session()
	player, _ := session.Confirmed()
	return connectionStats{c.counters, session.Stats(), player.Team, session.Ending()}
}

// connections returns every connection on which a bot got into a match.
func (s *swarm) connections() (all []connectionStats) {
	for _, c := range s.clients {
		all = append(all, c.lost...)
		if c.entered {
			all = append(all, c.connectionStats())
		}
	}
	return all
}
