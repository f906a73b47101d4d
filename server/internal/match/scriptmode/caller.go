package scriptmode

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/salient-net/salient/core/common/ratelimit"
	"github.com/salient-net/salient/core/game/scripted"
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/core/sim"
)

// The bounds on a script's time. A step takes about 2 ns, and a tick has 16 ms for everything.
const (
	// callSteps stops one call. No call starts once those of the tick have taken tickSteps together.
	callSteps = 2_000_000
	tickSteps = 2_000_000
	// A call that fails after more than runawaySteps is a runaway. It counts against its hook and not against the
	// tick, so that the other hooks still run. A hook may have burstRunaways at once, and then one a second.
	runawaySteps  = 250_000
	burstRunaways = 3
	// allTickSteps is tickSteps with the runaways, of which every hook could otherwise have its burst in one tick.
	allTickSteps = tickSteps + burstRunaways*callSteps
	// failureSteps is what unwinding a failed call costs.
	failureSteps = 2000
)

// The bounds on what a script prints.
const (
	printsPerSecond, burstPrints = 20, 200
	maxPrintBytes                = 4096
)

// A hook is a function that a script may have.
type hook struct {
	name string
	// function is nil if the script lacks it.
	function *script.Function
	runaways ratelimit.Limiter
}

// hooks are those of SalientMode.
type hooks struct {
	matchStarted, playStarted, tick, timer, joined, left, spawned   *hook
	fired, hit, killed, built, exploded, destroyed, entered, exited *hook
	message, signal, damage, entityDamage, chat, teamRequest        *hook
	playerMessage, killCam                                          *hook
	canSpawn, chooseSpawn, chooseLoadout, offerSpawns               *hook
}

func findHooks(s *script.Script) hooks {
	find := func(name string) *hook {
		return &hook{name: name, function: s.Hook(name), runaways: ratelimit.New(1, burstRunaways)}
	}
	return hooks{
		matchStarted: find("_on_match_started"), playStarted: find("_on_play_started"), tick: find("_on_tick"), timer: find("_on_timer"),
		joined: find("_on_joined"), left: find("_on_left"), spawned: find("_on_spawned"),
		fired: find("_on_fired"), hit: find("_on_hit"), killed: find("_on_killed"), built: find("_on_built"),
		exploded: find("_on_exploded"), destroyed: find("_on_destroyed"),
		entered: find("_on_trigger_entered"), exited: find("_on_trigger_left"), message: find("_on_message"), signal: find("_on_signal"),
		damage: find("_on_damage"), entityDamage: find("_on_entity_damage"), chat: find("_on_chat"), teamRequest: find("_on_team_request"),
		canSpawn: find("_can_spawn"), chooseSpawn: find("_choose_spawn"), chooseLoadout: find("_choose_loadout"),
		offerSpawns: find("_offer_spawns"), playerMessage: find("_on_player_message"), killCam: find("_on_kill_cam"),
	}
}

// A caller runs a script's hooks within their bounds, and reports what goes wrong in them.
type caller struct {
	hooks
	script   *script.Script
	options  Options
	machine  *script.Machine
	instance *script.Instance
	log      *scriptLog

	// running is the name of the hook that was called last.
	running string
	// steps counts towards tickSteps. allSteps also has the runaways, and took is the time of those.
	steps, allSteps int64
	took            time.Duration
}

func newCaller(s *source) caller {
	limits := script.ModeLimits
	limits.Steps = callSteps
	log := &scriptLog{report: s.options.Report, seen: map[fault]bool{}, prints: ratelimit.New(printsPerSecond, burstPrints)}
	machine := script.NewMachine(limits)
	machine.Print = log.print
	return caller{hooks: findHooks(s.script.Script), script: s.script.Script, options: s.options, machine: machine, log: log}
}

func (c *caller) hasSteps() bool { return c.steps < tickSteps && c.allSteps < allTickSteps }

// call runs a hook, and reports whether it ran to its end.
func (c *caller) call(h *hook, args []script.Value) (_ script.Value, ok bool) {
	c.running = h.name
	switch {
	case !c.hasSteps():
		c.complain(h.name, "was not called, as the mode had already taken the steps of that tick; do less in each tick")
		return script.Value{}, false
	case !h.runaways.Has(c.log.now, 1):
		c.complain(h.name, "keeps running to its bound, so it is called only once a second until it stops doing that")
		return script.Value{}, false
	}
	began := c.readClock()
	result, err := c.machine.Call(c.instance, h.function, nil, args...)
	c.took += c.readClock() - began
	steps := c.machine.Steps()
	c.allSteps += steps
	switch {
	case err == nil:
		c.steps += steps
		return result, true
	case steps > runawaySteps:
		h.runaways.Allow(c.log.now)
	default:
		c.steps += steps + failureSteps
	}
	c.fail(err)
	return script.Value{}, false
}

func (c *caller) readClock() time.Duration {
	if c.options.Clock == nil {
		return 0
	}
	return c.options.Clock()
}

// endTick gives the next tick its steps.
func (c *caller) endTick() {
	if c.options.Spent != nil {
		c.options.Spent(c.allSteps, c.took)
	}
	c.steps = 0
	c.allSteps = 0
	c.took = 0
}

// fail reports an error of the script, once for each line.
func (c *caller) fail(err error) {
	failure, ok := errors.AsType[*script.Error](err)
	if !ok {
		failure = c.script.Errorf(c.running, "%v", err)
	}
	if c.log.isNew(fault{file: failure.File, line: failure.Line}) {
		c.log.add(scripted.Report{Position: failure.Position, Level: script.LevelError, Failure: true, Text: failure.Message})
	}
}

// complain reports a problem with one of the script's members, once, at its declaration. The problem completes a
// sentence that starts with the member's name.
func (c *caller) complain(member, problem string, values ...any) {
	if c.log.isNew(fault{member: member, problem: problem}) {
		failure := c.script.Errorf(member, "%s %s", member, fmt.Sprintf(problem, values...))
		c.log.add(scripted.Report{Position: failure.Position, Level: script.LevelError, Failure: true, Text: failure.Message})
	}
}

// A fault identifies what is reported only once: a line that fails, or a problem with a member.
type fault struct {
	file            string
	line            int
	member, problem string
}

// A scriptLog limits what one match's script adds to the server's log.
type scriptLog struct {
	report func(scripted.Report)
	// now is the age of the match.
	now    time.Duration
	seen   map[fault]bool
	prints ratelimit.Limiter
}

func (l *scriptLog) setAge(age uint32) { l.now = sim.Duration(int64(age)) }

func (l *scriptLog) isNew(f fault) bool {
	if l.seen[f] {
		return false
	}
	l.seen[f] = true
	return true
}

func (l *scriptLog) add(report scripted.Report) {
	if l.report != nil {
		report.Text = cut(report.Text, maxPrintBytes)
		l.report(report)
	}
}

func (l *scriptLog) print(at script.Position, level script.Level, text string) {
	switch {
	case l.prints.Allow(l.now):
		l.add(scripted.Report{Position: at, Level: level, Text: text})
	case l.isNew(fault{problem: "print"}):
		text = fmt.Sprintf("the mode prints more than %d lines a second; the rest are left out", printsPerSecond)
		l.add(scripted.Report{Position: at, Level: script.LevelWarning, Text: text})
	}
}

// cut returns at most some bytes of a text, with no broken character.
func cut(text string, bytes int) string { return strings.ToValidUTF8(text[:min(len(text), bytes)], "") }
