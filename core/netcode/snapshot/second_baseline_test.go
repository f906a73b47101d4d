package snapshot

import (
	"slices"
	"testing"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
)

func TestAnIdlePlayerIsSentOnlyInTurnAndAgainstTheirLastUpdate(t *testing.T) {
	const turn = 4
	for ackSnapshots := 1; ackSnapshots <= turn; ackSnapshots++ {
		p, relevant := newPair(2, 1), everyone(2)
		var all []packet
		for i := range 100 {
			relevant[0].Idle = i%turn != 0
			all = append(all, p.next(2, relevant, MaxBytes))
			if fresh := p.deliver(t, all[i]).Players[0].Fresh; i >= turn && fresh == relevant[0].Idle {
				t.Fatalf("acks take %d snapshots, and snapshot %d has them: %t", ackSnapshots, i, fresh)
			}
			if age := p.cache.known[1].age() - 1 + all[i].age; i >= 40 && i%turn == 0 && age != turn*Interval {
				t.Fatalf("acks take %d snapshots, and snapshot %d codes them against a state %d ticks old", ackSnapshots, i, age)
			}
			if acked := i + 1 - ackSnapshots; acked >= 0 {
				p.encoder.Ack(all[acked].tick)
			}
		}
	}
}

func TestIdlePlayersAreTrueOrDeferredOnAnyLink(t *testing.T) {
	const players = 12
	for seed := range uint64(60) {
		r, p := new(geom.Random(seed)), newPair(players, seed)
		lossPercent, idlePercent := r.Below(60), r.Below(100)
		inFlight := 1 + r.Below(24)
		var flying []packet
		for range 200 {
			changed := &p.frame.Players[r.Below(players)]
			game.Ladder.Of(changed).Number = uint16(r.Below(3))
			relevant := slices.DeleteFunc(everyone(players), func(Relevant) bool { return r.Below(20) == 0 })
			for i := range relevant {
				relevant[i].Idle = r.Below(100) < idlePercent
			}
			if sent := p.next(r.Below(players), relevant, MaxBytes); r.Below(100) >= lossPercent {
				flying = append(flying, sent)
			}
			for len(flying) > r.Below(inFlight) {
				i := r.Below(min(len(flying), 3))
				if p.deliver(t, flying[i]) != nil && r.Below(100) >= lossPercent {
					p.encoder.Ack(flying[i].tick)
				}
				flying = slices.Delete(flying, i, i+1)
			}
		}
	}
}
