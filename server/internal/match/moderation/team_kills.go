package moderation

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/salient-net/salient/core/game/library"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/evidence"
	"github.com/salient-net/salient/server/internal/match/roster"
)

const (
	// incidentTime is how long after a team kill further ones belong to the same incident, as of one grenade or one burst.
	incidentTime = 2 * time.Second
	// Team kills are counted in halves. An incident counts as its worst kill plus a half for each other, up to
	// maxIncident.
	half, whole, maxIncident = 1, 2, 4

	teamKilling = "team killing"
)

type teamKills struct {
	world *sim.World
	aid   library.Aid
	// lastInSlot has the last client to have had each slot, so that leaving before a grenade goes off is no escape.
	lastInSlot [sim.MaxPlayers]*roster.Client
	// downedBy has the teammate who last downed the player in each slot, or zero.
	downedBy [sim.MaxPlayers]sim.ID

	records map[string]*record
	// pending has the records that wait for their victims to forgive.
	pending []*record
}

// A record is what counts against one identity.
type record struct {
	who       evidence.Person
	incidents []incident
	kicked    bool
	judgeAt   time.Duration
}

type incident struct {
	at      time.Duration
	victims []victim
}

type victim struct {
	identity string
	halves   int
}

func (t *teamKills) begin(world *sim.World) {
	t.world = world
	t.aid = library.AidOf(world.Declaration())
	clear(t.lastInSlot[:])
	clear(t.downedBy[:])
}

// halves returns the sum of the incidents.
func (r *record) halves() (sum int) {
	for _, in := range r.incidents {
		worst := 0
		for _, v := range in.victims {
			worst = max(worst, v.halves)
		}
		sum += min(worst+(len(in.victims)-1)*half, maxIncident)
	}
	return sum
}

func (r *record) forgetBefore(oldest time.Duration) {
	r.incidents = slices.DeleteFunc(r.incidents, func(in incident) bool { return in.at <= oldest })
}

// countTeamKills finds those among a tick's events. They count only while a match is being played with friendly fire.
func (m *Moderator) countTeamKills(events []sim.Event) {
	t := &m.teamKills
	phase := m.State().Phase
	if m.settings.TeamKillMemory == 0 || !t.world.Rules().Match.FriendlyFire || phase == match.Warmup || phase == match.Results {
		return
	}
	for i := range events {
		e := &events[i]
		if e.Kind != sim.Hit && e.Kind != sim.Killed || !e.Target.IsPlayer() {
			continue
		}
		if halves := t.weigh(m.History, events, i); halves > 0 {
			m.countTeamKill(e, halves)
		}
	}
}

// weigh returns how much the Hit or the Killed at an index would count if it were a teammate's. Downing a player counts
// at once, as a kill, and their death later does not. Finishing one whom another has downed counts as a half, and so
// does anything by a vehicle, as those are most often accidents.
func (t *teamKills) weigh(history *sim.History, events []sim.Event, i int) (halves int) {
	e, frame := &events[i], history.Newest()
	body := frame.Player(e.Target)
	if body == nil || e.Cause == sim.ByCommand {
		return 0
	}
	wasDowned := false
	if before := history.At(frame.Tick - 1); before != nil && before.Player(e.Target) != nil {
		wasDowned = t.aid.IsDowned(before.Player(e.Target))
	}
	downedBy := &t.downedBy[e.Target.Slot()]
	switch {
	case e.Kind == sim.Killed && !wasDowned:
		halves = whole
	case e.Kind == sim.Hit && !wasDowned && body.Alive() && t.aid.IsDowned(body):
		if credited, _ := t.world.KillCredit(frame, body); credited == e.Actor && isLastHitBy(events, i) {
			*downedBy = e.Actor
			halves = whole
		}
	case e.Kind == sim.Hit && wasDowned && !body.Alive() && e.Actor != *downedBy && isLastHitBy(events, i):
		halves = half
	}
	if e.Cause == sim.ByVehicle {
		return min(halves, half)
	}
	return halves
}

// isLastHitBy reports whether the Hit at an index is its actor's last on its target, as of a shotgun's pellets.
func isLastHitBy(events []sim.Event, i int) bool {
	for _, later := range events[i+1:] {
		if later.Kind == sim.Hit && later.Target == events[i].Target && later.Actor == events[i].Actor {
			return false
		}
	}
	return true
}

// lostOldTeamsEntity reports whether the newest tick has removed something that a player threw or placed while they
// were in another team. Its blast is then of that team, and was meant for those who are now their teammates.
func lostOldTeamsEntity(history *sim.History, c *roster.Client) bool {
	frame := history.Newest()
	before := history.At(frame.Tick - 1)
	if before == nil {
		return false
	}
	for i := range before.Entities {
		if e := &before.Entities[i]; e.Owner == c.ID && e.Team != c.Team && frame.Entity(e.ID) == nil {
			return true
		}
	}
	return false
}

func (m *Moderator) countTeamKill(e *sim.Event, halves int) {
	t := &m.teamKills
	if !e.Actor.IsPlayer() || e.Actor == e.Target {
		return
	}
	killer, killed := t.lastInSlot[e.Actor.Slot()], m.Roster.Player(e.Target)
	if killer == nil || killer.ID != e.Actor || killed == nil || !killer.Team.Allied(killed.Team) || killed.Bot && !m.settings.TeamKillBots {
		return
	}
	if e.Cause == sim.ByBlast && lostOldTeamsEntity(m.History, killer) {
		return
	}
	r := t.records[killer.LastingID]
	if r == nil {
		r = &record{}
		t.records[killer.LastingID] = r
	}
	r.who = killer.Person()
	isNew := len(r.incidents) == 0 || m.now-r.incidents[len(r.incidents)-1].at > incidentTime
	if isNew {
		m.awaitForgiveness(r)
		r.incidents = append(r.incidents, incident{at: m.now})
	}
	latest := &r.incidents[len(r.incidents)-1]
	latest.victims = append(latest.victims, victim{killed.LastingID, halves})

	if !killed.Bot {
		text := killer.Name + ", of your own team, has killed you."
		if e.Kind == sim.Hit && m.History.Newest().Player(e.Target).Alive() {
			text = killer.Name + ", of your own team, has downed you."
		}
		m.send(killed, match.NoticeMessage, match.Notice{Kind: match.TeamKilled, Text: text, Player: killer.ID}.JSON())
		if m.settings.ChatCommands {
			m.tell(killed, text+" Type !forgive if it was an accident.")
		}
	}
	if isNew {
		m.Warn(killer, fmt.Sprintf("%s is on your team.%s", killed.Name, m.threat(r)), "")
	}
}

// awaitForgiveness sets when a record is judged, before it gains an incident. One that was waiting for a kick or a ban
// already waits no longer, or a player could go on killing for as long as they kept putting it off.
func (m *Moderator) awaitForgiveness(r *record) {
	t := &m.teamKills
	waiting := slices.Contains(t.pending, r)
	if kick, ban := m.stepFor(r); waiting && (kick || ban) {
		r.judgeAt = m.now
		return
	}
	r.judgeAt = m.now + m.settings.ForgiveTime
	if !waiting {
		t.pending = append(t.pending, r)
	}
}

// threat says what the next step is.
func (m *Moderator) threat(r *record) string {
	s := &m.settings
	switch {
	case s.TeamKillBan > 0 && (r.kicked || s.TeamKillKick == 0):
		return fmt.Sprintf(" You are banned at %d team kills in %s.", s.TeamKillBan, spell(s.TeamKillMemory))
	case s.TeamKillKick > 0:
		return fmt.Sprintf(" You are kicked at %d team kills in %s.", s.TeamKillKick, spell(s.TeamKillMemory))
	}
	return ""
}

// stepFor returns what a record calls for. No step is skipped: a first incident, however bad, brings only its warning,
// and a ban needs an earlier kick.
func (m *Moderator) stepFor(r *record) (kick, ban bool) {
	reaches := func(kills int) bool { return kills > 0 && len(r.incidents) > 1 && r.halves() >= kills*whole }
	ban = reaches(m.settings.TeamKillBan) && (r.kicked || m.settings.TeamKillKick == 0)
	return !ban && reaches(m.settings.TeamKillKick), ban
}

// judgeTeamKills takes the steps that have waited long enough.
func (m *Moderator) judgeTeamKills() {
	m.teamKills.pending = slices.DeleteFunc(m.teamKills.pending, func(r *record) bool {
		if m.now < r.judgeAt {
			return false
		}
		switch kick, ban := m.stepFor(r); {
		case ban:
			m.ban(Ban{Who: r.who, Reason: teamKilling, For: m.settings.TeamKillBanTime})
			r.incidents = nil // so that one whose ban is lifted starts afresh
			r.kicked = false
		case kick:
			m.kick(r.who, teamKilling)
			r.kicked = true
		}
		return true
	})
}

// forgive takes a player out of the latest incident in which they were a victim.
func (m *Moderator) forgive(c *roster.Client) error {
	isMine := func(v victim) bool { return v.identity == c.LastingID }
	var latest *incident
	var of *record
	for _, r := range m.teamKills.records {
		for i := range r.incidents {
			in := &r.incidents[i]
			// The identity breaks a tie, so that the map's order does not.
			isLater := latest == nil || in.at > latest.at || in.at == latest.at && r.who.Identity < of.who.Identity
			if isLater && slices.ContainsFunc(in.victims, isMine) {
				latest, of = in, r
			}
		}
	}
	if latest == nil {
		return errors.New("there is no team kill for you to forgive")
	}
	latest.victims = slices.DeleteFunc(latest.victims, isMine)
	of.incidents = slices.DeleteFunc(of.incidents, func(in incident) bool { return len(in.victims) == 0 })
	m.tell(c, "You have forgiven "+of.who.Name+".")
	if killer := m.Roster.ByLastingID(of.who.Identity); killer != nil {
		m.tell(killer, c.Name+" has forgiven you.")
	}
	m.Evidence.Report(evidence.Event{Kind: evidence.Sanction, Action: "forgive", Player: c.Person(), Target: of.who})
	return nil
}
