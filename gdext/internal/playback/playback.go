// Package playback plays a replay, from a file or live from a server. It gives the same frames that package link
// makes of a match, so the same code draws both. It knows nothing of Godot.
package playback

import (
	"cmp"
	"fmt"
	"math"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/recording/replay"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/gdext/internal/link"
)

// Spectator is the id of the frame's local player while no one is followed. No player can have it.
const Spectator sim.ID = 1<<16 | sim.FirstEntitySlot - 1

// A Playback is one replay being played. Call its methods only from the game's goroutine.
type Playback struct {
	source *source
	live   bool
	// background runs the reading of the next segment.
	background func(work func())
	// stopped is the reason that the source has stopped growing.
	stopped error

	file   loadedReplay
	cursor *replay.Cursor // nil until the file is there
	// tick is the time shown, and wanted the time that the next Poll shows. If seeking is set, the events between
	// the two are skipped.
	tick, wanted float64
	seeking      bool
	followed     sim.ID
	// roster is who the game has been told is in the match, by slot. gone has those who left in this frame.
	roster [sim.MaxPlayers]client.Member
	gone   []client.Member

	bullets bulletTracker
	frame   link.Frame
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
	rate := float64(p.file.TickRate)
	last := float64(p.file.Last())
	return Status{
		Time: p.wanted / rate, Start: float64(p.file.First()) / rate, End: last / rate, Live: p.live,
		Finished: p.wanted == last && (p.file.Whole() || !p.live),
	}
}

// Play advances the playback time by some seconds. The next Poll shows the result.
func (p *Playback) Play(seconds float64) {
	if p != nil && p.cursor != nil && seconds > 0 {
		p.wanted = min(p.wanted+seconds*float64(p.file.TickRate), float64(p.file.Last()))
	}
}

// Seek makes the next Poll show a time, clamped to the replay.
func (p *Playback) Seek(seconds float64) {
	if p != nil && p.cursor != nil && !math.IsNaN(seconds) {
		p.wanted = min(max(seconds*float64(p.file.TickRate), float64(p.file.First())), float64(p.file.Last()))
		p.seeking = true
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
	// Check for a failure first, so that all the data that arrived before it is read in this poll too.
	select {
	case p.stopped = <-p.source.failed:
	default:
	}
	if p.cursor == nil {
		select {
		case p.file = <-p.source.ready:
			if err := p.start(); err != nil {
				return err
			}
		default:
			return p.stopped
		}
	}
	p.file.Grow(p.source.size.Load())
	if p.seeking {
		err = p.finishSeek()
	} else {
		err = p.advance()
	}
	if err != nil {
		return err
	}
	p.tick = p.wanted
	p.syncRoster()
	p.draw()
	if p.tick == float64(p.file.Last()) && !p.file.Whole() && p.live {
		return cmp.Or(p.file.Damage(), p.stopped)
	}
	return nil
}

// advance goes no further than has been read, so a slow disk pauses the playback and does not block the game.
func (p *Playback) advance() error {
	limit := p.cursor.ReadAhead(p.background)
	p.wanted = min(p.wanted, max(float64(limit), p.tick))
	if limit < p.cursor.Tick() {
		return nil
	}
	return p.cursor.Advance(int(p.wanted), p.addUpdate)
}

func (p *Playback) start() error {
	f := &p.frame
	recorded, err := rulesOf(&p.file.Header)
	if err == nil {
		err = f.EnterMatch(p.file.level, recorded, p.file.Declaration)
	}
	if err != nil {
		return fmt.Errorf("the replay is damaged: %w", err)
	}
	f.Recorded = p.file.Audience()
	f.Events = append(f.Events, client.Event{Kind: client.Entered})
	p.wanted = float64(p.file.First())
	p.seeking = true
	return nil
}

// finishSeek moves the cursor, and repeats the last message of each name.
func (p *Playback) finishSeek() error {
	cursor, err := p.file.Seek(int(p.wanted))
	if err != nil {
		return err
	}
	p.cursor = cursor
	p.seeking = false
	for i := range cursor.State().Messages {
		p.addMessage(&cursor.State().Messages[i])
	}
	return nil
}
