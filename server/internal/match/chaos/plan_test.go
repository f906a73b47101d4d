//go:build cgo

package chaos

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/game/examples"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport/netsim"
	"github.com/salient-net/salient/server/internal/match/budget"
	"github.com/salient-net/salient/server/mode"
)

type dice struct{ *rand.Rand }

func newDice(seed uint64) dice { return dice{rand.New(rand.NewPCG(seed, 0))} }

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

func (d dice) between(least, most time.Duration) time.Duration {
	return least + time.Duration(d.Int64N(int64((most-least)/ms)+1))*ms
}

func (d dice) signed(most float32) float32 { return (2*d.Float32() - 1) * most }

func pick[T any](d dice, of ...T) T { return of[d.IntN(len(of))] }

// A plan is all that a seed decides. Each part has a random generator of its own, so a change to the product, such as
// the fix of what a seed has found, leaves the rest of that seed's plan as it was.
type plan struct {
	// game is nil for the built-in one.
	game     *game.Game
	rules    rules.Rules
	kind     mode.Kind
	settings mode.Settings

	maxPlayers, fillBots, downKbps int
	// audited has the server check its clients' files.
	audited bool
	// firstTick, uptime and veterans make counters start just before they wrap.
	firstTick sim.Tick
	uptime    time.Duration
	veterans  bool

	serverSeed uint64
	profiles   []profile
	schedule   []entry
}

// A profile is one player's machine and link.
type profile struct {
	name   string
	seed   uint64
	link   netsim.Conditions
	others client.Mode
	// frame is the time between two rendered frames.
	frame time.Duration
	// The clock starts at epoch, and runs faster by skew.
	epoch time.Duration
	skew  float64
}

// An entry is an incident, when it comes, and the seed of its details.
type entry struct {
	at   time.Duration
	what *incident
	seed uint64
}

func newPlan(seed uint64) plan {
	d := newDice(seed)
	p := plan{
		rules: newRules(d), kind: pick(d, mode.Builtin()[:2]...), settings: newSettings(d), serverSeed: d.Uint64(),
		fillBots: pick(d, 0, 0, 6), downKbps: pick(d, budget.MinKbps, 90, budget.MaxKbps, budget.MaxKbps),
		audited: d.oneIn(4), veterans: d.oneIn(2),
	}
	if p.kind.Settings == nil {
		p.settings.Own = nil
	}
	if d.oneIn(2) {
		p.firstTick = p.firstTick.Add(-d.IntN(int(faultPeriod/time.Second) * sim.TickRate / 2))
	}
	if d.oneIn(3) {
		p.uptime = enetWrap - d.between(0, faultPeriod)
	}
	for i := range 3 + d.IntN(4) {
		p.profiles = append(p.profiles, newProfile(d, string(rune('A'+i))))
	}
	p.maxPlayers = pick(d, len(p.profiles), 16, sim.DefaultPlayers)
	// Each seed leaves out some kinds, so that the others run undisturbed and often.
	var urn []*incident
	for i := range incidents {
		if h := &incidents[i]; !d.oneIn(4) {
			for range h.weight {
				urn = append(urn, h)
			}
		}
	}
	gap := pick(d, 200*ms, 400*ms, 800*ms)
	for at := d.between(0, gap); at < faultPeriod; at += d.between(0, gap) {
		p.schedule = append(p.schedule, entry{at, pick(d, urn...), d.Uint64()})
	}
	for i := range upsets {
		if h := &upsets[i]; d.oneIn(2) {
			for range 1 + d.IntN(h.weight) {
				p.schedule = append(p.schedule, entry{d.between(0, faultPeriod-ms), h, d.Uint64()})
			}
		}
	}
	if !slices.Contains(onceFailed, seed) {
		p.vary(seed)
	}
	slices.SortStableFunc(p.schedule, func(a, b entry) int { return cmp.Compare(a.at, b.at) })
	return p
}

// vary gives half of the seeds a free-for-all or more than two teams, and a third the example game. Their players also
// ask for teams and spawns.
func (p *plan) vary(seed uint64) {
	d := newDice(^seed)
	if seed%3 == 0 {
		p.game = examples.Game
	}
	switch seed % 4 {
	case 2:
		p.kind = mode.Builtin()[2]
	case 3:
		p.kind = mode.Builtin()[0]
		p.settings.Teams = pick(d, 3, 4, sim.MaxTeams)
	default:
		return
	}
	p.settings.Own = nil
	for range 12 {
		p.schedule = append(p.schedule, entry{d.between(0, faultPeriod-ms), &requests[d.IntN(len(requests))], d.Uint64()})
	}
}

// Where ENet's milliseconds wrap, and the microseconds of a heartbeat.
const enetWrap, heartbeatWrap = 1 << 32 * ms, 1 << 32 * time.Microsecond

func newProfile(d dice, name string) profile {
	return profile{
		name: name, seed: d.Uint64(), link: newLink(d), others: pick(d, client.Interpolated, client.Interpolated, client.Predicted),
		frame: pick(d, 16*ms, 32*ms, 48*ms), epoch: pick(d, 0, heartbeatWrap-d.between(0, faultPeriod)), skew: pick(d, 0, 0, 0.01, -0.01),
	}
}

func newLink(d dice) netsim.Conditions {
	return netsim.Conditions{
		Latency: pick(d, 0, 20*ms, 80*ms, 80*ms, 150*ms, 300*ms), Jitter: pick(d, 0, 10*ms, 30*ms, 80*ms),
		Loss: pick(d, 0, 0.02, 0.05, 0.15), Duplicate: pick(d, 0, 0.02, 0.2), Reorder: pick(d, 0, 0.02, 0.2),
		DownKbps: pick(d, 0, 0, 0, 0, 2000, 256),
	}
}

// newRules shortens the timers, so that slow things happen within a run.
func newRules(d dice) rules.Rules {
	r := rules.Default()
	r.Match.RespawnS, r.Match.FriendlyFire = pick[float32](d, 0.5, 1, 2), d.oneIn(3)
	if d.oneIn(2) { // a range that is shorter than the map is wide
		r.Interest.RangeM = 20
		r.Interest.AllRoundM = 12
		r.Interest.FootstepsM = 6
		r.Interest.NoiseM = 15
	}
	r.Interest.LineOfSight = !d.oneIn(4)
	for i := range r.Buildables {
		r.Buildables[i].LifetimeS = pick[float32](d, 6, 120)
	}
	for i := range r.Vehicles {
		r.Vehicles[i].WreckS = 3
	}
	return r
}

func newSettings(d dice) mode.Settings {
	s := mode.DefaultSettings()
	s.WarmupS = pick(d, 0, 2, 5)
	s.LengthS = pick(d, 8, 20, 0)
	s.ResultsS = pick(d, 1, 3)
	s.ScoreLimit = pick(d, 0, 0, 6)
	warfare := mode.DefaultWarfareSettings()
	warfare.CaptureS = pick(d, 2, 4)
	warfare.WaveS = pick(d, 1, 3)
	warfare.SquadSize = 2
	s.Own = warfare
	s.TeamBalance = !d.oneIn(4)
	return s
}

func (p *plan) String() string {
	text := fmt.Sprintf("%s, %s %+v\n\t%d slots, %d filled, %d kbps, tick %d, up for %v, %+v, %+v",
		p.game.Name(), p.kind.Name, p.settings, p.maxPlayers, p.fillBots, p.downKbps, p.firstTick, p.uptime, p.rules.Match, p.rules.Interest)
	for _, who := range p.profiles {
		text += fmt.Sprintf("\n\t%s: others %d, a frame in %v, skew %v, %+v", who.name, who.others, who.frame, who.skew, who.link)
	}
	return text
}
