// Package journal collects what happens in a match outside the simulation, such as joins, chat and scores, and
// hands it to a Recorder with each tick. It knows no file or format.
package journal

import (
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/core/sim"
)

// A Recorder receives everything needed to replay a match. It must not block, nor keep its arguments.
type Recorder interface {
	Begin(world *sim.World, first *sim.Frame, m Match)
	// The commands of a tick end with its Verdicts.
	Tick(after *sim.Frame, inputs []sim.Input, commands []sim.Command, events []sim.Event, entries []Entry)
	End()
}

// A Match is what stays the same through a match, beyond its world.
type Match struct {
	Mode string
	// Seed is the one that the inputs' seeds come from.
	Seed    uint64
	Teams   match.Teams
	Scoring match.Scoring
	// Scripts are those that clients are sent.
	Scripts []script.File
}

// A Kind says what an Entry records.
type Kind uint8

// The kinds of entry.
const (
	// Joined records a join, or a change of Team. Data is the cosmetics.
	Joined Kind = iota + 1
	Left
	// Chat and Message are what everyone was sent.
	Chat
	Message
	// Score adds Amount to a player's points.
	Score
	// Began is the end of the warm-up, which clears all scores.
	Began
	// Ended has the winning Team, the winning Player, both or neither.
	Ended
)

// An Entry is one thing that happened outside the simulation.
type Entry struct {
	Kind   Kind
	Player sim.ID
	Team   sim.Team
	Name   string
	Data   []byte
	Amount int
}

// A Journal holds the entries since the last tick.
type Journal struct {
	recorder Recorder
	entries  []Entry
}

// New returns a journal that does nothing if the recorder is nil.
func New(recorder Recorder) *Journal { return &Journal{recorder: recorder} }

// Begin starts the record of a match, and drops the entries left over from the last.
func (j *Journal) Begin(world *sim.World, first *sim.Frame, m Match) {
	j.entries = j.entries[:0]
	if j.recorder != nil {
		j.recorder.Begin(world, first, m)
	}
}

// Add keeps an entry for the next Tick.
func (j *Journal) Add(e Entry) {
	if j.recorder != nil {
		j.entries = append(j.entries, e)
	}
}

// Tick records a tick, with the entries that came before it.
func (j *Journal) Tick(after *sim.Frame, inputs []sim.Input, commands []sim.Command, events []sim.Event) {
	if j.recorder != nil {
		j.recorder.Tick(after, inputs, commands, events, j.entries)
		clear(j.entries)
		j.entries = j.entries[:0]
	}
}

// End ends the record of a match.
func (j *Journal) End() {
	if j.recorder != nil {
		j.recorder.End()
	}
}
