package client

import (
	"fmt"
	"time"

	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/schema"
)

// This file has the methods that a game calls on a session. Each only forwards to one of the session's parts.

// State returns the stage that the session has reached.
func (s *Session) State() State { return s.state }

// Ending returns why the session is Closed, or nil while it is not.
func (s *Session) Ending() *Ending { return s.ending }

// Events returns what happened since the last call, valid until the next.
func (s *Session) Events() []Event { return s.events.take() }

// Stats returns the totals so far.
func (s *Session) Stats() Stats {
	stats := s.stats
	stats.RoundTrip = s.rtt.smoothed
	_, inThisMatch := s.scriptOutput.Spent()
	stats.ScriptTime += inThisMatch
	return stats
}

// RejoinKey returns what a later session on this server needs to keep the player's team and score,
// for 60 s after this one ends. Whoever holds it can take the player's place.
func (s *Session) RejoinKey() RejoinKey { return s.config.RejoinKey }

// World returns the map and the rules as the simulation has them, or nil before Joining. It is for queries, such as
// World.Weapon and World.Bounds, on the session's goroutine.
func (s *Session) World() *sim.World { return s.world }

// Scripts returns the source of the mechanics that the server has sent for the match. It must not be changed.
func (s *Session) Scripts() []script.File {
	if s.world == nil || s.loader.scripts.game == nil {
		return nil
	}
	return s.loader.scripts.game.ClientFiles
}

// Level returns the map, or nil before Joining.
func (s *Session) Level() *level.Level {
	if s.world == nil {
		return nil
	}
	return s.world.Level()
}

// Rules returns the rules of the match, or nil before Joining. The caller must not change them.
func (s *Session) Rules() *rules.Rules {
	if s.world == nil {
		return nil
	}
	return s.world.Rules()
}

// Match returns the latest state of the match, which also comes as a GameMessage. It is zero until the first.
func (s *Session) Match() *match.State { return &s.matchState.State }

// Goals returns where the mode wants the player to be, which also comes as a GameMessage. The caller must not change
// it.
func (s *Session) Goals() []match.Goal { return s.matchState.goals }

// SpawnOffers returns the spawns that the player may ask for, as of their entry or their last death. It also comes as a
// GameMessage. The caller must not change it.
func (s *Session) SpawnOffers() []match.SpawnOffer { return s.matchState.offers }

// Teams returns those of the match. Unlike Match, it is known from Downloading on.
func (s *Session) Teams() match.Teams {
	if s.welcome == nil {
		return 0
	}
	return s.welcome.Teams
}

// Roster returns everyone in the match, the local player too, in the order of their slots.
func (s *Session) Roster() []Member { return s.roster.members() }

// Member returns the player who has an id, or had it last.
func (s *Session) Member(id sim.ID) (Member, bool) {
	if entry := s.roster.find(id); entry != nil {
		return entry.member(), true
	}
	return Member{}, false
}

// ID returns the local player's id, or zero before Playing.
func (s *Session) ID() sim.ID { return s.predictor.ids.local() }

// SetControls says what the coming ticks do. Call it for each rendered frame. A button that is
// pressed and released between two ticks still counts for one.
func (s *Session) SetControls(now time.Duration, c Controls) { s.controls.set(now, c) }

// SetLoadout chooses, by its name in the rules, what the player spawns with from now on. A name that the server's rules
// lack selects their first loadout.
func (s *Session) SetLoadout(name string) {
	if name != s.config.Loadout {
		s.config.Loadout = name
		s.sendLoadout()
	}
}

// Loadout returns the name last given to SetLoadout, or else by the ticket, or else in the Config.
func (s *Session) Loadout() string { return s.config.Loadout }

// RequestTeam asks to play in a team, from 1 to sim.MaxTeams. If the match's mode agrees, TeamChanged follows. Before
// Joining, the request is for the team to enter in.
func (s *Session) RequestTeam(team sim.Team) error { return s.requests.setTeam(team) }

// RequestSpawn says where the player would like to spawn from now on. The match's mode has the last word.
func (s *Session) RequestSpawn(where SpawnRequest) error { return s.requests.setSpawn(where) }

// RequestedSpawn returns the request that holds now.
func (s *Session) RequestedSpawn() SpawnRequest { return s.requests.spawn }

// TickDue reports whether Update would run a tick now. A bot uses it to think once for each.
func (s *Session) TickDue(now time.Duration) bool {
	return s.state == Playing && s.clock.ticks.at(s.predictor.nextTick()) <= now && s.predictor.canAdvance()
}

// Predicted returns the local player at the newest predicted tick, with no smoothing.
func (s *Session) Predicted() (sim.Player, sim.Tick) {
	if s.ID() == 0 {
		return sim.Player{}, 0
	}
	newest := s.predictor.newest()
	return *localPlayer(newest), newest.Tick
}

// Confirmed returns the local player exactly as the server last reported them, and for which tick.
func (s *Session) Confirmed() (sim.Player, sim.Tick) {
	snapshots := s.snapshots.Snapshots()
	if len(snapshots) == 0 {
		return sim.Player{}, 0
	}
	newest := snapshots[len(snapshots)-1]
	return newest.Local, newest.Tick
}

// View returns what to draw, valid until the next call. It is empty until Playing, and stays as
// it was once Closed. Shots hit what the last View showed, so call it once for each rendered frame.
func (s *Session) View(now time.Duration) *View { return s.buildView(now, viewDetail{full: true}) }

// Glance is a cheaper View, for a client that draws nothing. It has no Markers, gives no Shot
// events for others, and may leave out of Others those whom the player cannot hurt. Unless only is zero
// it may leave out everyone else too, and then no shot is seen to hit them: glance at all before firing.
// While a burst or a round of the player's is still on its way, only is ignored.
func (s *Session) Glance(now time.Duration, only sim.ID) *View {
	if s.state == Playing && (len(s.hits.rounds) > 0 || localPlayer(s.predictor.newest()).BurstLeft > 0) {
		only = 0
	}
	return s.buildView(now, viewDetail{only: only})
}

// GlanceWithTeammates is Glance at everyone, with those whom the player cannot hurt.
func (s *Session) GlanceWithTeammates(now time.Duration) *View {
	return s.buildView(now, viewDetail{teammates: true})
}

// Others returns how the other players are shown.
func (s *Session) Others() Mode { return s.config.Others }

// SetOthers changes how the other players are shown, at any time.
func (s *Session) SetOthers(mode Mode) error {
	if err := mode.check(); err != nil || mode == s.config.Others {
		return err
	}
	s.config.Others = mode
	if s.state == Playing {
		s.predictor.remote = s.remote()
		s.reconcile(s.views.drawn.at) // the latest known time, as the caller passes none
	}
	return nil
}

// Chat sends everyone a line: printable UTF-8 of up to MaxChatBytes. A player may send one a second,
// in bursts of four. If it returns nil, the line arrives unless the connection ends first.
func (s *Session) Chat(text string) error {
	return s.messenger.send(&wire.Note{Kind: schema.NoteKindChat, Data: []byte(text)}, s.state)
}

// ChatToTeam is Chat for the player's team alone, and shares its rate.
func (s *Session) ChatToTeam(text string) error {
	return s.messenger.send(&wire.Note{Kind: schema.NoteKindTeamChat, Data: []byte(text)}, s.state)
}

// ChatToSquad is Chat for the player's squad alone, and shares its rate. A player who is in no squad gets it alone.
func (s *Session) ChatToSquad(text string) error {
	return s.messenger.send(&wire.Note{Kind: schema.NoteKindSquadChat, Data: []byte(text)}, s.state)
}

// SendToPlayers sends a message to match.ToTeam, match.ToSquad or match.ToAll: a printable name of 1 to 32 bytes, and
// up to MaxPlayerMessageBytes of data. A player may send four a second, in bursts of eight. The mode may withhold it,
// and one to all is withheld unless the mode passes it.
func (s *Session) SendToPlayers(to match.Audience, name string, data []byte) error {
	if to != match.ToTeam && to != match.ToSquad && to != match.ToAll {
		return fmt.Errorf("the audience is %d, and must be ToTeam, ToSquad or ToAll; for one player, use SendToPlayer", to)
	}
	return s.messenger.send(&wire.Note{Kind: wire.NoteKindOf(to), Name: name, Data: data}, s.state)
}

// SendToPlayer is SendToPlayers for one player, and shares its rate. One to an enemy is withheld unless the mode passes
// it.
func (s *Session) SendToPlayer(id sim.ID, name string, data []byte) error {
	if s.state == Playing && (s.roster.find(id) == nil || s.roster.hasLeft(id)) {
		return fmt.Errorf("no player in the match has the id %d", id)
	}
	return s.messenger.send(&wire.Note{Kind: schema.NoteKindToPlayer, Name: name, Data: data, To: id}, s.state)
}

// Send gives the game's code on the server a message: a printable name of 1 to 32 bytes, and up to
// MaxMessageBytes of data. A player may send 20 a second, in bursts of 20. If it returns nil, the
// message arrives, once and in order, unless the connection ends first.
func (s *Session) Send(name string, data []byte) error {
	return s.messenger.send(&wire.Note{Kind: schema.NoteKindGame, Name: name, Data: data}, s.state)
}

// Messages returns what has come since the last call, in order. The caller may keep it.
func (s *Session) Messages() []Message { return s.messenger.take() }

// Download returns the progress of the map's download. Both are zero outside Downloading.
func (s *Session) Download() (receivedBytes, totalBytes int) {
	if s.state != Downloading {
		return 0, 0
	}
	totalBytes = s.welcome.MapStreamBytes
	if d := s.downloads.active(wire.MapStream); d != nil {
		return len(d.data), totalBytes
	}
	return totalBytes, totalBytes // it is being unpacked
}

// DownloadPlace returns the position of the map's download in the server's queue, where 1 is next. It is zero unless
// the download is queued.
func (s *Session) DownloadPlace() int {
	if d := s.downloads.active(wire.MapStream); d != nil {
		return d.place
	}
	return 0
}

// Blobs returns the files that the server offers, and the progress of each. The list is complete from Playing on.
func (s *Session) Blobs() []Blob { return s.blobs.list() }

// Fetch gets a blob in the background: from the store, or else with the bandwidth that play leaves
// over, going on from any part that the store has. Blobs come one at a time, in the order asked
// for. Asking for one that is fetched or on its way does nothing.
func (s *Session) Fetch(name string) error {
	if s.state != Playing {
		return ErrNotPlaying
	}
	return s.blobs.fetch(name)
}
