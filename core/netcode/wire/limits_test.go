package wire

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/alloctest"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
)

func decodingAllocates(d Decoder, channel transport.Channel, data []byte) (bytes uint64, err error) {
	bytes = alloctest.Bytes(func() { _, err = d.Decode(channel, data) })
	return bytes, err
}

// Each count, length and offset of each message in turn claims to be huge.
func TestNoClaimInAMessageMakesTheDecoderAllocate(t *testing.T) {
	d := anyWay()
	for _, m := range append(shortSamples(), samples()...) {
		channel, data := new(Encoder).Encode(m)
		honest, _ := decodingAllocates(anyWay(), channel, data)
		for at := 1; at+4 <= min(len(data), 160); at += 4 {
			spoiled := slices.Clone(data)
			binary.LittleEndian.PutUint32(spoiled[at:], 1<<28)
			if bytes, _ := decodingAllocates(d, channel, spoiled); bytes > 2*honest+64<<10 {
				t.Errorf("%T with a huge number at %d took %d bytes, and %d without", m, at, bytes, honest)
			}
		}
	}
}

func TestDecodingTenTimesAsMuchAllocatesInProportion(t *testing.T) {
	for _, message := range []func(n int) Message{
		func(n int) Message {
			return &Events{slices.Repeat([]Event{{Kind: schema.EventKindJoined, Name: "name"}}, 3*n)}
		},
		func(n int) Message {
			return &Notes{Notes: slices.Repeat([]Note{{Kind: schema.NoteKindChat, Data: []byte("hi")}}, 6*n)}
		},
		func(n int) Message { return &Scores{make([]Standing, 51*n)} },
		func(n int) Message { return &Relay{Inputs: make([]Relayed, 25*n)} },
		func(n int) Message { return &Offers{slices.Repeat([]Offer{{Name: "name", StreamBytes: 1}}, 6*n)} },
		func(n int) Message { return &Audit{Paths: slices.Repeat([]string{"a/b"}, 4*n)} },
	} {
		allocations := func(n int) float64 {
			d := anyWay()
			channel, data := new(Encoder).Encode(message(n))
			return testing.AllocsPerRun(3, func() {
				if _, err := d.Decode(channel, data); err != nil {
					t.Fatal(err)
				}
			})
		}
		if few, many := allocations(1), allocations(10); many > 10*few {
			t.Errorf("%T: %v allocations, and %v at ten times the size", message(1), few, many)
		}
	}
}

func TestWhatIsOutOfPlaceOrOverALimitIsRefused(t *testing.T) {
	var e Encoder
	badRules := rules.Default()
	badRules.Body.Health = 0
	for want, m := range map[string]Message{
		"Hello is not a message that the other side may send": &Hello{},
		"33 events; the limit is 32":                          &Events{make([]Event, MaxEvents+1)},
		"65 notes; the limit is 64":                           &Notes{Notes: make([]Note, MaxNotes+1)},
		"513 scores; the limit is 512":                        &Scores{make([]Standing, sim.MaxPlayers+1)},
		"1101 bytes; the limit is 1100":                       &StreamFragment{Data: make([]byte, FragmentBytes+1)},
		"257 bytes long; the limit is 256":                    &Notes{Notes: []Note{{Kind: schema.NoteKindChat, Data: make([]byte, MaxChatBytes+1)}}},
		"1025 bytes; the limit is 1024":                       &Notes{Notes: []Note{{Kind: schema.NoteKindGame, Data: make([]byte, MaxGameBytes+1)}}},
		"cannot be shown":                                     &Notes{Notes: []Note{{Kind: schema.NoteKindServerText, Data: []byte("\x1b[2J")}}},
		"a zone, a cause or a team":                           &Events{[]Event{{Kind: schema.EventKindJoined, Amount: uint16(sim.Solo) + 1}}},
		"an owner who cannot exist":                           &Events{[]Event{{Kind: schema.EventKindFirstOfGame, Target: sim.MaxPlayers}}},
		"names a zone":                                        &Events{[]Event{{Kind: schema.EventKindHit, Zone: sim.Limb + 1}}},
		"outside any world":                                   &Events{[]Event{{Kind: schema.EventKindExploded, Position: geom.V(float32(math.NaN()), 0, 0)}}},
		"too far ahead":                                       &Relay{Inputs: []Relayed{{Tick: MaxRelayAhead + 1}}},
		"bytes of packed map":                                 &Welcome{Rules: rules.Default(), MapStreamBytes: 1 << 20},
		"a slot that does not exist":                          &Events{[]Event{{Actor: sim.MaxPlayers}}},
		"65 offers; the limit is 64":                          &Offers{make([]Offer, MaxOffers+1)},
		"the blob \"big\" has":                                &Offers{[]Offer{{Name: "big", StreamBytes: 1, FileBytes: MaxOfferBytes + 1}}},
		"bytes of blobs; the limit":                           &Offers{slices.Repeat([]Offer{{Name: "big", StreamBytes: 1, FileBytes: MaxOfferBytes}}, 5)},
		"49 paths; the limit is 48":                           &Audit{Paths: make([]string, AuditPaths+1)},
		"body.health is 0":                                    &Welcome{Rules: badRules},
		"bytes of map; the limit":                             &Welcome{Rules: rules.Default(), MapStreamBytes: math.MaxInt32},
		"bytes of unpacked map":                               &Welcome{Rules: rules.Default(), MapStreamBytes: 57_000, MapFileBytes: 1 << 28},
		"bytes of entities; the limit":                        &Snapshot{Entities: make([]byte, MaxEntityBytes+1)},
	} {
		channel, data := e.Encode(m)
		if bytes, err := decodingAllocates(FromServer(), channel, data); err == nil || !strings.Contains(err.Error(), want) || bytes > 1<<20 {
			t.Errorf("got %v after allocating %d bytes, want %s", err, bytes, want)
		}
	}
	for want, m := range map[string]Message{
		"there is no team 17": &TeamRequest{sim.Solo},
		"the spawn's name":    &SpawnRequest{Name: strings.Repeat("n", MaxLabelBytes+1)},
	} {
		if _, err := FromClient().Decode(e.Encode(m)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	_, data := e.Encode(&Ready{})
	if _, err := FromClient().Decode(transport.Unreliable, data); err == nil {
		t.Error("Ready was taken from the unreliable channel")
	}
}
