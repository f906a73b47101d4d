package voice

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"time"

	"github.com/salient-net/salient/core/netcode/voiceconn"
	"github.com/salient-net/salient/core/netcode/voicewire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/netsim"
	"github.com/salient-net/salient/core/transport/secure"
	"github.com/salient-net/salient/core/transport/udp"
)

const (
	// silenceLimit is how long the relay may send nothing before the client dials again. An idle relay pings once a
	// second, and the transport by itself would wait for 10 s.
	silenceLimit = 3500 * time.Millisecond
	// retryWait follows an attempt that was refused or lost.
	retryWait = 500 * time.Millisecond
	// preferencesInterval keeps changes of SetMuted and SetDeaf within the relay's rate limit.
	preferencesInterval = 100 * time.Millisecond
)

var errSilent = errors.New("the voice relay does not answer")

// A Client keeps a player's seat at a relay, and takes it again whenever the connection is lost. It is for one
// goroutine at a time, which need not be that of the game's connection. Each now is the time since any fixed origin,
// and never goes back.
type Client struct {
	options Options
	grant   Grant
	stats   Stats
	err     error
	// attempts counts the dials, and retryAt is when the next may begin.
	attempts uint64
	retryAt  time.Duration
	// onOtherPort says which of the grant's ports is dialled. They take turns until one has been joined.
	onOtherPort, hasJoined bool
	// conn is nil between two attempts.
	conn *connection

	// preferences has its Muted sorted.
	preferences voicewire.Preferences

	decoder voicewire.Decoder
	speech  voicewire.Speech
	// frames are those of the last Step, and opus holds their packets.
	frames []Frame
	opus   []byte
}

// A connection is one attempt to take the seat.
type connection struct {
	host   *voiceconn.Conn
	link   *netsim.Impaired
	joined bool
	// toldPreferences says that the relay has been sent the latest. They may be sent again from preferencesAt on.
	toldPreferences bool
	preferencesAt   time.Duration
}

// NewClient returns a client that opens no socket until it has a Grant.
func NewClient(options Options) *Client {
	if options.Random == nil {
		options.Random = rand.Reader
	}
	if options.Open == nil {
		options.Open = openUDP
	}
	return &Client{options: options, decoder: voicewire.FromRelay()}
}

// openUDP does not block, as an address needs no look-up.
func openUDP(relay netip.AddrPort) (transport.Socket, error) {
	socket, _, err := udp.Dial(context.Background(), relay.String())
	if err != nil {
		return nil, err
	}
	return socket, nil
}

// SetGrant says where to connect, or with the zero Grant nowhere. It does nothing if the grant is the same as the last.
func (c *Client) SetGrant(grant Grant) {
	if grant != c.grant {
		c.hangUp(nil)
		c.onOtherPort = false
		c.hasJoined = false
		c.grant = grant
		c.retryAt = 0
	}
}

// SetMuted replaces the players whom this one does not want to hear. They then take none of the MaxSpeakers places.
// Only the last sim.MaxPlayers count.
func (c *Client) SetMuted(players []sim.ID) {
	muted := slices.Sorted(slices.Values(players[max(len(players)-sim.MaxPlayers, 0):]))
	if !slices.Equal(muted, c.preferences.Muted) {
		c.preferences.Muted = muted
		c.preferencesChanged()
	}
}

// SetDeaf has the relay send no voice at all. The player can still talk.
func (c *Client) SetDeaf(deaf bool) {
	if deaf != c.preferences.Deaf {
		c.preferences.Deaf = deaf
		c.preferencesChanged()
	}
}

func (c *Client) preferencesChanged() {
	if c.conn != nil {
		c.conn.toldPreferences = false
	}
}

// SetLink replaces Options.Link.
func (c *Client) SetLink(conditions netsim.Conditions) error {
	if err := conditions.Validate(); err != nil {
		return err
	}
	c.options.Link = conditions
	if c.conn != nil {
		c.conn.link.SetConditions(conditions)
	}
	return nil
}

// State returns how far the client has got.
func (c *Client) State() State {
	switch {
	case c.grant == Grant{}:
		return Off
	case c.conn != nil && c.conn.joined:
		return Connected
	}
	return Connecting
}

// Err returns why the last attempt failed, while the client is Connecting. It is nil before any has.
func (c *Client) Err() error { return c.err }

// Stats returns the totals so far.
func (c *Client) Stats() Stats {
	stats := c.stats
	if c.conn != nil {
		counters := c.conn.host.Counters()
		stats.BytesSent += counters.BytesSent
		stats.BytesReceived += counters.BytesReceived
	}
	return stats
}

// Step connects if need be, reads the socket and sends what is due. Call it every few milliseconds. It returns the
// frames that have arrived, which are valid until the next Step. They may be out of order, and some may be missing.
func (c *Client) Step(now time.Duration) []Frame {
	c.frames = c.frames[:0]
	c.opus = c.opus[:0]
	if c.State() == Off || c.conn == nil && now < c.retryAt {
		return nil
	}
	if err := c.step(now); err != nil {
		c.hangUp(c.explain(err))
		c.retryAt = now + retryWait
		if !c.hasJoined && c.grant.OtherPort != 0 {
			c.onOtherPort = !c.onOtherPort
		}
	}
	return c.frames
}

// explain adds what a player can pass on to the host, if the relay has never been reached.
func (c *Client) explain(err error) error {
	_, hasAnswered := errors.AsType[voicewire.Refusal](err)
	switch {
	case c.hasJoined || hasAnswered:
		return err
	case c.grant.Refused.IsValid():
		return fmt.Errorf("the server's voice relay has the private address %v: the host must set voice.public_address", c.grant.Refused)
	}
	return fmt.Errorf("%w: the host may have to open UDP port %d, or set voice.public_address", err, c.grant.Relay.Port())
}

func (c *Client) step(now time.Duration) error {
	if c.conn == nil {
		if err := c.dial(); err != nil {
			return err
		}
	}
	conn := c.conn
	for _, event := range conn.host.Poll(now) {
		if err := c.handle(now, event); err != nil {
			return err
		}
	}
	if conn.host.Silence(now) > silenceLimit {
		return errSilent
	}
	if conn.joined && !conn.toldPreferences && now >= conn.preferencesAt {
		c.sendPreferences(now)
	}
	conn.host.Flush(now)
	return nil
}

func (c *Client) dial() error {
	if err := c.options.Link.Validate(); err != nil {
		return err
	}
	relay := c.grant.Relay
	if c.onOtherPort {
		relay = netip.AddrPortFrom(relay.Addr(), c.grant.OtherPort)
	}
	socket, err := c.options.Open(relay)
	if err != nil {
		return err
	}
	c.attempts++
	link := netsim.Impair(socket, c.options.Link, c.options.LinkSeed+c.attempts)
	host, err := voiceconn.Dial(link, relay, new(secure.PublicKey(c.grant.Key)), c.options.Random)
	if err != nil {
		return err
	}
	c.conn = &connection{host: host, link: link}
	return nil
}

func (c *Client) sendPreferences(now time.Duration) {
	c.conn.host.Post(&c.preferences)
	c.conn.toldPreferences = true
	c.conn.preferencesAt = now + preferencesInterval
}

// handle returns an error if the connection has ended.
func (c *Client) handle(now time.Duration, event transport.Event) error {
	switch event.Kind {
	case transport.Connected:
		join := voicewire.Join{Version: voicewire.Version, Room: c.grant.Room, Seat: c.grant.Seat, Token: c.grant.Token}
		c.conn.host.Post(&join)
		c.sendPreferences(now)
	case transport.Disconnected:
		return fmt.Errorf("the voice relay: %v", event.Cause)
	case transport.Received:
		return c.receive(now, event)
	case transport.Moved: // only servers get this event
	}
	return nil
}

func (c *Client) receive(now time.Duration, event transport.Event) error {
	message, _ := c.decoder.Decode(event.Channel, event.Data)
	switch m := message.(type) {
	case *voicewire.Refusal:
		return *m
	case *voicewire.Joined:
		c.conn.joined = true
		c.hasJoined = true
		c.err = nil
		c.stats.Connections++
	case *voicewire.Bundle:
		for i := range m.Frames {
			c.keep(now, &m.Frames[i])
		}
	default:
		c.stats.Malformed++
	}
	return nil
}

// keep copies a frame for Step to return, unless it was on its way when the player muted its speaker.
func (c *Client) keep(now time.Duration, f *voicewire.Frame) {
	if _, muted := slices.BinarySearch(c.preferences.Muted, f.Speaker); muted || c.preferences.Deaf {
		return
	}
	start := len(c.opus)
	c.opus = append(c.opus, f.Opus...)
	c.frames = append(c.frames, Frame{Speaker: f.Speaker, Channel: f.Channel, Seq: f.Seq, End: f.End, Opus: slices.Clip(c.opus[start:]), At: now})
	c.stats.FramesReceived++
}

// Send sends a frame at once. The relay drops it if the player may not talk on its channel, or sends over 50 a second.
func (c *Client) Send(now time.Duration, f Frame) error {
	switch err := voicewire.CheckOpus(f.Opus); {
	case err != nil:
		return err
	case f.Channel >= voicewire.MaxChannels:
		return fmt.Errorf("the voice channel is %d, and must be under %d", f.Channel, voicewire.MaxChannels)
	case c.State() != Connected:
		return ErrNotConnected
	}
	c.speech.Frame = voicewire.Frame{Channel: f.Channel, Seq: f.Seq, End: f.End, Opus: f.Opus}
	c.conn.host.Post(&c.speech)
	c.speech.Opus = nil
	c.conn.host.Flush(now)
	c.stats.FramesSent++
	return nil
}

// hangUp ends any connection, and keeps why.
func (c *Client) hangUp(why error) {
	c.err = why
	if c.conn != nil {
		c.conn.host.Close()
		c.stats = c.Stats()
		c.conn = nil
	}
}

// Close gives up the seat and frees the socket. It is SetGrant with the zero Grant.
func (c *Client) Close() { c.SetGrant(Grant{}) }
