package scriptmode

import (
	"github.com/salient-net/salient/core/game/scripted"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/mode"
)

// members are those whom the script has been told of, from _on_joined to _on_left.
type members struct {
	// slots is indexed like a frame's players.
	slots []*member
}

type member struct {
	scripted.Member
	goals goalList
	// gone is set while the script is told that they have left.
	gone bool
	// body is what they will be in the next frame, if foreseen is set and the frame's age is still foreseenAt. The
	// server asks about a newcomer and about a new life before the frame has them.
	body       sim.Player
	foreseen   bool
	foreseenAt uint32
}

func (m *member) foresee(body sim.Player, frame *sim.Frame) {
	m.body = body
	m.foreseen = true
	m.foreseenAt = frame.Age
}

func (m *member) isForeseen(frame *sim.Frame) bool { return m.foreseen && m.foreseenAt == frame.Age }

func (m *members) find(id sim.ID) *member {
	if slot := id.Slot(); slot < len(m.slots) && m.slots[slot] != nil && m.slots[slot].ID == id {
		return m.slots[slot]
	}
	return nil
}

// trustFrame drops what was foreseen during a tick, as the frame has gone on since.
func (m *members) trustFrame() {
	for _, who := range m.slots {
		if who != nil {
			who.foreseen = false
		}
	}
}

// admit brings a player's member up to date, and tells the script of them if they are new.
func (r *runner) admit(p *mode.Player) *member {
	who := r.members.find(p.ID)
	isNew := who == nil
	if isNew {
		who = r.addMember(p)
	}
	who.Member = scripted.Member{
		ID: p.ID, Name: p.Name, Identity: p.Identity, Account: p.Account, Party: p.Party, Bot: p.Bot, Rejoined: p.Rejoined,
		WantedLoadout: p.Loadout, WantedSpawn: p.Spawn.Name, Kills: p.Kills, Deaths: p.Deaths, Score: p.Score,
	}
	switch body := r.FindPlayer(p.ID); {
	case body == nil: // a newcomer
		who.foresee(sim.Player{Generation: p.ID.Generation(), Team: p.Team}, r.match.Frame)
		copy(who.body.Words[:], r.match.World.Declaration().Player.Initial)
	case body.Team != p.Team: // the server has moved them, and the frame has yet to follow
		who.foresee(*body, r.match.Frame)
		who.body.Team = p.Team
	}
	if isNew {
		r.call(r.caller.joined, player(p.ID))
	}
	return who
}

func (r *runner) addMember(p *mode.Player) *member {
	slot := p.ID.Slot()
	for len(r.members.slots) <= slot {
		r.members.slots = append(r.members.slots, nil)
	}
	if r.members.slots[slot] != nil {
		r.dismiss(slot)
	}
	who := &member{Member: scripted.Member{ID: p.ID}}
	r.members.slots[slot] = who
	return who
}

// dismissLeavers tells the script of those whom a Tick's Players no longer have.
func (r *runner) dismissLeavers() {
	players := r.match.Players // in the order of their slots
	for slot, who := range r.members.slots {
		if len(players) > 0 && players[0].ID.Slot() == slot {
			players = players[1:]
		} else if who != nil {
			r.dismiss(slot)
		}
	}
}

func (r *runner) dismiss(slot int) {
	who := r.members.slots[slot]
	who.gone = true
	r.call(r.caller.left, player(who.ID))
	r.members.slots[slot] = nil
}

// FindPlayer implements scripted.Host.
func (r *runner) FindPlayer(id sim.ID) *sim.Player {
	switch who := r.members.find(id); {
	case who == nil || who.gone:
		return nil
	case who.isForeseen(r.match.Frame):
		return &who.body
	}
	return r.match.Frame.Player(id)
}

// Slots implements scripted.ModeHost.
func (r *runner) Slots() int { return len(r.members.slots) }

// MemberAt implements scripted.ModeHost.
func (r *runner) MemberAt(slot int) *scripted.Member {
	if who := r.members.slots[slot]; who != nil {
		return &who.Member
	}
	return nil
}

// Member implements scripted.ModeHost.
func (r *runner) Member(id sim.ID) *scripted.Member {
	if who := r.members.find(id); who != nil {
		return &who.Member
	}
	return nil
}

// AddScore implements scripted.ModeHost. The script reads the new score at once.
func (r *runner) AddScore(id sim.ID, points int) {
	if who := r.members.find(id); who != nil {
		who.Score += points
		r.match.Score(id, points)
	}
}

// SetTeam implements scripted.ModeHost. The script reads the new team at once.
func (r *runner) SetTeam(id sim.ID, team sim.Team) {
	if body := r.FindPlayer(id); body != nil {
		who := r.members.find(id)
		who.foresee(*body, r.match.Frame)
		who.body.Team = team
		r.match.SetTeam(id, team)
	}
}

// Respawn implements scripted.ModeHost.
func (r *runner) Respawn(id sim.ID) { r.match.Respawn(id) }

// SetWeapons implements scripted.ModeHost.
func (r *runner) SetWeapons(id sim.ID, weapons []string) error {
	return r.match.SetWeapons(id, weapons...)
}
