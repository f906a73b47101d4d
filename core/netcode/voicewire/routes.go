package voicewire

import (
	"errors"
	"slices"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/schema/voiceschema"
)

// MaxRoutesMembers is how many members one Routes message may have. FitMembers says how many fit a datagram.
const MaxRoutesMembers = 16

// A Channel is what a relay knows of one channel of a room.
type Channel struct {
	// RangeM is zero for a radio.
	RangeM float32
	// Priority ranks its speakers against those of other channels. A higher one wins.
	Priority uint8
}

// Rights are what a member may say and hear. A change to them must reach the relay at once.
type Rights struct {
	// Player is zero for an empty seat.
	Player sim.ID
	Token  wire.VoiceToken
	// Groups has the member's group in each channel, or zero if they are not in it.
	Groups [MaxChannels]uint16
	// Talk has a bit for each channel on which they may talk, and DeadOnly for each on which only the dead hear them.
	Talk, DeadOnly uint16
	Dead           bool
}

// An Earshot has a bit for each player's slot.
type Earshot [sim.MaxPlayers / 64]uint64

// Has reports whether a player's bit is set.
func (e *Earshot) Has(player sim.ID) bool {
	slot := uint(player.Slot())
	return slot < sim.MaxPlayers && e[slot/64]>>(slot%64)&1 != 0
}

// A Member is one seat of a room.
type Member struct {
	Seat uint16
	Rights
	Feet geom.Vec3
	// Earshot has the players whom the game lets this one hear on a channel that has a range.
	Earshot Earshot
}

// Routes say who may hear whom. A message has some of a room's members.
type Routes struct {
	// Version counts up.
	Version  uint32
	Channels [MaxChannels]Channel
	Members  []Member
}

// FitMembers returns how many of the first members surely fit one unreliable message.
func FitMembers(members []Member) int {
	// These cover the tables, their vtables and all padding.
	const routesBytes, memberBytes = 48 + 8*MaxChannels, 104
	size := routesBytes
	for i := range members {
		size += memberBytes + 2*len(trimZeros(members[i].Groups[:])) + 8*len(trimZeros(members[i].Earshot[:]))
		if size > transport.MaxUnreliable || i == MaxRoutesMembers {
			return i
		}
	}
	return len(members)
}

func trimZeros[T comparable](values []T) []T {
	var zero T
	for len(values) > 0 && values[len(values)-1] == zero {
		values = values[:len(values)-1]
	}
	return values
}

func (*Routes) header() (voiceschema.Kind, transport.Channel) {
	return voiceschema.KindRoutes, transport.Unreliable
}

func (m *Routes) build(e *Encoder) flatbuffers.UOffsetT {
	b := e.builder
	e.offsets = e.offsets[:0]
	for i := range m.Members {
		e.offsets = append(e.offsets, m.Members[i].build(b))
	}
	voiceschema.RoutesStartMembersVector(b, len(e.offsets))
	for _, offset := range slices.Backward(e.offsets) {
		b.PrependUOffsetT(offset)
	}
	members := b.EndVector(len(e.offsets))
	used := trimZeros(m.Channels[:])
	voiceschema.RoutesStartChannelsVector(b, len(used))
	for _, c := range slices.Backward(used) {
		voiceschema.CreateChannel(b, c.RangeM, c.Priority)
	}
	channels := b.EndVector(len(used))
	voiceschema.RoutesStart(b)
	voiceschema.RoutesAddVersion(b, m.Version)
	voiceschema.RoutesAddChannels(b, channels)
	voiceschema.RoutesAddMembers(b, members)
	return voiceschema.RoutesEnd(b)
}

func (m *Member) build(b *flatbuffers.Builder) flatbuffers.UOffsetT {
	words := trimZeros(m.Earshot[:])
	voiceschema.MemberStartEarshotVector(b, len(words))
	for _, word := range slices.Backward(words) {
		b.PrependUint64(word)
	}
	earshot := b.EndVector(len(words))
	used := trimZeros(m.Groups[:])
	voiceschema.MemberStartGroupsVector(b, len(used))
	for _, group := range slices.Backward(used) {
		b.PrependUint16(group)
	}
	groups := b.EndVector(len(used))
	token := b.CreateByteVector(m.Token[:])
	voiceschema.MemberStart(b)
	voiceschema.MemberAddFeet(b, voiceschema.CreatePosition(b, m.Feet.X, m.Feet.Y, m.Feet.Z))
	voiceschema.MemberAddPlayer(b, uint32(m.Player))
	voiceschema.MemberAddToken(b, token)
	voiceschema.MemberAddGroups(b, groups)
	voiceschema.MemberAddEarshot(b, earshot)
	voiceschema.MemberAddSeat(b, m.Seat)
	voiceschema.MemberAddTalk(b, m.Talk)
	voiceschema.MemberAddDeadOnly(b, m.DeadOnly)
	voiceschema.MemberAddDead(b, m.Dead)
	return voiceschema.MemberEnd(b)
}

func (m *Routes) read(body []byte) error {
	var t voiceschema.Routes
	t.Init(schema.Root(body))
	err := errors.Join(checkLimit("channels", t.ChannelsLength(), MaxChannels), checkLimit("members", t.MembersLength(), MaxRoutesMembers))
	if err != nil {
		return err
	}
	*m = Routes{Version: t.Version(), Members: m.Members[:0]}
	var c voiceschema.Channel
	for i := range t.ChannelsLength() {
		t.Channels(&c, i)
		m.Channels[i] = Channel{RangeM: c.RangeM(), Priority: c.Priority()}
		// The test is for a valid range, so that NaN fails it.
		if valid := c.RangeM() >= 0 && c.RangeM() <= wire.MaxVoiceRangeM; !valid {
			return errors.New("a channel's range is out of bounds")
		}
	}
	var table voiceschema.Member
	for i := range t.MembersLength() {
		t.Members(&table, i)
		m.Members = append(m.Members, Member{})
		if err := m.Members[i].read(&table); err != nil {
			return err
		}
	}
	return nil
}

func (m *Member) read(t *voiceschema.Member) error {
	m.Seat = t.Seat()
	m.Rights = Rights{Player: sim.ID(t.Player()), Talk: t.Talk(), DeadOnly: t.DeadOnly(), Dead: t.Dead()}
	if m.Seat >= MaxSeats || !m.Player.IsPlayer() || t.GroupsLength() > len(m.Groups) || t.EarshotLength() > len(m.Earshot) {
		return errors.New("a member's seat, player, groups or earshot is out of bounds")
	}
	for i := range t.GroupsLength() {
		m.Groups[i] = t.Groups(i)
	}
	for i := range t.EarshotLength() {
		m.Earshot[i] = t.Earshot(i)
	}
	var feet voiceschema.Position
	if t.Feet(&feet) != nil {
		m.Feet = geom.V(feet.X(), feet.Y(), feet.Z())
	}
	return readArray(m.Token[:], t.TokenBytes(), "the token")
}
