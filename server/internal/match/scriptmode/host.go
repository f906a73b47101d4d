package scriptmode

import (
	"slices"

	"github.com/salient-net/salient/core/game/scripted"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
	"github.com/salient-net/salient/server/mode"
)

// maxOrders is how many orders a script may give for one tick. The server ends a match at 4,096, which also counts its
// own joins and spawns.
const maxOrders = 3072

// An orderBudget counts the orders for one tick, over all of the server's calls.
type orderBudget struct {
	// age is that of the frame after which they are given.
	age uint32
	// given counts those of the earlier calls, and first is where the Commands of this call start.
	given, first int
	// needsEnd is set from the script's end_match until its order, which comes last and is never dropped.
	needsEnd bool
}

func (b *orderBudget) enter(m *mode.Match) {
	if b.age != m.Frame.Age {
		b.age = m.Frame.Age
		b.given = 0
	}
	b.first = len(m.Commands)
}

func (b *orderBudget) leave(m *mode.Match) {
	for i := b.first; i < len(m.Commands); i++ {
		if m.Commands[i].Kind != mode.Respawn {
			b.given++
		}
	}
}

// room returns how many more orders may be given.
func (b *orderBudget) room(m *mode.Match) int {
	return max(maxOrders-b.given-(len(m.Commands)-b.first), 0)
}

// isLastPlace reports whether a Place is among the last few orders, with no other after it.
func (*orderBudget) isLastPlace(m *mode.Match, outcome *mode.Placed) bool {
	const reach = 64
	for _, c := range slices.Backward(m.Commands[max(len(m.Commands)-reach, 0):]) {
		if c.Placed != nil {
			return c.Placed == outcome
		}
	}
	return false
}

// Scripts implements scripted.Host.
func (r *runner) Scripts() *scripted.Game { return r.game }

// World implements scripted.Host.
func (r *runner) World() *sim.World { return r.match.World }

// MatchWords implements scripted.Host.
func (r *runner) MatchWords() *[decl.MatchWords]uint32 { return &r.match.Frame.Words }

// Frame implements scripted.ModeHost.
func (r *runner) Frame() *sim.Frame { return r.match.Frame }

// State implements scripted.ModeHost.
func (r *runner) State() *match.State { return &r.match.State }

// TeamBalance implements scripted.ModeHost.
func (r *runner) TeamBalance() *bool { return &r.match.TeamBalance }

// ScoreLimit implements scripted.ModeHost.
func (r *runner) ScoreLimit() int { return r.settings.ScoreLimit }

// Ticks implements scripted.ModeHost.
func (r *runner) Ticks() int { return int(r.match.Frame.Age - r.startedAt) }

// MessageData implements scripted.ModeHost.
func (r *runner) MessageData() []byte { return r.message }

// Offers implements scripted.ModeHost.
func (r *runner) Offers() *[]match.SpawnOffer {
	if !r.offering {
		return nil
	}
	return &r.offers
}

// Switch implements scripted.ModeHost.
func (r *runner) Switch(name string, open bool) bool { return r.match.Switch(name, open) }
