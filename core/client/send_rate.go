package client

import (
	"time"

	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/sim"
)

const (
	// maxBatchTicks is the most ticks whose inputs wait for one packet. With more, snapshots would go unacked.
	maxBatchTicks = snapshot.Interval
	// A higher rate is tried after minHold. Each time that one fails within settleTime, the wait doubles, up to maxHold.
	minHold    = 8 * time.Second
	maxHold    = 32 * time.Second
	settleTime = 30 * time.Second
	// A trial of a higher rate lasts for trialTime. It keeps the input margin of the lower rate and trialMargin more, so
	// that no input is late if it fails. The clock has trialNotice to slew to that.
	trialTime   = 3 * time.Second
	trialMargin = 90 * time.Millisecond
	trialNotice = trialMargin * maxSlew
	// drainTime is how long after the rate was lowered its effect is judged. The first packets are large.
	drainTime = 150 * time.Millisecond
	// maxUnseen is the most by which a queue is taken to have grown while the report on it was on its way.
	maxUnseen = 100 * time.Millisecond
	// spareMargin is how early the last packet that can bring an input aims to arrive.
	spareMargin = 4 * time.Millisecond
)

// A sendRate is the client's congestion control. Most of a packet is headers, so while the uplink is too narrow for one
// on every tick, it has the inputs of two or three ticks share one. The zero value sends on every tick.
type sendRate struct {
	queue uplinkQueue
	// heldTicks is how many ticks' inputs wait for a later tick's packet.
	heldTicks int
	// Packets from before judgeFrom say nothing of the present rate. It is next raised at raiseAt, after waiting for hold.
	judgeFrom, raiseAt, hold time.Duration
	// trialUntil and settledAt follow the last raise by trialTime and settleTime.
	trialUntil, settledAt time.Duration
}

// batchTicks returns how many ticks' inputs go in one packet.
func (r *sendRate) batchTicks() int { return r.heldTicks + 1 }

// margin returns how early a packet's newest input must arrive for its oldest one to survive some packets being lost in
// a row.
func (r *sendRate) margin(now time.Duration, lostPackets int) time.Duration {
	batchTicks := r.batchTicks()
	margin := spareMargin
	if now < r.trialUntil {
		batchTicks++
	}
	if now < r.trialUntil || r.heldTicks > 0 && now > r.raiseAt-trialNotice {
		margin += trialMargin
	}
	return margin + sim.Duration(int64(batchTicks-1+batchTicks*lostPackets))
}

// observe takes the delay, plus any constant, of a packet that left at sentAt. If it lowers the rate, it also returns
// how much longer the queue has probably become since then.
func (r *sendRate) observe(now, sentAt, delay time.Duration) (unseen time.Duration, lowered bool) {
	r.queue.observe(now, delay)
	switch growth := r.queue.growth(); {
	case sentAt < r.judgeFrom:
		r.queue.forgetGrowth()
	case growth > 0:
		return min(growth*(now-sentAt)/sim.Duration(snapshot.Interval), maxUnseen), r.lower(now)
	case r.heldTicks > 0 && now >= r.raiseAt:
		r.heldTicks--
		r.raiseAt = now + r.hold
		r.trialUntil = now + trialTime
		r.settledAt = now + settleTime
	}
	return 0, false
}

func (r *sendRate) lower(now time.Duration) (lowered bool) {
	if now < r.settledAt {
		r.hold = min(2*r.hold, maxHold)
	} else {
		r.hold = minHold
	}
	r.raiseAt = now + r.hold
	r.judgeFrom = now + drainTime
	r.trialUntil = 0
	if r.batchTicks() == maxBatchTicks {
		return false
	}
	r.heldTicks++
	return true
}
