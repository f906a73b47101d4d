package wire

import (
	"cmp"
	"errors"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
)

const (
	// MaxTrackBytes is the size of the largest track of a killer.
	MaxTrackBytes = 12 << 10
	// MaxKillCamLag is the most LagTicks.
	MaxKillCamLag = sim.TickRate
	// KillCamOverheadBytes is the most that a KillCam adds to its data.
	KillCamOverheadBytes = 48
)

// KillCam is the next piece of the track of a player's killer.
type KillCam struct {
	// Tick is that of the kill, or of the earlier wound that the player has died of.
	Tick   sim.Tick
	Killer sim.ID
	// LagTicks is how far in the past the killer saw the other players.
	LagTicks int
	// TrackBytes is the size of all the pieces together, which are the output of snapshot.Tracks.
	TrackBytes int
	Data       []byte
}

func (*KillCam) header() (schema.Kind, transport.Channel) {
	return schema.KindKillCam, transport.Reliable
}

func (m *KillCam) build(e *Encoder) flatbuffers.UOffsetT {
	b := e.builder
	data := b.CreateByteVector(m.Data)
	schema.KillCamStart(b)
	schema.KillCamAddTick(b, uint32(m.Tick))
	schema.KillCamAddKiller(b, uint32(m.Killer))
	schema.KillCamAddData(b, data)
	schema.KillCamAddTrackBytes(b, uint16(m.TrackBytes))
	schema.KillCamAddLag(b, uint8(m.LagTicks))
	return schema.KillCamEnd(b)
}

func (m *KillCam) read(body []byte) error {
	var t schema.KillCam
	t.Init(schema.Root(body))
	*m = KillCam{sim.Tick(t.Tick()), sim.ID(t.Killer()), int(t.Lag()), int(t.TrackBytes()), append(m.Data[:0], t.DataBytes()...)}
	if m.Killer.Generation() == 0 || m.Killer.Slot() >= sim.MaxPlayers {
		return errors.New("the killer is a player who cannot exist")
	}
	return cmp.Or(
		checkLimit("ticks of lag", m.LagTicks, MaxKillCamLag),
		checkLimit("bytes of track", m.TrackBytes, MaxTrackBytes),
		checkLimit("bytes in a piece of the track", len(m.Data), m.TrackBytes),
	)
}
