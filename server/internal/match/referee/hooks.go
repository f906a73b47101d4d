package referee

import (
	"runtime/debug"

	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/mode"
)

// This file has the mode's part in the simulation's tick and in chat, and what follows a fault in a tick.

// isModeRunning reports whether the mode still has a say in the match.
func (r *Referee) isModeRunning() bool { return r.mode != nil && r.clock.phase != match.Results }

// watchWorld has the match's world keep the stack of a hook's panic, and ask the mode about each damage.
func (r *Referee) watchWorld() {
	sim.Internal.CaptureStacks(r.world, debug.Stack)
	judge, ok := r.mode.(mode.DamageJudge)
	if !ok {
		sim.Internal.JudgeDamage(r.world, nil)
		return
	}
	sim.Internal.JudgeDamage(r.world, func(frame *sim.Frame, d *sim.PendingDamage) { r.judgeDamage(judge, frame, d) })
}

// judgeDamage runs within Advance. So what the mode orders, and its failure, wait for finishTick.
func (r *Referee) judgeDamage(judge mode.DamageJudge, frame *sim.Frame, d *sim.PendingDamage) {
	if !r.isModeRunning() || r.judgeFailure != nil {
		return
	}
	if r.match.Frame != frame || r.shownAge != frame.Age {
		r.showFrame(frame)
	}
	amount := d.Amount
	r.judgeFailure = catchPanic(func() { judge.JudgeDamage(&r.match, d) })
	if r.judgeFailure != nil {
		d.Amount = amount
	}
}

// finishTick ends the match if the game's hooks or the mode failed in the tick that has just run. Otherwise it carries
// out what the mode ordered as it judged damage.
func (r *Referee) finishTick() {
	switch fault := r.world.Fault(); {
	case r.failed:
	case fault != nil:
		r.config.Log.Error("a hook of the game failed, which ends the match", "error", fault, "source", fault.Source, "stack", string(fault.Stack))
		r.abandon()
	case r.judgeFailure != nil:
		r.failMode(r.judgeFailure)
	case len(r.match.Commands) > 0:
		r.callMode(func() {})
	}
}

// equip lets the mode set up each life that the coming tick begins.
func (r *Referee) equip() {
	equipper, ok := r.mode.(mode.Equipper)
	if !ok {
		return
	}
	for _, command := range r.commands { // not those that Equip adds
		c := r.roster.Player(command.Player)
		if command.Kind != sim.Spawn || c == nil || !r.isModeRunning() {
			continue
		}
		who := r.viewOf(c)
		who.Loadout = int(command.Variant)
		r.callMode(func() { equipper.Equip(&r.match, who, level.Spawn{Feet: command.Feet, Yaw: command.Yaw}) })
	}
}

// FilterChat returns a player's line as the mode has changed it.
func (r *Referee) FilterChat(line mode.Chat) mode.Chat {
	filter, ok := r.mode.(mode.ChatFilter)
	if ok && !r.failed && !r.callMode(func() { filter.FilterChat(&r.match, &line) }) {
		line.Withhold = true
	}
	return line
}
