package swarm

import (
	"context"
	"net/netip"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/netsim"
	"github.com/salient-net/salient/core/transport/udp"
	"github.com/salient-net/salient/core/voice"
)

const (
	// A talker never pauses. After each spurt, of 2 to 6 s, it picks a channel again.
	minSpurtFrames, spurtSpreadFrames = 100, 200
	// A packet has 40 to 60 bytes, which is 20 kbps on average.
	minPacketBytes, packetSpreadBytes = 40, 21
	// maxCatchUpFrames is how many frames a talker sends at once after a stall. It skips earlier ones.
	maxCatchUpFrames = 5
	// voiceRestInterval is the longest time between two steps of a voice client that has nothing to read.
	voiceRestInterval = 50 * time.Millisecond
)

// A botVoice is one bot's connection to the relay.
type botVoice struct {
	client *voice.Client
	// socket is nil until the first attempt to connect, and link unless a bad network is simulated.
	socket *udp.Socket
	link   *netsim.Impaired
	// grouped says that the socket is in the swarm's group.
	grouped   bool
	steppedAt time.Duration
	random    geom.Random
	// talker is nil for a bot that only listens.
	talker *talker
	hearing
}

// A talker numbers its frames by the swarm's clock, so that a frame's number says when it was due.
type talker struct {
	// phase keeps talkers from sending all at the same moment.
	phase     time.Duration
	next      int
	spurtLeft int
	channel   uint8
	sent      [ringFrames]sentFrame
	packet    [voice.MaxFrameBytes]byte
}

func newBotVoice(seed uint64, link netsim.Conditions, talks bool) *botVoice {
	v := &botVoice{random: geom.Random(seed)}
	v.client = voice.NewClient(voice.Options{Open: func(relay netip.AddrPort) (transport.Socket, error) { return v.open(relay, link) }})
	if talks {
		v.talker = &talker{phase: time.Duration(v.random.Below(int(voice.FrameInterval)))}
	}
	return v
}

func (v *botVoice) open(relay netip.AddrPort, link netsim.Conditions) (transport.Socket, error) {
	socket, _, err := udp.Dial(context.Background(), relay.String())
	if err != nil {
		return nil, err
	}
	v.socket = socket
	v.grouped = false
	if link == (netsim.Conditions{}) {
		return socket, nil
	}
	v.link = netsim.Impair(socket, link, v.random.Uint64())
	return v.link, nil
}

// step listens, and talks if a frame is due.
func (v *botVoice) step(now time.Duration, session *client.Session) {
	received := v.socket != nil && v.socket.Waiting()
	if v.link != nil {
		received = v.link.Move(now)
	}
	if received || now-v.steppedAt >= voiceRestInterval {
		v.steppedAt = now
		for _, f := range v.client.Step(now) {
			v.record(now, &f)
		}
	}
	if t := v.talker; t != nil {
		due := int((now - t.phase) / voice.FrameInterval)
		for t.next = max(t.next, due-maxCatchUpFrames+1); t.next <= due; t.next++ {
			v.talk(now, session.Voice().Channels)
		}
	}
}

func (v *botVoice) talk(now time.Duration, channels []client.VoiceChannel) {
	t := v.talker
	if t.spurtLeft == 0 || !mayTalkOn(channels, t.channel) {
		channel, ok := pickChannel(channels, &v.random)
		if !ok {
			return
		}
		t.channel = channel
		t.spurtLeft = minSpurtFrames + v.random.Below(spurtSpreadFrames)
	}
	t.spurtLeft--
	f := voice.Frame{Channel: t.channel, Seq: uint16(t.next), End: t.spurtLeft == 0}
	f.Opus = silentPacket(t.packet[:minPacketBytes+v.random.Below(packetSpreadBytes)])
	t.sent[t.next%ringFrames] = sentFrame{number: t.next, channel: f.Channel, end: f.End}
	_ = v.client.Send(now, f) // a frame that finds no relay is still due, and goes unheard
}

func mayTalkOn(channels []client.VoiceChannel, id uint8) bool {
	for _, c := range channels {
		if c.ID == id {
			return c.Talk
		}
	}
	return false
}

// pickChannel picks any channel on which the bot may talk. A radio is three times as likely, as it has more listeners.
func pickChannel(channels []client.VoiceChannel, random *geom.Random) (id uint8, ok bool) {
	total := 0
	for _, c := range channels {
		if !c.Talk {
			continue
		}
		weight := 3
		if c.RangeM > 0 {
			weight = 1
		}
		total += weight
		if random.Below(total) < weight {
			id = c.ID
		}
	}
	return id, total > 0
}

// silentPacket makes a buffer of zeros an Opus packet of that size: 20 ms of silence, and padding. So a person in the
// same match hears no noise.
func silentPacket(packet []byte) []byte {
	const fullBandAnyCount, onePaddedFrame = 0xfb, 0x41
	start := [...]byte{fullBandAnyCount, onePaddedFrame, 0, 0xff, 0xfe}
	start[2] = byte(len(packet) - len(start))
	copy(packet, start[:])
	return packet
}
