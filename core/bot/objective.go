package bot

import (
	"cmp"
	"slices"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/match"
)

// distractionM is how near an enemy must be to draw a bot off its objective.
const distractionM = 25

// SetMatch tells the bot how the match stands, so that it plays for the sectors. Play does so itself.
func (b *Bot) SetMatch(state *match.State) { b.state = state }

// A mission is a place in the sector that a bot has chosen.
type mission struct {
	chosen bool
	place  geom.Vec3
	until  int
}

// objective returns where the bot should be, if the match has sectors.
func (b *Bot) objective(view *client.View) (_ geom.Vec3, ok bool) {
	m := &b.mission
	if b.state == nil || len(b.state.Holds) == 0 {
		return geom.Vec3{}, false
	}
	if b.tick < m.until {
		return m.place, m.chosen
	}
	sectors := slices.Clone(b.world.Level().Fixtures().Sectors)
	slices.SortStableFunc(sectors, func(a, b level.Sector) int { return cmp.Compare(a.Order, b.Order) })
	i := b.state.Objective(view.Local.Team, b.defends)
	*m = (mission{until: b.after(4, 9)})
	if i >= 0 && i < len(sectors) {
		s := &sectors[i]
		offset := geom.Direction(b.random.Angle(), 0).Scale(b.random.Between(0, min(s.Half.X, s.Half.Z)))
		m.chosen = true
		m.place = s.Center.Add(offset)
	}
	return m.place, m.chosen
}

// advance is how a bot that has an objective fights: it goes on towards that, unless the enemy is close.
func (b *Bot) advance(view *client.View, target *client.Other) (_ client.Controls, ok bool) {
	place, ok := b.objective(view)
	if !ok || target.Feet.Sub(view.Local.Feet).Length() < distractionM || place.Sub(view.Local.Feet).Flat().Length() < closeM {
		return client.Controls{}, false
	}
	b.restrafe()
	return b.along(b.route(view, place) + geom.Degrees(35*b.legs.right)), true
}
