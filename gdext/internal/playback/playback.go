// Package playback plays a replay, from a file or live from a server, as the frames that package link
// makes of a match. So whatever draws the one draws the other. It knows nothing of Godot.
package playback

import (
	"cmp"
	"math"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/recording/replay"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/gdext/internal/link"
)

// Spectator is the id of the frame's local player while no one is followed. No player can have it.
const Spectator sim.ID = 1<<16 | sim.FirstEntitySlot - 1

// A Playback is one replay being played. Its methods are for one goroutine, the game's.
type Playback struct {
	source *source
	live   bool
	// background runs the reading of the next scene.
	background func(work func())
	// stopped is why the source will grow no more.
	stopped error

	tape   tape
	cursor *replay.Cursor // nil until the tape is there
	// tick is the moment shown, and wanted the one that the next Poll shows. If jump is set, it gets
	// there without the events on the way.
	tick, wanted float64
	jump         bool
	followed     sim.ID
	// announced is who the game has been told is in the match, by slot. gone has those who left in this frame.
	announced [sim.MaxPlayers]client.Member
	gone      []client.Member

	frame link.Frame
}

// Open starts to load a file or an http:// address, and returns at once. Any failure arrives through Poll.
func Open(address, password string) *Playback {
	return &Playback{source: openSource(address, password), live: isLive(address), background: func(work func()) { go work() }}
}

// Close does not wait for a map that is being loaded. It does nothing to a nil playback.
func (p *Playback) Close() {
	if p != nil {
		p.source.close()
	}
}

// A Status says where a playback is. It is zero, but for Live, until the replay has loaded.
type Status struct {
	// The times are in seconds since the match began.
	Time, Start, End float64
	Live             bool
	// Finished is set at the End of a replay that will not grow.
	Finished bool
}

// Status is as of the last Poll or Seek.
func (p *Playback) Status() Status {
	if p == nil || p.cursor == nil {
		return Status{Live: p != nil && p.live}
	}
	rate := float64(p.tape.TickRate)
	last := float64(p.tape.Last())
	return Status{
		Time: p.wanted / rate, Start: float64(p.tape.First()) / rate, End: last / rate, Live: p.live,
		Finished: p.wanted == last && (p.tape.Whole() || !p.live),
	}
}

// Play lets some seconds of the match pass before the next Poll.
func (p *Playback) Play(seconds float64) {
	if p != nil && p.cursor != nil && seconds > 0 {
		p.wanted = min(p.wanted+seconds*float64(p.tape.TickRate), float64(p.tape.Last()))
	}
}

// Seek makes the next Poll show the time nearest to one.
func (p *Playback) Seek(seconds float64) {
	if p != nil && p.cursor != nil && !math.IsNaN(seconds) {
		p.wanted = min(max(seconds*float64(p.tape.TickRate), float64(p.tape.First())), float64(p.tape.Last()))
		p.jump = true
	}
}

// Follow makes a player the frame's local one, whenever they are in the match. Zero follows no one.
func (p *Playback) Follow(id sim.ID) {
	if p != nil {
		p.followed = id
	}
}

// Poll returns the frame to draw, valid until the next call.
func (p *Playback) Poll() *link.Frame {
	f := &p.frame
	f.Events = f.Events[:0]
	f.Messages = f.Messages[:0]
	p.gone = p.gone[:0]
	if f.Err == nil {
		f.Err = p.step()
	}
	return f
}

func (p *Playback) step() (err error) {
	// The failure is taken first, so that all that came before it is seen with it.
	select {
	case p.stopped = <-p.source.failed:
	default:
	}
	if p.cursor == nil {
		select {
		case p.tape = <-p.source.ready:
			p.enter()
		default:
			return p.stopped
		}
	}
	p.tape.Grow(p.source.size.Load())
	if p.jump {
		err = p.land()
	} else {
		err = p.advance()
	}
	if err != nil {
		return err
	}
	p.tick = p.wanted
	p.announce()
	p.draw()
	if p.tick == float64(p.tape.Last()) && !p.tape.Whole() && p.live {
		return cmp.Or(p.tape.Damage(), p.stopped)
	}
	return nil
}

// advance goes no further than has been read, so a slow disk holds up the match and not the game.
func (p *Playback) advance() error {
	limit := p.cursor.ReadAhead(p.background)
	p.wanted = min(p.wanted, max(float64(limit), p.tick))
	if limit < p.cursor.Tick() {
		return nil
	}
	return p.cursor.Advance(int(p.wanted), p.tell)
}

func (p *Playback) enter() {
	f := &p.frame
	f.Level = p.tape.level
	f.Rules = rulesOf(&p.tape.Catalog)
	f.Events = append(f.Events, client.Event{Kind: client.Entered})
	p.wanted = float64(p.tape.First())
	p.jump = true
}

// land ends a jump, and sends the last message of each name again.
func (p *Playback) land() error {
	cursor, err := p.tape.Seek(int(p.wanted))
	if err != nil {
		return err
	}
	p.cursor = cursor
	p.jump = false
	for i := range cursor.State().Messages {
		p.pass(&cursor.State().Messages[i])
	}
	return nil
}
