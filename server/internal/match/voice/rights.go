package voice

import (
	"github.com/salient-net/salient/core/netcode/voicewire"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/roster"
	"github.com/salient-net/salient/server/mode"
)

// groupBits is how many bits a mode's group takes. The team goes above them, so that no two teams share a group.
const groupBits = 10

// This does not compile unless every group and team fits.
const _ = uint(1<<groupBits-1-mode.MaxVoiceGroup) + uint(1<<(16-groupBits)-1-sim.Solo)

// A seat is one client's place at the relay.
type seat struct {
	// client is nil while the seat is free.
	client *roster.Client
	facts
	// These count the ticks until the player is settled, and until they are no newcomer.
	untilSettled, untilKnown int
	life                     uint8
	// untold is set while the client has not been sent the latest of shown.
	untold bool
	token  wire.VoiceToken
	// shown is what the client is told, and routed what the relay is. They differ until the player is settled.
	shown, routed voicewire.Rights
}

// facts are all that a player's own rights depend on. They are quick to gather, so that is done on every tick.
type facts struct {
	id   sim.ID
	team sim.Team
	// playing is false between two matches. A player then keeps their team, and is neither alive nor dead.
	playing, alive, muted bool
	settled, newcomer     bool
}

// observe gathers the facts, and reports whether they have changed.
func (s *seat) observe(frame *sim.Frame) (changed bool) {
	c := s.client
	now := facts{id: c.ID, team: c.Team, playing: c.Stage == roster.Playing, muted: c.Muted}
	if c.ID != s.id {
		s.untilKnown = newcomerTicks
	}
	if p := frame.Player(c.ID); p != nil && now.playing {
		now.alive = p.Alive()
		if p.Life != s.life || !s.alive {
			s.life = p.Life
			s.untilSettled = settleTicks
		}
	}
	now.settled = s.untilSettled == 0
	now.newcomer = s.untilKnown > 0
	s.untilSettled = max(s.untilSettled-1, 0)
	s.untilKnown = max(s.untilKnown-1, 0)
	s.untold = s.untold || now.muted != s.muted
	changed = now != s.facts
	s.facts = now
	return changed
}

// updateRights works out a seat's rights, and reports whether those for the relay have changed.
func (r *Router) updateRights(s *seat, voice *mode.Voice, squads *roster.Squads) (changed bool) {
	// Once the match is decided the dead have nothing to give away.
	shown := voicewire.Rights{Player: s.id, Token: s.token, Dead: s.playing && !s.alive && !r.shared.inResults}
	var squad roster.SquadPlace
	if listed := squads.Of(s.id); s.playing && !s.newcomer && listed.Team == s.team {
		squad = listed
	}
	for id := range r.channels {
		channel, role := &r.channels[id], voice.Role(s.id, id)
		shown.Groups[id] = s.group(channel, role, squad)
		if shown.Groups[id] == 0 || s.muted || role.ListenOnly {
			continue
		}
		shown.Talk |= 1 << id
		if shown.Dead && !channel.DeadTalk {
			shown.DeadOnly |= 1 << id
		}
	}
	routed := shown
	for id := range r.channels {
		if r.channels[id].RangeM > 0 && !s.settled {
			routed.Groups[id] = 0
		}
	}
	s.untold = s.untold || shown != s.shown
	changed = routed != s.routed
	s.shown = shown
	s.routed = routed
	return changed
}

// group returns what a player has in common with those who hear them on a channel, or zero if they are not in it.
func (f *facts) group(channel *mode.VoiceChannel, role mode.VoiceRole, squad roster.SquadPlace) uint16 {
	var group uint16
	switch {
	case channel.Off || channel.RangeM > 0 && !f.alive:
	case role.Assigned:
		group = role.Group
	case channel.Members == mode.VoiceEveryone, channel.Members == mode.VoiceLeaders && squad.Leader:
		group = 1
	case channel.Members == mode.VoiceSquads && squad.Number <= mode.MaxVoiceGroup:
		group = uint16(squad.Number)
	}
	switch {
	case group == 0 || channel.AcrossTeams:
		return group
	case f.team.Allied(f.team):
		return uint16(f.team)<<groupBits | group
	}
	return 0 // a free-for-all has no teammates
}
