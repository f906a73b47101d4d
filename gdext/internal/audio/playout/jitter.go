package playout

import (
	"math"

	"github.com/salient-net/salient/core/voice"
	"github.com/salient-net/salient/gdext/internal/audio"
)

const (
	// windowFrames is how many packets can wait: 640 ms. One from further off begins a new talk spurt.
	windowFrames = 32
	// burstFrames at the start of a talk spurt may have been sent together, so their transit says nothing of the link.
	burstFrames = 3
)

type packet struct {
	present, end bool
	seq          int64
	arrived      int64
	size         int
	data         [voice.MaxFrameBytes]byte
}

func (p *packet) opus() []byte { return p.data[:p.size] }

// A jitterBuffer puts one speaker's packets in order, and knows when each is due. Its sequence numbers do not wrap, and
// its times are the listener's, in samples.
type jitterBuffer struct {
	packets [windowFrames]packet
	waiting int
	playing bool
	// first began the talk spurt, and next is the frame to play.
	first, next int64
	// played is the last packet that was played, if hasPlayed. Older ones do not begin a talk spurt.
	played    int64
	hasPlayed bool
	delay     delayEstimator
}

func (b *jitterBuffer) isIdle() bool { return !b.playing && b.waiting == 0 }

// clear forgets the speaker, and keeps what it knows of the link.
func (b *jitterBuffer) clear() { *b = jitterBuffer{delay: b.delay} }

// at returns a packet that waits, or nil.
func (b *jitterBuffer) at(seq int64) *packet {
	p := &b.packets[seq&(windowFrames-1)]
	if p.present && p.seq == seq {
		return p
	}
	return nil
}

func (b *jitterBuffer) push(frame voice.Frame, now int64) {
	seq := b.next + int64(int16(frame.Seq-uint16(b.next)))
	if seq >= b.next+windowFrames || seq < b.next-windowFrames {
		b.clear()
	}
	if b.at(seq) != nil {
		return
	}
	if b.playing && seq >= b.first+burstFrames {
		b.delay.observe(now - seq*audio.FrameSamples)
	}
	p := &b.packets[seq&(windowFrames-1)]
	isLate := b.playing && seq < b.next || b.hasPlayed && seq <= b.played
	if isLate || p.present {
		return
	}
	if b.isIdle() || seq < b.next {
		b.next = seq
	}
	*p = packet{present: true, end: frame.End, seq: seq, arrived: now}
	p.size = copy(p.data[:], frame.Opus)
	b.waiting++
}

// startTime returns when the packets that wait should begin to play.
func (b *jitterBuffer) startTime() int64 {
	quickest := int64(math.MaxInt64)
	for i := range b.packets {
		if p := &b.packets[i]; p.present {
			quickest = min(quickest, p.arrived-(p.seq-b.next)*audio.FrameSamples)
		}
	}
	return quickest + b.delay.margin
}

func (b *jitterBuffer) start(now int64) {
	b.playing = true
	b.first = b.next
	b.delay.restart(now - b.next*audio.FrameSamples)
}

// lateness returns how much later than its target the next frame would begin, if it began now.
func (b *jitterBuffer) lateness(now int64) int64 {
	return now - b.next*audio.FrameSamples - b.delay.target
}

// advance ends the next frame's turn.
func (b *jitterBuffer) advance() {
	p := b.at(b.next)
	b.delay.countFrame(p == nil)
	b.next++
	if p == nil {
		return
	}
	p.present = false
	b.waiting--
	b.played = p.seq
	b.hasPlayed = true
}

// stop ends the talk spurt. Any packets that wait are of the next.
func (b *jitterBuffer) stop() {
	b.playing = false
	b.next = b.played + 1
	oldest := int64(math.MaxInt64)
	for i := range b.packets {
		if p := &b.packets[i]; p.present {
			oldest = min(oldest, p.seq)
			b.next = oldest
		}
	}
}
