package swarm

import (
	"context"
	"crypto/rand"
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

// A member is one bot. It has a new socket, session and tally for each connection.
type member struct {
	socket *udp.Socket
	// grouped says that the socket is in the swarm's group.
	grouped bool
	// link is nil if the network is left as it is.
	link   *netsim.Impaired
	player *dial.Reconnector
	// state is Connecting on the way back to a match, and Closed only for good.
	state  client.State
	bot    *bot.Bot
	random geom.Random
	site   *site
	// lost has the visits after which the bot has tried to come back.
	lost []visit
	seat
	part
	tally
}

// A visit is what the report needs of one connection.
type visit struct {
	tally
	stats client.Stats
	team  sim.Team
	// ending is nil while the connection lasts.
	ending *client.Ending
}

func (s *swarm) connect(ctx context.Context, m *member, key client.RejoinKey) error {
	m.random = geom.Random(s.random.Uint64())
	open := func(address string, options dial.Options) (*dial.Conn, error) {
		return m.open(ctx, address, options, s.config.Link)
	}
	conn, err := open(m.Address, dial.Options{
		Name: m.name, Ticket: m.Ticket, ServerKey: m.Key, Maps: m.site, RejoinKey: key, RealTime: true,
		Resources: s.config.Resources, Others: s.config.Others, Password: s.config.Password,
	})
	if err != nil {
		return err
	}
	var way *dial.Seat
	if m.lobby != nil {
		way = &dial.Seat{Player: m.lobby, Placement: m.Placement, Search: s.config.Queue.Search}
	}
	m.player = dial.NewReconnectorOver(conn, m.Address, way, open)
	return nil
}

func (m *member) open(ctx context.Context, address string, options dial.Options, link netsim.Conditions) (*dial.Conn, error) {
	socket, server, err := udp.Dial(ctx, address)
	if err != nil {
		return nil, err
	}
	m.socket = socket
	m.grouped = false
	outer := transport.Socket(socket)
	linkSeed := m.random.Uint64()
	if link != (netsim.Conditions{}) {
		m.link = netsim.Impair(socket, link, linkSeed)
		outer = m.link
	}
	m.bot = bot.New(m.random.Uint64())
	return dial.Over(outer, server, options, rand.Reader)
}

// step reports whether there was anything to do.
func (m *member) step(now time.Duration) bool {
	if m.state == client.Closed {
		return false
	}
	session := m.player.Session()
	if session.State() == client.Closed { // between two attempts
		m.player.Step(now)
		m.noteState()
		return false
	}
	heard := m.socket.Waiting()
	if m.link != nil {
		heard = m.link.Move(now)
	}
	if !heard && m.state == client.Playing && now-m.to < restInterval && !session.TickDue(now) {
		return false
	}
	m.bot.Play(now, session)
	m.player.Step(now)
	m.count(now, m.player.Conn())
	m.noteState()
	if m.state != client.Closed && session.State() == client.Closed {
		if m.entered {
			m.lost = append(m.lost, m.visit())
		}
		m.tally = tally{}
	}
	return true
}

func (m *member) noteState() {
	m.state = m.player.Session().State()
	if m.state == client.Closed && m.player.Reconnecting() {
		m.state = client.Connecting
	}
}

// joined reports whether the bot has ever been in a match.
func (m *member) joined() bool { return m.entered || len(m.lost) > 0 }

func (m *member) visit() visit {
	session := m.player.Session()
	player, _ := session.Confirmed()
	return visit{m.tally, session.Stats(), player.Team, session.Ending()}
}

// visits returns those of all the bots that got into a match.
func (s *swarm) visits() (all []visit) {
	for _, m := range s.members {
		all = append(all, m.lost...)
		if m.entered {
			all = append(all, m.visit())
		}
	}
	return all
}
