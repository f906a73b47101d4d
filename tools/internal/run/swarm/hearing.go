package swarm

import (
	"math"
	"slices"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/voice"
)

// This file counts the frames of voice that each bot should have heard, and those that it did. What is due follows from
// what the talkers sent and from the channels that the game server gave each bot. The relay has no say in it, so a
// relay that is down or sends too little shows as frames that went unheard.

const (
	// ringFrames is how many frames back the bots remember, which bounds the delay before one is judged.
	ringFrames = 256
	// A frame is judged lateAfter after its link should have delivered it.
	lateAfter     = 300 * time.Millisecond
	maxJudgeDelay = 4 * time.Second
	// Frames are not judged for a bot from settleFor before a change of its channels, as it cannot tell when exactly
	// the relay learnt of that. connectFor is the time that it has to connect, beside four round trips.
	settleFor  = 400 * time.Millisecond
	connectFor = time.Second
	// strideM is how far two bots may have moved, towards each other, between a frame and its judging.
	strideM = 8
)

// VoiceReport is the part of a Report for a run with talkers.
type VoiceReport struct {
	// FramesDue counts each frame once for each bot that should have heard it. FramesHeard counts those that arrived in
	// time, or whose next frame did, from which Opus's error correction restores it. FramesCorrected counts the latter.
	FramesDue       uint64 `json:"voice_frames_due"`
	FramesHeard     uint64 `json:"voice_frames_heard"`
	FramesCorrected uint64 `json:"voice_frames_corrected"`
	// KbpsMax is the highest mean that a bot was sent by the relay.
	KbpsMax float64 `json:"voice_kbps_max"`
}

// A sentFrame is one that a talker has sent.
type sentFrame struct {
	number  int
	channel uint8
	end     bool
}

// An arrival has the speakers whose frame of one number a bot has received.
type arrival struct {
	number   int
	count    int
	speakers [2 * voice.MaxSpeakers]sim.ID
}

// A hearing is what one bot may hear and say, and what it has received.
type hearing struct {
	id       sim.ID
	channels []client.VoiceChannel
	dead     bool
	feet     geom.Vec3
	// footstepsM is how far the game surely lets it hear.
	footstepsM float32
	// steadyFrom is the time from which frames are judged, as all of the above but feet has held since.
	steadyFrom time.Duration
	// offeredAt is when the server first offered voice, and lastAt when the bot was last seen to have it.
	offeredAt, lastAt time.Duration
	arrivals          [ringFrames]arrival
}

func (h *hearing) record(now time.Duration, f *voice.Frame) {
	current := int(now / voice.FrameInterval)
	age := int(uint16(current) - f.Seq)
	if age >= ringFrames || age > current { // it is no bot's, or far too late
		return
	}
	number := current - age
	a := &h.arrivals[number%ringFrames]
	if a.number != number {
		*a = arrival{number: number}
	}
	if a.count < len(a.speakers) {
		a.speakers[a.count] = f.Speaker
		a.count++
	}
}

func (h *hearing) received(number int) []sim.ID {
	if a := &h.arrivals[number%ringFrames]; a.number == number {
		return a.speakers[:a.count]
	}
	return nil
}

// observe reads what the game server has told the bot.
func (h *hearing) observe(now time.Duration, session *client.Session, roundTrip time.Duration) {
	told := session.Voice()
	player, _ := session.Confirmed()
	dead := session.State() == client.Playing && !player.Alive() && session.Match().Phase != match.Results
	if session.ID() != h.id || dead != h.dead || !slices.Equal(told.Channels, h.channels) {
		h.steadyFrom = max(h.steadyFrom, now+settleFor)
	}
	if told.Offered && h.channels == nil {
		h.steadyFrom = now + connectFor + 4*roundTrip
	}
	if told.Offered {
		h.lastAt = now
	}
	if told.Offered && h.offeredAt == 0 {
		h.offeredAt = now
	}
	if rules := session.Rules(); rules != nil {
		h.footstepsM = rules.Interest.FootstepsM
	}
	h.id = session.ID()
	h.channels = told.Channels
	h.dead = dead
	h.feet = player.Feet
}

func (h *hearing) channel(id uint8) *client.VoiceChannel {
	for i := range h.channels {
		if h.channels[i].ID == id {
			return &h.channels[i]
		}
	}
	return nil
}

// surelyHears reports whether the game lets the bot hear a speaker on a channel, beyond doubt.
func (h *hearing) surelyHears(speaker *hearing, id uint8) bool {
	own, theirs := h.channel(id), speaker.channel(id)
	if own == nil || theirs == nil || own.Group != theirs.Group || !theirs.Talk || theirs.DeadOnly && !h.dead {
		return false
	}
	return own.RangeM == 0 || speaker.feet.Sub(h.feet).Length() < min(own.RangeM, h.footstepsM)-strideM
}

// A voiceJudge sums up the frames of all bots.
type voiceJudge struct {
	VoiceReport
	// next is the number of the first frame that is not judged yet.
	next int
	// talking is reused for each frame.
	talking []*botClient
}

// judgeVoice runs between steps, when no other goroutine uses the bots.
func (s *swarm) judgeVoice(now time.Duration) {
	if s.config.Talkers == 0 {
		return
	}
	for _, c := range s.clients {
		c.voice.observe(now, c.player.Session(), s.config.Link.Latency)
	}
	delay := min(s.config.Link.Latency+s.config.Link.Jitter+lateAfter, maxJudgeDelay)
	j := &s.voice
	oldest := int(now/voice.FrameInterval) - ringFrames + 1
	for j.next = max(j.next, oldest, 1); time.Duration(j.next)*voice.FrameInterval < now-delay; j.next++ {
		at := time.Duration(j.next) * voice.FrameInterval
		j.talking = j.talking[:0]
		for _, c := range s.clients {
			if t := c.voice.talker; t != nil && t.sent[j.next%ringFrames].number == j.next && c.voice.isSteady(at) {
				j.talking = append(j.talking, c)
			}
		}
		for _, c := range s.clients {
			if c.voice.isSteady(at) {
				j.judge(c)
			}
		}
	}
}

func (h *hearing) isSteady(at time.Duration) bool { return h.id != 0 && at >= h.steadyFrom }

// judge counts the frames of one number for one listener, who can hear only voice.MaxSpeakers at once. A speaker whom
// they might not have been able to hear, and did, counts for nothing but takes one of those places.
func (j *voiceJudge) judge(listener *botClient) {
	h := &listener.voice.hearing
	var audible, arrived, corrected int
	for _, c := range j.talking {
		sent := c.voice.talker.sent[j.next%ringFrames]
		if c == listener || c.server != listener.server || !h.surelyHears(&c.voice.hearing, sent.channel) {
			continue
		}
		audible++
		switch {
		case slices.Contains(h.received(j.next), c.voice.id):
			arrived++
		case !sent.end && slices.Contains(h.received(j.next+1), c.voice.id):
			corrected++
		}
	}
	// The place of such a speaker stays taken when one of their frames is lost.
	doubtful := max(j.countDoubtful(h, j.next), j.countDoubtful(h, j.next+1))
	due := min(audible, max(voice.MaxSpeakers-doubtful, 0))
	heard := min(arrived+corrected, due)
	j.FramesDue += uint64(due)
	j.FramesHeard += uint64(heard)
	j.FramesCorrected += uint64(max(heard-arrived, 0))
}

// countDoubtful counts the speakers of the received frames of a number whom the listener does not surely hear.
func (j *voiceJudge) countDoubtful(h *hearing, number int) (count int) {
	for _, id := range h.received(number) {
		isSure := func(c *botClient) bool {
			return c.voice.id == id && h.surelyHears(&c.voice.hearing, c.voice.talker.sent[j.next%ringFrames].channel)
		}
		if !slices.ContainsFunc(j.talking, isSure) {
			count++
		}
	}
	return count
}

// include adds a bot's bandwidth, unless it has had voice for less than leastTime.
func (r *VoiceReport) include(v *botVoice, leastTime time.Duration) {
	if had := v.lastAt - v.offeredAt; had > 0 && had >= leastTime {
		kbps := float64(v.client.Stats().BytesReceived) * 8 / 1000 / had.Seconds()
		r.KbpsMax = max(r.KbpsMax, math.Round(100*kbps)/100)
	}
}

// voiceReport returns nil for a run with no talkers. Its bandwidth covers the same bots as worstRates.
func (s *swarm) voiceReport() *VoiceReport {
	if s.config.Talkers == 0 {
		return nil
	}
	var longest time.Duration
	for _, c := range s.clients {
		longest = max(longest, c.voice.lastAt-c.voice.offeredAt)
	}
	report := s.voice.VoiceReport
	for _, c := range s.clients {
		report.include(c.voice, min(settledAfter, longest/2))
	}
	return &report
}
