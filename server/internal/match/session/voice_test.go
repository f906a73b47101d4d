//go:build cgo

package session_test

import (
	"bytes"
	"errors"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	state "github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	chat "github.com/salient-net/salient/core/voice"
	"github.com/salient-net/salient/server/internal/voice"
	"github.com/salient-net/salient/server/internal/voice/voicetest"
	"github.com/salient-net/salient/server/mode"
)

func slowRespawn(r *rules.Rules) { r.Match.RespawnS = 30 }

// voiceWarfare has the squads 0 2 and 4 6 in the first team, and 1 3 and 5 7 in the second.
func voiceWarfare(t *testing.T) *voiceMatch {
	settings := brief(func(s *mode.Settings) {
		s.WarmupS = 0
		s.Own = warfareWith(600, 1, 2)
	})
	return tappedMatch(t, setup{level: strip(t), mode: mode.Builtin()[1], settings: settings, rules: slowRespawn}, 8)
}

func TestVoiceIsInNoPacketOfAnEnemyAnotherSquadOrAMutedSpeakersListeners(t *testing.T) {
	v := voiceWarfare(t)
	v.network.Filter = func(_, _ netip.AddrPort, data []byte) bool {
		if bytes.Contains(data, []byte("remark")) {
			t.Error("voice is on the network in the clear")
		}
		return true
	}
	v.wantChannels(0, "proximity", "squad", "command", "team")
	v.wantChannels(2, "proximity", "squad", "team")
	v.wantHeard(0, chat.Team, 2, 4, 6)
	v.wantHeard(3, chat.Team, 1, 5, 7)
	v.wantHeard(0, chat.Squad, 2)
	v.wantHeard(7, chat.Squad, 5)
	v.wantHeard(0, chat.Command, 4)
	v.wantHeard(2, chat.Command)
	v.wantHeard(0, chat.Proximity, 1, 2, 3, 4, 5, 6, 7)
	v.wantHeard(0, 9)

	v.muted = v.players[0].Identity()
	v.server.RefreshMutes()
	for channel := range uint8(4) {
		v.wantHeard(0, channel)
	}
	v.wantHeard(2, chat.Squad, 0)
	v.wantChannels(0, "proximity!", "squad!", "command!", "team!")
	if !v.players[0].Voice().Muted || v.players[2].Voice().Muted {
		t.Error("the wrong player is told of the mute")
	}
	v.muted = ""
	v.server.RefreshMutes()
	v.wantHeard(0, chat.Squad, 2)

	check(t, v.server.Kick(v.players[2].ID(), "out"))
	v.wantHeard(0, chat.Team, 4, 6)
	v.wantHeard(2, chat.Team)
}

func TestVoiceOfTheDeadReachesOnlyTheirDeadTeammates(t *testing.T) {
	v := voiceWarfare(t)
	v.kill(0)
	v.wantHeard(0, chat.Team)
	v.wantChannels(0, "squad+", "command+", "team+")
	v.kill(1)
	v.kill(4)
	v.wantHeard(0, chat.Team, 4)
	v.wantHeard(0, chat.Squad)
	v.wantHeard(0, chat.Proximity)
	v.wantHeard(2, chat.Squad, 0)
	v.wantHeard(2, chat.Proximity, 3, 5, 6, 7)
}

func TestVoiceFollowsAChangeOfSquadInItsTick(t *testing.T) {
	v := voiceWarfare(t)
	ask := func(player int, squad string) {
		v.run(100 * ms)
		check(t, v.players[player].Send(state.JoinSquadMessage, []byte(squad)))
		v.run(20 * ms) // it leaves with the player's next input
	}
	ask(0, "3")
	v.wantHeard(2, chat.Squad)
	v.wantHeard(0, chat.Command, 2, 4)
	ask(0, "1") // which another leads by now
	v.wantHeard(4, chat.Command, 2)
	v.wantHeard(2, chat.Squad, 0)
}

func TestVoiceNearbyReachesEnemiesOnlyAsFarAsFootstepsAndNoOneOutsideTheSnapshots(t *testing.T) {
	v := tappedMatch(t, setup{level: field(t, 10), mode: mode.Builtin()[0], settings: brief()}, 7)
	v.wantChannels(0, "proximity", "team")
	if c := v.players[0].Voice().Channels[0]; c.RangeM != 25 || c.EnemyRangeM != 15 {
		t.Errorf("proximity is %+v", c)
	}
	for player, x := range []float32{0, 14, 24, 16, 26, 60, -3} {
		v.place(player, x)
	}
	v.run(time.Second)
	v.wantHeard(0, chat.Proximity, 1, 2, 6)
	for _, listener := range []int{1, 2, 6} {
		if !slices.ContainsFunc(v.players[listener].View(v.now).Others, func(p client.Other) bool { return p.ID == v.players[0].ID() }) {
			t.Errorf("player %d hears one whom they do not know of", listener)
		}
	}

	// A jump out of the enemy's earshot, and within the channel's range, counts from that tick.
	v.place(0, -6)
	v.wantHeard(0, chat.Proximity)
	v.run(300 * ms)
	v.wantHeard(0, chat.Proximity, 6)
}

func TestVoiceInAFreeForAllIsProximityAlone(t *testing.T) {
	v := tappedMatch(t, setup{level: field(t, 10), mode: mode.Builtin()[2], settings: brief()}, 3)
	v.wantChannels(0, "proximity")
	v.wantHeard(0, chat.Team)
	v.wantHeard(0, chat.Proximity, 1, 2)
}

func TestVoiceChannelsOfAModeTheResultsAndAChangeOfMap(t *testing.T) {
	var order func(m *mode.Match)
	kind := scripted(func(m *mode.Match) {
		if order != nil {
			order(m)
			order = nil
		}
	})
	settings := brief(func(s *mode.Settings) {
		s.ResultsS = 60
		s.TeamBalance = false
	})
	v := tappedMatch(t, setup{level: field(t, 10), mode: kind, settings: settings, rules: slowRespawn}, 6)
	id := func(player int) sim.ID { return v.players[player].ID() }
	const crew, parley = 4, 5
	order = func(m *mode.Match) {
		proximity, _ := m.Voice.Channel(mode.ProximityChannel)
		proximity.AcrossTeams = false
		check(t, errors.Join(
			m.Voice.SetChannel(proximity), m.Voice.SetChannel(mode.VoiceChannel{Name: "crew", DeadTalk: true}),
			m.Voice.SetChannel(mode.VoiceChannel{Name: "parley", Members: mode.VoiceEveryone, AcrossTeams: true}),
			m.Voice.Assign(id(0), "crew", 7), m.Voice.Assign(id(1), "crew", 7), m.Voice.Assign(id(2), "crew", 7), m.Voice.Assign(id(4), "crew", 8),
			m.Voice.Assign(id(5), "parley", 0), m.Voice.SetListenOnly(id(2), mode.TeamChannel, true),
		))
	}
	v.wantHeard(0, crew, 2)
	v.wantHeard(0, parley, 1, 2, 3, 4)
	v.wantHeard(0, chat.Proximity, 2, 4)
	v.wantHeard(2, chat.Team)
	v.wantChannels(2, "proximity", "team!", "crew", "parley")

	order = func(m *mode.Match) { m.SetTeam(id(4), sim.TeamB) }
	v.wantHeard(0, chat.Team, 2)
	v.wantHeard(1, chat.Team, 3, 4, 5)
	v.kill(0)
	v.wantHeard(0, crew, 2)
	v.wantHeard(0, chat.Team)

	order = func(m *mode.Match) { m.End(sim.TeamA) }
	v.wantHeard(0, chat.Team, 2)

	// The first is slow to load the next map, and stays on their team's radio.
	v.players[0].frozen = true
	v.change(strip(t), mode.Builtin()[0])
	v.wantHeard(0, crew)
	v.run(time.Second)
	v.wantHeard(0, chat.Team, 2)
	v.wantHeard(2, chat.Team, 0)
	v.players[0].frozen = false
	v.run(time.Second)
	v.gather()
	v.wantChannels(2, "proximity", "team")
	v.wantHeard(0, chat.Proximity, 1, 2, 3, 4, 5)
}

func TestVoiceReturnsSoonAfterAKilledRelayRestartsAndNoPlayerIsDropped(t *testing.T) {
	for _, downFor := range []time.Duration{0, 2100 * ms, 3900 * ms, 15 * time.Second} {
		v := newVoiceMatch(t, setup{level: field(t, 10), mode: mode.Builtin()[0], settings: brief()})
		v.startSeparateRelay(typical)
		var clients []*chat.Client
		for range 4 {
			v.join(typical)
			clients = append(clients, v.newClient(typical))
		}
		heardAt := make([]time.Duration, len(clients))
		v.eachStep = func() {
			for i, c := range clients {
				c.SetGrant(v.players[i].conn.VoiceGrant())
				if len(c.Step(v.now)) > 0 {
					heardAt[i] = v.now
				}
				if v.now%chat.FrameInterval == 0 {
					_ = c.Send(v.now, chat.Frame{Channel: chat.Team, Seq: uint16(v.now / chat.FrameInterval), Opus: voicetest.Packet("")})
				}
			}
		}
		untilAllHear := func() time.Duration {
			t.Helper()
			began := v.now
			for slices.Min(heardAt) < began+200*ms { // what was on its way does not count
				if v.now-began > 5*time.Second {
					t.Fatalf("after %v down, voice has not returned: %v", downFor, heardAt)
				}
				v.run(stepSize)
			}
			return v.now - began
		}
		untilAllHear()

		// A killed relay says no goodbye, and what is sent to its port is lost.
		v.services = v.services[:1]
		v.run(downFor)
		for waiting := true; waiting; {
			_, _, waiting = v.relaySocket.Receive(v.now, make([]byte, transport.MaxDatagram))
		}
		v.startRelay(voice.RelayConfig{Credential: voiceCredential, MaxServers: 1})
		t.Logf("after %v down, voice returned in %v", downFor, untilAllHear())
		if !v.allArePlaying() || v.server.Counters().Players != len(clients) {
			t.Errorf("after %v down, %d players are left", downFor, v.server.Counters().Players)
		}
	}
}

func TestVoiceThatIsStalledOrUnwantedLeavesTheGameAlone(t *testing.T) {
	v := newVoiceMatch(t, setup{level: field(t, 10)})
	relay := v.startRelay(voice.RelayConfig{Exchange: v.exchange, Public: wire.VoiceRelay{Port: v.relaySocket.Addr().Port()}})
	p := v.join(delayed)
	v.run(time.Second)
	if !p.Voice().Offered || p.conn.VoiceGrant().Relay != v.relaySocket.Addr() || relay.Stats().Relay.DatagramsReceived > 0 {
		t.Errorf("the player has %+v, and the relay %+v", p.Voice(), relay.Stats())
	}
	v.settle(p) // this does not step the relay
}
