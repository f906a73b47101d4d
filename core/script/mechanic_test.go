package script_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/script"
)

const (
	mechanicTop = "extends SalientMechanic\n"
	moveHook    = "func _before_move(player: SalientPlayer, delta: float) -> void:\n"
)

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func expectError(t *testing.T, err error, start, part string) {
	t.Helper()
	if err == nil || !strings.HasPrefix(err.Error(), start) || !strings.Contains(err.Error(), part) {
		t.Errorf("got the error %v, want %s ... %s", err, start, part)
	}
}

func (l *loaded) read(name string) script.Value {
	state := l.State()
	return l.Read(l.state, state[slices.IndexFunc(state, func(v script.Variable) bool { return v.Name == name })], 0)
}

func TestTheDoubleJumpWorksAsOftenAsItsExportSays(t *testing.T) {
	l := loadMechanic(t, sample(t, "double_jump"))
	check(t, l.instance.Set(l.machine, "air_jumps", int64(2)))
	signals := 0
	l.machine.Emit = func(signal int, _ []script.Value) {
		expect(t, "signal", l.Signals()[signal].Name, "jumped_again")
		signals++
	}
	p := &l.world.players[1]
	p.onFloor = true
	check(t, l.step())
	p.onFloor, p.justPressed = false, jumpButton
	for _, want := range []float32{6, 6, -1} {
		p.velocity = geom.V(3, -1, 4)
		check(t, l.step())
		expect(t, "velocity", p.velocity, geom.V(3, want, 4))
	}
	expect(t, "signals", signals, 2)
}

func TestTheGrapplePullsTowardWhereItHit(t *testing.T) {
	l := loadMechanic(t, sample(t, "grapple"))
	p := &l.world.players[1]
	p.pressed, p.justPressed = grappleButton, grappleButton
	check(t, l.step())
	expect(t, "anchor", l.read("anchor").Vec3(), geom.V(0, 2, -10))
	if p.velocity.Sub(geom.V(0, 1.9611613, -9.805807)).Length() > 1e-6 {
		t.Errorf("the velocity is %v", p.velocity)
	}
	p.pressed = 0
	check(t, l.step())
	expect(t, "hooked", l.read("hooked").Bool(), false)
}

func TestTheHostReadsWhatAScriptDeclares(t *testing.T) {
	jump, grapple := mustCompile(t, sample(t, "double_jump")), mustCompile(t, sample(t, "grapple"))
	expect(t, "base", jump.Base(), "SalientMechanic")
	expect(t, "doc", jump.Doc(), "A second jump, in the air.")
	expect(t, "signal's doc", jump.Signals()[0].Doc[:10], "Fires once")
	export := jump.Exports()[0]
	expect(t, "export", fmt.Sprintln(export.Name, export.Type, export.Annotation, export.Arguments[1].Int(), export.Initial.Int(),
		export.Doc[:11]), "air_jumps int export_range 3 1 An exported\n")
	anchor := grapple.State()[1]
	expect(t, "anchor", fmt.Sprintln(anchor.Name, anchor.Type, anchor.Offset, anchor.Words), "anchor Vector3 1 3\n")
	shown, _ := grapple.Constant("SHOWN")
	expect(t, "SHOWN", shown.Items()[1].Text(), "anchor")
	expect(t, "error", grapple.Errorf("SHOWN", "no").Error(), "main.gd:7:7: no")
	expect(t, "missing hook", grapple.Hook("_after_move"), nil)
}

const everyKindOfState = mechanicTop + `
const Helper = preload("res://helper.gd")
enum Phase { IDLE, BUSY = 4 }
signal moved(to: Vector3, phase: Phase)
@export var boosts: Array[float] = [1, 2.5]
var phase := Phase.BUSY
var mood := &"calm"
var target: SalientPlayer
var charge = 0.5
var aim := Vector2(1, 2)
var cell := Vector3i(1, 2, 3)
var history: Array[Vector3] = [Vector3.ZERO, Vector3.UP]
var moods: Array[StringName] = [&"a", &"b"]
var count := 0:
	set(value):
		count = value % 3

func rotate(list: Array[Vector3], newest: Vector3) -> void:
	list.reverse()
	list[0] = newest

` + moveHook + `	count += 1
	charge = clampf(charge + max(delta, 0), 0, 9)
	aim = aim.rotated(charge).normalized()
	cell += Vector3i.ONE
	var alias := history
	rotate(alias, player.position + Vector3(cell))
	match mood:
		&"calm": mood = player.weapon
		_: mood = moods[count % 2]
	for other in players_near(player):
		if other != target and other.stance == SalientPlayer.Stance.CROUCH:
			target = other
	var scratch := [1, 2, count]
	for boost in boosts:
		player.velocity.y += Helper.twice(boost) if count in scratch else raycast(history[0], Vector3.UP).position.x
	moved.emit(history[0], phase)
	print("at ", history, " ", mood, " ", target, " ", charge)
`

const helper = `static func twice(x: float) -> float:
	return 2 * x

static func for_modes(x: int) -> String:
	return str(x)
`

func loadEveryKind(t *testing.T) *loaded {
	l := loadMechanic(t, everyKindOfState, "helper.gd", helper)
	l.world.players[1].weapon = "rifle"
	return l
}

func TestAMechanicKeepsItsVariablesInTheWordsOfTheHost(t *testing.T) {
	l := loadEveryKind(t)
	var printed string
	l.machine.Print = func(at script.Position, _ script.Level, text string) { printed = fmt.Sprint(at.Line, " ", text) }
	before := slices.Clone(l.state)
	check(t, l.step())
	expect(t, "printed", printed, "40 at [(2.0, 3.0, 4.0), (0.0, 0.0, 0.0)] rifle <SalientPlayer#3> 0.75")
	expect(t, "history", l.read("history").Vec3(), geom.V(2, 3, 4))
	expect(t, "target", l.read("target").Handle(), 3)
	expect(t, "velocity", l.world.players[1].velocity.Y, 7)

	// Rolled back and run again without output, it takes the same steps to the same words.
	after, steps := l.state, l.machine.Steps()
	l.state, l.machine.Print = before, nil
	check(t, l.step())
	expect(t, "same words", slices.Equal(l.state, after), true)
	expect(t, "steps", l.machine.Steps(), steps)
}

func TestAMechanicAllocatesNothing(t *testing.T) {
	l := loadEveryKind(t)
	l.machine.Emit = func(int, []script.Value) {}
	expect(t, "allocations", testing.AllocsPerRun(20, func() { check(t, l.step()) }), 0)
}

// argumentsByType has an expression of each type that is not a constant.
var argumentsByType = map[string]string{
	"bool": "yes", "int": "one", "float": "half", "Variant": "one", "String": "word", "StringName": "word",
	"Vector2": "Vector2(one, 0)", "Vector3": "Vector3(one, 0, 0)", "Vector2i": "Vector2i(one, 2)",
	"Vector3i": "Vector3i(one, 2, 3)", "Array": "[2, one]", "packed array": "PackedInt32Array([2, one])",
}

func TestNothingInTheLibraryThatAMechanicMayCallAllocates(t *testing.T) {
	const top = mechanicTop + "var yes := true\nvar one := 1\nvar half := 0.5\nvar word := &\"w\"\n" + moveHook
	ran := 0
	for _, entry := range script.Library() {
		if entry.Constant || entry.ModeOnly || entry.Receiver != "" && argumentsByType[entry.Receiver] == "" {
			continue
		}
		var args []string
		for _, param := range entry.Params[:entry.Required] {
			args = append(args, argumentsByType[param])
		}
		call := strings.TrimPrefix(argumentsByType[entry.Receiver]+".", ".") + entry.Name + "(" + strings.Join(args, ", ") + ")"
		if slices.Contains(args, "") {
			continue
		}
		l := loadMechanic(t, top+"\t"+call)
		if l.step() == nil {
			ran++
			expect(t, call, testing.AllocsPerRun(1, func() { check(t, l.step()) }), 0)
		}
	}
	if ran < 250 {
		t.Errorf("only %d calls ran", ran)
	}
}

func TestAnyBitsAreSafeAsState(t *testing.T) {
	l := loadEveryKind(t)
	random := geom.Random(1)
	for range 500 {
		for i := range l.state {
			l.state[i] = uint32(random.Uint64()) | uint32(random.Below(2))*0x7ff80000
		}
		if err := l.step(); err != nil && !strings.Contains(err.Error(), "out of range") {
			t.Fatal(err)
		}
	}
}

func TestEveryNaNIsStoredWithTheSameBits(t *testing.T) {
	l := loadMechanic(t, mechanicTop+"var x := 0.0\nvar v := Vector2.ZERO\n"+moveHook+"\tv = -v / x\n\tx = -(x / x)\n")
	check(t, l.step())
	nan := math.Float64bits(math.NaN())
	expect(t, "words", [4]uint32(l.state), [4]uint32{uint32(nan), uint32(nan >> 32), 0x7fc00000, 0x7fc00000})
}

func TestANameThatTheSourceLacksCannotBeKept(t *testing.T) {
	l := loadEveryKind(t)
	l.world.players[1].weapon = "banana"
	expectError(t, l.step(), "main.gd:31:", `&"banana" cannot be kept`)
}

func TestGoroutinesShareAScriptAndItsExports(t *testing.T) {
	shared := loadEveryKind(t)
	states := make([][]uint32, 4)
	var group sync.WaitGroup
	for i := range states {
		l := *shared
		l.machine, l.state = script.NewMachine(script.MechanicLimits), l.InitialState()
		w := *shared.world
		l.machine.Context = &w
		states[i] = l.state
		group.Go(func() {
			for range 200 {
				if err := l.step(); err != nil {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
	for _, state := range states {
		expect(t, "same words", slices.Equal(state, states[0]), true)
	}
}

func TestChanceComesFromTheSeed(t *testing.T) {
	l := loadMechanic(t, mechanicTop+"func roll() -> int:\n\treturn randi_range(6, 1)\n")
	rolls := func(seed geom.Random) (counts [7]int) {
		l.machine.Random = seed
		for range 600 {
			v, err := l.call("roll")
			check(t, err)
			counts[v.Int()]++
		}
		return counts
	}
	first := rolls(1)
	if first != rolls(1) || first == rolls(2) || first[0] != 0 || slices.Min(first[1:]) < 70 {
		t.Errorf("the counts are %v", first)
	}
}
