// Package aimreview flags players whose aim an admin should look at: aim that snaps, that follows enemies through
// walls, or that cancels the spread of the shot to come. It only reports, and acts on no one.
//
// It owns what is remembered of each player's aim. It reads the frames, the inputs and who was told of whom, and
// changes none of them.
package aimreview

import (
	"fmt"
	"slices"
	"strings"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/evidence"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// A Check is one kind of aim that is looked for. It is the Action of its flags.
type Check string

// The checks.
const (
	Snap   Check = "snap"
	Walls  Check = "walls"
	Spread Check = "spread"
)

// Checks lists them all.
var Checks = []Check{Snap, Walls, Spread}

const (
	// quietTicks is the least time between two flags of one kind for one player.
	quietTicks = 5 * 60 * sim.TickRate
	// maxMoments is how many of the moments that led to a flag it lists.
	maxMoments = 5
)

// ParseChecks reads the names of checks. "off" alone is none.
func ParseChecks(names []string) ([]Check, error) {
	if len(names) == 1 && strings.EqualFold(names[0], "off") {
		return nil, nil
	}
	var checks []Check
	for _, name := range names {
		check := Check(strings.ToLower(name))
		if !slices.Contains(Checks, check) {
			return nil, fmt.Errorf("has %.32q, and must be any of snap, walls and spread, or off alone", name)
		}
		checks = append(checks, check)
	}
	return checks, nil
}

// A Config is what a Reviewer reads, and where it reports.
type Config struct {
	Roster  *roster.Roster
	History *sim.History
	// Knows reports whether a client's last snapshot had another player.
	Knows    func(c *roster.Client, other sim.ID) bool
	Evidence evidence.Sink
	Checks   []Check
}

// A Reviewer watches the aim of every connected player.
type Reviewer struct {
	config   Config
	subjects roster.PerClient[subject]
	world    *sim.World
	// now counts the ticks of all matches.
	now int64
}

// A subject is what is remembered of one player. The suspicions last from one match to the next.
type subject struct {
	turns turns
	snap  snapCheck
	walls wallCheck
	// turnSpread and aimSpread are the two tests of spread.
	turnSpread, aimSpread suspicion
	// quietUntil has, for each of Checks, when the player may be flagged again.
	quietUntil [3]int64
}

// New returns a Reviewer, which needs a Begin.
func New(config Config) *Reviewer {
	return &Reviewer{config: config, subjects: roster.NewPerClient[subject](config.Roster)}
}

// SetChecks says what to look for from now on.
func (r *Reviewer) SetChecks(checks []Check) { r.config.Checks = checks }

func (r *Reviewer) looksFor(check Check) bool { return slices.Contains(r.config.Checks, check) }

// Begin starts a match.
func (r *Reviewer) Begin(world *sim.World) {
	r.world = world
	for _, c := range r.config.Roster.Connected() {
		s := r.subjects.Of(c)
		s.turns = turns{}
		s.walls.lock = lock{}
		for _, earlier := range [...]*suspicion{&s.snap.suspicion, &s.walls.suspicion, &s.turnSpread, &s.aimSpread} {
			earlier.moments = [maxMoments]uint32{} // they are in another replay
		}
	}
}

// Observe takes the inputs, by slot, and the events of the tick that has just run.
func (r *Reviewer) Observe(inputs []sim.Input, events []sim.Event) {
	if len(r.config.Checks) == 0 {
		return
	}
	r.now++
	frame := r.config.History.Newest()
	// Without line_of_sight a game's camera may see what the player's eyes cannot.
	walls := r.looksFor(Walls) && r.world.Rules().Interest.LineOfSight
	for slot, c := range r.config.Roster.Slots() {
		if c == nil || c.Bot || slot >= len(frame.Players) {
			continue
		}
		s := r.subjects.Of(c)
		s.turns.add(&frame.Players[slot], &inputs[slot])
		if walls && (r.now+int64(slot))%sampleTicks == 0 {
			r.checkWalls(c, s, r.viewOf(c, &inputs[slot]))
		}
	}
	for i := range events {
		if events[i].Kind != sim.Shot {
			continue
		}
		if c := r.config.Roster.Player(events[i].Actor); c != nil && !c.Bot {
			r.checkShot(c, &inputs[c.ID.Slot()])
		}
	}
}

func (r *Reviewer) checkShot(c *roster.Client, in *sim.Input) {
	v, s := r.viewOf(c, in), r.subjects.Of(c)
	if v.own.Vehicle != 0 || r.world.Weapon(v.own).Melee { // a turret turns at its own pace
		return
	}
	target := v.nearestToAim(shotConeDeg, 0)
	if r.looksFor(Snap) {
		r.checkSnap(c, s, target)
	}
	if r.looksFor(Spread) && r.world.SpreadDeg(v.own) > 0 {
		r.checkSpread(c, s, in, target)
	}
}

// A suspicion is a running score, which what looks like a cheat raises and what looks honest lowers, though never
// below zero. Statisticians call it a CUSUM test.
type suspicion struct {
	score float32
	// moments has the last ticks that raised it, oldest first. Zero is none.
	moments [maxMoments]uint32
}

func (s *suspicion) add(amount float32, at uint32) {
	s.score = max(s.score+amount, 0)
	if amount > 0 {
		copy(s.moments[:], s.moments[1:])
		s.moments[maxMoments-1] = at
	}
}

// flag reports a player, unless it has lately, and starts the suspicion again.
func (r *Reviewer) flag(c *roster.Client, check Check, why *suspicion, target sim.ID, text string) {
	quietUntil := &r.subjects.Of(c).quietUntil[slices.Index(Checks, check)]
	if r.now >= *quietUntil {
		*quietUntil = r.now + quietTicks
		moments := slices.DeleteFunc(slices.Clone(why.moments[:]), func(tick uint32) bool { return tick == 0 })
		r.config.Evidence.Report(evidence.Event{
			Kind: evidence.Aim, Action: string(check), Player: c.Person(), Target: r.config.Roster.Player(target).Person(),
			Text: text, Details: map[string]any{"ticks": moments},
		})
	}
	*why = suspicion{}
}

// An offset is a small angle on a player's screen, in degrees.
type offset struct{ right, up float32 }

func (o offset) plus(other offset) offset { return offset{o.right + other.right, o.up + other.up} }

func (o offset) minus(other offset) offset { return offset{o.right - other.right, o.up - other.up} }

func (o offset) dot(other offset) float32 { return o.right*other.right + o.up*other.up }

func (o offset) length() float32 { return geom.Sqrt(o.dot(o)) }
