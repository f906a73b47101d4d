package client

import (
	"slices"

	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
)

// A script is one other player's relayed inputs, in the order of their ticks.
type script []wire.Relayed

// at returns the input that stands at a tick, unless it is older than the snapshot of tick base.
func (s script) at(tick, base sim.Tick) *wire.Relayed {
	for i := len(s) - 1; i >= 0 && s[i].Tick.Since(base) >= 0; i-- {
		if s[i].Tick.Since(tick) <= 0 {
			return &s[i]
		}
	}
	return nil
}

func (s script) with(news wire.Relayed, base sim.Tick) script {
	s = slices.DeleteFunc(s, func(r wire.Relayed) bool { return r.Tick.Since(base) < 0 })
	at, repeat := slices.BinarySearchFunc(s, news.Tick, func(r wire.Relayed, t sim.Tick) int { return r.Tick.Since(t) })
	if !repeat {
		return slices.Insert(s, at, news)
	}
	if news.Aimed {
		s[at] = news
	}
	return s
}

// inputOf returns the input of the tick after a frame, for the other player at an index of it.
func (p *predictor) inputOf(f *sim.Frame, index int) sim.Input {
	e, player := &p.cast[index-1], &f.Players[index]
	in := e.guess
	r := p.relayed[e.id.Slot()].at(f.Tick+1, p.checked)
	if r != nil {
		in = r.Input
	}
	in.Slot = player.Slot
	if r == nil || !r.Aimed || r.Tick == p.checked {
		in.Yaw = player.Yaw
		in.Pitch = player.Pitch
	}
	return in
}

// receiveRelay files inputs, and notes the first predicted tick that any of them changes. An input
// changes none if it is older than the snapshot that the prediction rests on, if its tick has not been
// predicted yet, or if it is what the prediction had assumed.
func (s *Session) receiveRelay(m *wire.Relay) bool {
	p := &s.predictor
	if s.state != Playing || s.config.Others != Predicted {
		return s.welcome != nil
	}
	for _, news := range m.Inputs {
		if age := p.confirmed.Since(news.Tick); news.Tick.Since(p.checked) < 0 || age < -maxLead {
			continue
		}
		s.stats.RelayedInputs++
		index := p.indexOf(news.Slot)
		before := p.history.At(p.checked.Add(max(news.Tick.Since(p.checked)-1, 0)))
		predicted := index > 0 && before != nil && before != p.history.Newest()
		var assumed sim.Input
		if predicted {
			assumed = p.inputOf(before, index)
		}
		p.relayed[news.Slot] = p.relayed[news.Slot].with(news, p.checked)
		if predicted && p.inputOf(before, index) != assumed && (!p.stale || before.Tick.Since(p.soundUntil) < 0) {
			p.stale = true
			p.soundUntil = before.Tick
		}
	}
	return true
}
