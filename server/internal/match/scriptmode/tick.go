package scriptmode

import (
	"slices"
	"strings"

	"github.com/salient-net/salient/core/game/scripted"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/mode"
)

// enter begins each of the server's calls, and leave ends it.
func (r *runner) enter(m *mode.Match) {
	r.match = m
	r.caller.log.setAge(m.Frame.Age)
	r.orders.enter(m)
	if !r.started {
		r.start()
	}
}

func (r *runner) leave() {
	m := r.match
	if r.ended || m.State.Phase == match.Results {
		r.show(r.orders.needsEnd)
	}
	if r.orders.needsEnd {
		r.orders.needsEnd = false
		if r.winner.Player != 0 {
			m.EndWithPlayer(r.winner.Player)
		} else {
			m.End(r.winner.Team)
		}
	}
	r.orders.leave(m)
	r.match = nil
}

// call runs a hook, if the script has it, and reports whether it ran to its end. Once the script has ended the match,
// only chat reaches it.
func (r *runner) call(h *hook, args ...script.Value) (result script.Value, ok bool) {
	if h.function == nil || r.ended && h != r.caller.chat {
		return result, false
	}
	room, before := r.orders.room(r.match), len(r.match.Commands)
	result, ok = r.caller.call(h, args)
	r.shown.stale = true
	if len(r.match.Commands) > before+room {
		r.match.Commands = slices.Delete(r.match.Commands, before+room, len(r.match.Commands))
		r.caller.complain(h.name, "gave orders beyond the %d of one tick, and those were dropped", maxOrders)
	}
	return result, ok
}

func (r *runner) start() {
	r.started = true
	r.startedAt = r.match.Frame.Age
	r.call(r.caller.matchStarted)
}

// restart ends a warm-up in which the script has run. Nothing of that counts, so it takes back what the script has
// left in the match, and begins again with its first values.
func (r *runner) restart() {
	m := r.match
	r.clearGoals()
	r.members = members{}
	r.timers = timers{}
	r.shown.signals = nil
	r.shown.stale = true
	m.TeamBalance = r.settings.TeamBalance
	m.Voice.Reset()
	earlier := m.Commands
	m.Commands = nil
	if err := r.instantiate(); err != nil {
		r.caller.fail(err)
	}
	m.Commands = earlier
	r.removePlaced()
	for i := range m.Players {
		m.Respawn(m.Players[i].ID)
	}
	r.start()
}

// Tick implements mode.Mode.
func (r *runner) Tick(m *mode.Match) {
	r.enter(m)
	r.settlePlaced()
	r.members.trustFrame()
	restarts := m.Began && r.rehearsed && r.traits.RestartAfterWarmup
	if restarts {
		r.restart()
	}
	for i := range m.Players {
		r.admit(&m.Players[i])
	}
	if m.Began {
		r.lastAge = m.Frame.Age + uint32(r.settings.LengthS*sim.TickRate) - 1
		r.call(r.caller.playStarted)
	}
	if !restarts { // the events and the players' places are still those of the warm-up
		r.runHooks()
	}
	r.rehearsed = r.rehearsed || m.State.Phase == match.Warmup && len(m.Players) > 0
	r.runDeferred()
	r.sendGoals()
	r.show(r.isLastTick())
	r.caller.endTick()
	r.leave()
}

func (r *runner) runHooks() {
	m := r.match
	for i := range m.Events {
		r.tell(&m.Events[i])
	}
	for _, message := range m.Messages {
		if r.caller.message.function != nil {
			r.message = message.Data
			text := strings.ToValidUTF8(string(message.Data), "\uFFFD")
			r.call(r.caller.message, player(message.From), script.Name(message.Name), script.String(text))
			r.message = nil
		}
	}
	r.dismissLeavers()
	r.runTimers()
	r.call(r.caller.tick, script.Float(1.0/sim.TickRate))
}

// isLastTick reports whether the server is about to end the match, by its clock or its score limit.
func (r *runner) isLastTick() bool {
	m, limit := r.match, r.settings.ScoreLimit
	switch {
	case m.State.Phase != match.Playing:
		return false
	case m.Frame.Age == r.lastAge:
		return true
	case limit == 0:
		return false
	case m.State.Teams == match.FreeForAll:
		return slices.ContainsFunc(r.members.slots, func(who *member) bool { return who != nil && who.Score >= limit })
	}
	return slices.Max(m.State.TeamScores()) >= limit
}

// End implements scripted.ModeHost.
func (r *runner) End(winner scripted.Audience) {
	if r.ended || !r.started || r.match.State.Phase == match.Warmup && r.traits.RestartAfterWarmup {
		return
	}
	r.ended = true
	r.winner = winner
	r.orders.needsEnd = true
}
