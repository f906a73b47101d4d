package wire

import (
	"bytes"
	"math"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/salient-net/salient/core/common/names"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/manifest"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/credential"
	"github.com/salient-net/salient/core/netcode/events"
	"github.com/salient-net/salient/core/netcode/scoring"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
)

// samples has every kind of message, at its largest where it has a limit.
func samples() []Message {
	joined := Event{Kind: schema.EventKindJoined, Tick: 9, Actor: sim.NewID(sim.MaxPlayers-1, 65535), Amount: 2, Name: strings.Repeat("कि", names.MaxCharacters), Cosmetics: strings.Repeat("c", MaxCosmeticsBytes)}
	wild := []sim.Input{
		{Buttons: sim.AllButtons, Right: -127, Forward: 127, Yaw: 65535, Pitch: 50000, ViewTime: sim.ViewTime{Age: sim.MaxRewind, Span: sim.MaxViewSpan, Known: 9, Blend: 300, ClaimedTarget: sim.MaxPlayers}},
		{Buttons: sim.Jump, Right: 1, Yaw: 32767, Pitch: 16000, Slot: 5, ViewTime: sim.ViewTime{Age: 3}},
	}
	for i := range sim.MaxClaims {
		wild[0].Claims[i] = sim.ViewTime{Age: sim.MaxRewind, Span: sim.MaxViewSpan, Known: uint8(i), Blend: 300, ClaimedTarget: sim.MaxPlayers}
	}
	wild[1].Claims[0] = sim.ViewTime{Age: 7, ClaimedTarget: 1}
	loudest := slices.Repeat([]Sound{{63 << 10, 15, true, MaxSoundSize, MaxSoundRounds, SoundTicks - 1}, {Bearing: 1 << 10, Rounds: 1}}, MaxSounds/2)
	return []Message{
		&Hello{Protocol, 7, "Zoë", credential.RejoinProof{15: 1}, credential.KeyProof{95: 1}, "hat=red", "st1_abc", GameID{math.MaxUint64, "acme", 3}},
		&TeamRequest{sim.MaxTeams},
		&SpawnRequest{"north gate", 77},
		&Challenge{},
		&QueuePlace{3, 10},
		&Response{credential.PasswordProof{31: 1}},
		&Goodbye{schema.ReasonServerFull, "server full"},
		&Welcome{math.MaxUint64, rules.Default(), "valley", Hash{1, 2, 3}, 12345, 54321, Scripts{Hash{4}, 300, 900}, RejoinKey{7}, "account:ann", 99, "sniper", 4, match.Scoring{Kill: 100, TeamKill: -50, Suicide: -1}, nil},
		&Ready{Hash{31: 9}, 99},
		&Loadout{3},
		&Note{Kind: schema.NoteKindGame, Name: strings.Repeat("n", MaxLabelBytes), Data: bytes.Repeat([]byte{0xff}, MaxGameBytes)},
		&Notes{[]Note{{schema.NoteKindTeamChat, 7, "Zoë", []byte("hi"), 0}, {schema.NoteKindGame, 0, "ping", nil, 0}}, 1, 2, 3, 4},
		&Notes{Notes: []Note{{schema.NoteKindSquadChat, 7, "Zoë", []byte("hi"), 0}, {schema.NoteKindToTeam, 7, "ping", []byte{0, 1}, 0}}},
		&Note{Kind: schema.NoteKindToPlayer, Name: "trade", Data: bytes.Repeat([]byte{0xff}, MaxToPlayersBytes), To: 9},
		&KillCam{math.MaxUint32, sim.NewID(sim.MaxPlayers-1, 1), MaxKillCamLag, MaxTrackBytes, bytes.Repeat([]byte{7}, MaxTrackBytes)},
		&Snapshot{Tick: 2, Entities: bytes.Repeat([]byte{7}, MaxEntityBytes-SoundsBytes(loudest)), Sounds: loudest},
		&Scores{slices.Repeat([]Standing{{sim.NewID(sim.MaxPlayers-1, 1), scoring.Score{Kills: 1, Deaths: 2, Points: -3}}}, sim.MaxPlayers)},
		&Heartbeat{math.MaxUint32},
		&Voice{
			VoiceRelay{netip.MustParseAddr("192.0.2.1"), netip.MustParseAddr("2001:db8::1"), 8777, [32]byte{1}, 2}, 3, VoiceToken{4}, true,
			[]VoiceChannel{{0, "proximity", 1, true, false, 25, 15}, {15, "crew", 1025, true, true, 0, 0}},
		},
		&Inputs{Tick: 2, Ack: math.MaxUint32 - 5, HasAck: true, AcksPrevious: true, Relay: true, Inputs: slices.Repeat(wild, MaxInputs/2)},
		&Inputs{Tick: 9, Inputs: slices.Repeat([]sim.Input{
			{Buttons: math.MaxUint32, Axes: [4]int8{-127, 5, 0, 127}, ViewTime: wild[0].ViewTime},
			{Buttons: 1 << 31, Axes: [4]int8{3, -5, 9, 1}, ViewTime: wild[0].ViewTime}, {Buttons: 1 << 31, Axes: [4]int8{3, -5, 9, 1}}, {},
		}, MaxInputs/4)},
		&Relay{7, []Relayed{{Tick: 7}, {Slot: 3, Tick: 8, Input: sim.Input{Buttons: math.MaxUint32, Axes: [4]int8{1, 0, -127, 9}}}, {Slot: 3, Tick: 9}}},
		&Events{[]Event{
			{Kind: decl.FirstEvent, Actor: sim.NewID(sim.FirstEntitySlot, 1), Target: 2, Amount: uint16(sim.Solo), Position: geom.V(1, 2, 3), Words: [8]uint32{1, 0, 3}},
			{Kind: decl.FirstEvent + decl.MaxEvents - 1, Words: [8]uint32{7: math.MaxUint32}},
			{Kind: schema.EventKindKilled, Actor: 1, Target: 2, Zone: sim.Head, Cause: sim.ByGame, Weapon: 9},
		}},
		&Inputs{Tick: 5, Inputs: []sim.Input{{}}},
		&Snapshot{math.MaxUint32, 59, Arrival{true, 3, -1500 * time.Microsecond}, 64, 65535, bytes.Repeat([]byte{7}, MaxEntityBytes), nil},
		&Relay{math.MaxUint32, []Relayed{
			{sim.MaxPlayers - 1, math.MaxUint32, sim.Input{Buttons: sim.AllButtons, Right: -127, Forward: 5}, false},
			{sim.MaxPlayers - 1, MaxRelayAhead - 1, sim.Input{Right: -9, Forward: 127, Yaw: 65504, Pitch: 256}, true}, {Tick: 0},
		}},
		&Snapshot{Tick: 1},
		&Events{slices.Repeat([]Event{joined}, MaxEvents)},
		&Events{[]Event{{Kind: schema.EventKindHit, Tick: 4, Actor: 1, Target: 2, Amount: 25, Zone: sim.Head}, joined, {Kind: schema.EventKindExploded, Position: geom.V(1, 2, 3)}}},
		&StreamRequest{1 << 20, 3, true, 99},
		&Offers{slices.Repeat([]Offer{{strings.Repeat("n", MaxOfferNameBytes), Hash{1}, 5, 6}}, MaxOffers)},
		&Audit{Nonce{1}, slices.Repeat([]string{strings.Repeat("p", manifest.MaxPathBytes)}, AuditPaths)},
		&Proof{slices.Repeat([]Digest{{15: 1}}, AuditPaths)},
		&StreamFragment{1 << 20, bytes.Repeat([]byte{7}, FragmentBytes), 99},
		&StreamWait{127, 99},
	}
}

// shortSamples has a small one of each kind whose sample is long.
func shortSamples() []Message {
	return []Message{
		&Note{Kind: schema.NoteKindChat, Data: []byte("hi")}, &Scores{[]Standing{{1, scoring.Score{Kills: 1, Deaths: 2, Points: -3}}}}, &Snapshot{Entities: []byte{1, 2}},
		&Offers{[]Offer{{"a", Hash{1}, 5, 6}, {"b", Hash{2}, 7, 8}}}, &Audit{Nonce{1}, []string{"a", "b/c"}}, &Proof{[]Digest{{1}}},
		&StreamFragment{1, []byte{2}, 3}, &KillCam{1, sim.NewID(2, 1), 3, 4, []byte{5}}, &Snapshot{Sounds: []Sound{{Rounds: 2}}},
		&Note{Kind: schema.NoteKindToAll, Name: "a", Data: []byte{1}},
	}
}

func anyWay() Decoder {
	d := FromClient()
	for kind, m := range FromServer().byKind {
		if m != nil {
			d.byKind[kind] = m
		}
	}
	return d
}

func TestEveryMessageComesBackAndFitsItsChannel(t *testing.T) {
	var e Encoder
	kinds := map[byte]bool{}
	for _, want := range samples() {
		channel, data := e.Encode(want)
		kinds[data[0]] = true
		got, err := anyWay().Decode(channel, data)
		clear(data) // the decoded message must not point into the buffer
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.EquateComparable(netip.Addr{})); err != nil || diff != "" || len(data) > channel.Limit() {
			t.Errorf("%T of %d bytes: %v\n%s", want, len(data), err, diff)
		}
	}
	if len(kinds) != len(schema.EnumNamesKind)-1 {
		t.Errorf("the samples have %d kinds of message", len(kinds))
	}
}

func TestARelayIsNoLongerThanItsInputsSay(t *testing.T) {
	var e Encoder
	for _, first := range []int{0, sim.DefaultPlayers, sim.MaxPlayers - 2} {
		m, bits := &Relay{}, 0
		for i := range MaxRelayed {
			m.Inputs = append(m.Inputs, Relayed{first + i%2, MaxRelayAhead, sim.Input{Buttons: sim.Fire, Right: 1}, true})
			bits += m.Inputs[i].Bits()
		}
		if _, data := e.Encode(m); 8*(len(data)-RelayOverheadBytes) > bits {
			t.Errorf("from slot %d, inputs of at most %d bytes took %d", first, bits/8, len(data)-RelayOverheadBytes)
		}
	}
}

func TestTextFromTheServerCannotBreakALine(t *testing.T) {
	var e Encoder
	got, err := FromServer().Decode(e.Encode(&Goodbye{Detail: "a\n\x1b[2J\u202eb\xff" + strings.Repeat("c", 999)}))
	if want := "a\ufffd\ufffd[2J\ufffdb\ufffd" + strings.Repeat("c", MaxDetailBytes-17); err != nil || got.(*Goodbye).Detail != want {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestNames(t *testing.T) {
	for name, ok := range map[string]bool{
		"Zoë": true, "[b]x[/b]": true, "玩家 1": true, "👩‍🚀": true, strings.Repeat("n", 32): true,
		"": false, "  ": false, "a\x00": false, "\xff": false, "a\u202eb": false, strings.Repeat("n", names.MaxBytes+1): false,
	} {
		if err := CheckName(name); (err == nil) != ok {
			t.Errorf("%q: %v", name, err)
		}
	}
}

func TestTheLongestHelloFitsWhatAClientMaySend(t *testing.T) {
	var e Encoder
	_, data := e.Encode(&Hello{
		Protocol: Protocol, Simulation: sim.Version, Name: strings.Repeat("n", names.MaxBytes), Rejoin: credential.RejoinProof{1},
		Cosmetics: strings.Repeat("c", MaxCosmeticsBytes), Ticket: strings.Repeat("t", MaxTicketBytes),
	})
	if len(data) > transport.MaxUnreliable {
		t.Errorf("it has %d bytes", len(data))
	}
}

func TestChatWithNothingToSeeIsEmpty(t *testing.T) {
	for text, ok := range map[string]bool{"hi": true, "\u2764\ufe0f": true, "\u200b": false, "\u3164 \u2800": false} {
		note := Note{Kind: schema.NoteKindChat, Data: []byte(text)}
		if err := note.Check(); (err == nil) != ok {
			t.Errorf("%+q: %v", text, err)
		}
	}
}

func TestAMapStreamUnpacksOnlyWhole(t *testing.T) {
	file := bytes.Repeat([]byte("triangles "), 500_000)
	hash, stream, err := PackMap(file)
	if back, unpackErr := Unpack(hash, len(file), stream); err != nil || unpackErr != nil || !bytes.Equal(back, file) || len(stream) > len(file)/100 {
		t.Fatalf("%d bytes: %v, %v", len(stream), err, unpackErr)
	}
	if _, err := Unpack(hash, len(file), stream[:len(stream)/2]); err == nil {
		t.Error("a cut stream unpacked")
	}
}

func TestAnEventOfTheSimulationReachesTheGameWithWhatItsKindCarries(t *testing.T) {
	at := geom.V(1, 2, 3)
	for kind, want := range map[sim.EventKind]events.Event{
		sim.Hit:       {Kind: events.Hit, Damage: 25}, // no position, as that would reveal the shooter
		sim.Killed:    {Kind: events.Killed},
		sim.Exploded:  {Kind: events.Exploded, From: at, RadiusM: 4.5},
		sim.Destroyed: {Kind: events.Destroyed, From: at},
		sim.Launched:  {Kind: events.Launched, From: at},
		sim.Built:     {Kind: events.Built, From: at},
	} {
		want.Actor, want.Target = 1, 2
		sent := NewEvent(9, &sim.Event{Kind: kind, Actor: 1, Target: 2, Damage: 25, From: at, DistanceM: 4.5})
		m, err := FromServer().Decode(new(Encoder).Encode(&Events{[]Event{sent}}))
		if err != nil {
			t.Fatal(err)
		}
		if got, ok := m.(*Events).Events[0].ForGame(new(decl.Game)); !ok || got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
	if _, ok := (&Event{Kind: 200}).ForGame(new(decl.Game)); ok {
		t.Error("an unknown kind reached the game")
	}
}
