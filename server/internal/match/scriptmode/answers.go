package scriptmode

import (
	"errors"
	"math"
	"strings"

	"github.com/salient-net/salient/core/game/scripted"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/mode"
)

// This file has the questions that the server asks a mode. Where the script has no hook, or its hook fails, the answer
// is the one that changes nothing.

// Spawn implements mode.Spawner.
func (r *runner) Spawn(m *mode.Match, p *mode.Player) mode.Spawn {
	r.enter(m)
	defer r.leave()
	r.admit(p)
	answer := mode.Spawn{Loadout: p.Loadout}
	if can, ok := r.call(r.caller.canSpawn, player(p.ID)); ok && !can.Bool() {
		answer.Wait = true
		return answer
	}
	if at, ok := r.call(r.caller.chooseSpawn, player(p.ID)); ok && at.Kind() != script.KindNull {
		answer.At = &level.Spawn{Feet: scripted.InMap(m.World.Level(), at.Items()[0].Vec3()), Yaw: geom.Radians(at.Items()[1].Float())}
	}
	if name, ok := r.call(r.caller.chooseLoadout, player(p.ID)); ok && name.Text() != "" {
		if index := rules.Index(m.World.Rules().Loadouts, name.Text()); index >= 0 {
			answer.Loadout = index
		} else {
			r.caller.complain(r.caller.running, "returned %.64q, and the rules have no such loadout", name.Text())
		}
	}
	return answer
}

// Equip implements mode.Equipper. The script sees the player as they are about to be.
func (r *runner) Equip(m *mode.Match, p *mode.Player, at level.Spawn) {
	r.enter(m)
	defer r.leave()
	wanted := p.Loadout // here that is the one which they get
	if known := r.Member(p.ID); known != nil {
		wanted = known.WantedLoadout
	}
	who := r.admit(p)
	who.WantedLoadout = wanted
	body := sim.Internal.NewLife(m.World, r.FindPlayer(p.ID), uint8(p.Loadout))
	body.Team = p.Team
	body.Feet = at.Feet
	body.Yaw = at.Yaw
	who.foresee(body, m.Frame)
	r.call(r.caller.spawned, player(p.ID))
}

// OfferSpawns implements mode.SpawnOfferer.
func (r *runner) OfferSpawns(m *mode.Match, p *mode.Player, offers []match.SpawnOffer) []match.SpawnOffer {
	if r.caller.offerSpawns.function == nil {
		return offers
	}
	r.enter(m)
	defer r.leave()
	r.admit(p)
	r.offers = append(r.offers[:0], offers...)
	r.offering = true
	_, ok := r.call(r.caller.offerSpawns, player(p.ID))
	r.offering = false
	if !ok {
		return offers
	}
	return r.offers
}

// ApproveTeam implements mode.TeamApprover.
func (r *runner) ApproveTeam(m *mode.Match, p *mode.Player, team sim.Team, usual error) error {
	r.enter(m)
	defer r.leave()
	r.admit(p)
	refusal := ""
	if usual != nil {
		refusal = usual.Error()
	}
	switch answer, ok := r.call(r.caller.teamRequest, player(p.ID), integer(team), script.String(refusal)); {
	case !ok:
		return usual
	case answer.Text() == "":
		return nil
	default:
		return errors.New(cut(answer.Text(), wire.MaxChatBytes))
	}
}

// JudgeDamage implements mode.DamageJudge.
func (r *runner) JudgeDamage(m *mode.Match, d *sim.PendingDamage) {
	r.enter(m)
	defer r.leave()
	attacker, weapon := r.attacker(d.Actor), r.names.weapons[d.Weapon]
	var amount script.Value
	var ok bool
	if d.Target.IsPlayer() {
		amount, ok = r.call(r.caller.damage, player(d.Target), attacker, integer(d.Amount), weapon, integer(d.Zone), cause(d.Cause))
	} else {
		r.entities.remember(m.Frame.Entity(d.Target))
		amount, ok = r.call(r.caller.entityDamage, r.entity(d.Target), attacker, integer(d.Amount), weapon, cause(d.Cause))
	}
	if ok {
		d.Amount = int(min(max(amount.Int(), 0), math.MaxUint16))
	}
}

// FilterChat implements mode.ChatFilter.
func (r *runner) FilterChat(m *mode.Match, line *mode.Chat) {
	if r.caller.chat.function == nil {
		return
	}
	if m.State.Phase == match.Results && m.Frame.Age != r.orders.age { // there is no Tick to give it new steps
		r.caller.endTick()
	}
	r.enter(m)
	defer r.leave()
	if p := m.Player(line.From); p != nil {
		r.admit(p)
	}
	if answer, ok := r.call(r.caller.chat, player(line.From), script.String(line.Text), script.Bool(line.ToTeam)); ok {
		line.Text = chatLine(answer.Text())
		line.Withhold = line.Text == ""
	}
}

// chatLine returns a text as players can be shown it. It is empty if there is nothing to show.
func chatLine(text string) string {
	return strings.TrimSpace(cut(wire.Printable(cut(text, wire.MaxChatBytes)), wire.MaxChatBytes))
}
