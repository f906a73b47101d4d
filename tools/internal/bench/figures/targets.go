package figures

import (
	"fmt"
	"strconv"

	"github.com/salient-net/salient/core/maps"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/tools/internal/bench/results"
)

// tickNs is how long a tick lasts.
const tickNs = 1e9 / sim.TickRate

// A relation says what a target's bound applies to.
type relation int

const (
	// atMost and under bound the figure itself.
	atMost relation = iota
	under
	// timesAtMost is an upper bound on our figure divided by the peer's.
	timesAtMost
	// fasterAtLeast is a lower bound on the peer's time divided by ours.
	fasterAtLeast
)

type peer struct {
	name string
	results.Sample
}

type target struct {
	what     string
	format   format
	ours     results.Sample
	peer     peer
	relation relation
	bound    float64
}

func physicsName(what, level, engine string) string {
	return fmt.Sprintf("%s/level=%s/engine=%s", what, level, engine)
}

func tickName(mapName string, players, workers int) string {
	return fmt.Sprintf("Tick/map=%s/players=%d/entities=0/workers=%d", mapName, players, workers)
}

func matchName(mapName string) string { return "Match/map=" + mapName }

func targets(s *results.Set) (all []target) {
	add := func(what string, f format, ours results.Sample, p peer, r relation, bound float64) {
		all = append(all, target{what, f, ours, p, r, bound})
	}
	timeOf := func(what, level, engine string) results.Sample {
		return s.Sample(physicsName(what, level, engine), "ns/op")
	}
	move := func(level string, bound float64) {
		add("move, "+code(level), duration, timeOf("Move", level, "salient"), peer{"Jolt", timeOf("Move", level, "jolt")}, fasterAtLeast, bound)
	}
	move("battlefield", 10)
	move("zdm2", 6)
	for _, level := range []string{"battlefield", "zdm2"} {
		add("ray, "+code(level), duration, timeOf("Ray", level, "salient"), peer{"Embree", timeOf("Ray", level, "embree")}, timesAtMost, 1.5)
	}

	moves := peer{"128 Jolt moves", timeOf("Move", "battlefield", "jolt").Times(128)}
	for _, name := range maps.Names() {
		add("server's CPU per tick, "+code(name), duration, s.Sample(matchName(name), "cpu-ns/tick"), moves, timesAtMost, 1.0/4)
	}
	add("physics tick, 2,000 rays and 50 grenades", duration, s.Sample("PhysicsTick/players=128/rays=2000/grenades=50", "ns/op"), moves, timesAtMost, 1.0/8)
	add("physics tick, 5,000 rays", duration, s.Sample("PhysicsTick/players=128/rays=5000/grenades=0", "ns/op"), moves, timesAtMost, 1.0/4)

	tail := func(what, name string) {
		add("p99 tick, "+what, duration, s.Sample(name, "p99-ns"), peer{"the median", s.Sample(name, "p50-ns")}, timesAtMost, 3)
	}
	for _, name := range maps.Names() {
		tail("full match, "+code(name), matchName(name))
		tail("recorded, "+code(name), tickName(name, 128, 1))
	}
	one := tickName("valley", 512, 1)
	two := tickName("valley", 512, 2)
	tail("recorded, 512 players, two workers", two)
	add("mean tick, 512 players, two workers", duration, s.Sample(two, "ns/op"), peer{}, atMost, tickNs)
	add("two workers against one, 512 players", duration, s.Sample(two, "ns/op"), peer{"one worker", s.Sample(one, "ns/op")}, fasterAtLeast, 1.6)

	level := physicsName("Level", "battlefield", "salient")
	add("`battlefield` in memory", megabytes, s.Sample(level, "heap-B"), peer{}, atMost, 30e6)
	add("`battlefield` bakes in", duration, s.Sample(level, "bake-ns"), peer{}, under, 3e9)
	add("`battlefield` loads in", duration, s.Sample(level, "load-ns"), peer{}, under, 0.3e9)
	add("server's peak resident memory, `valley`", megabytes, s.Sample(matchName("valley"), "peak-resident-B"), peer{}, atMost, 200e6)
	return all
}

// judge compares unrounded medians. runs is the number of runs of the side that had fewer.
func (t target) judge() (ratio, goal string, met bool, runs int) {
	ours, theirs := t.ours.Median, t.peer.Median
	switch t.relation {
	case atMost:
		return "", "≤ " + t.format(t.bound), ours <= t.bound, t.ours.Runs
	case under:
		return "", "< " + t.format(t.bound), ours < t.bound, t.ours.Runs
	case timesAtMost:
		return number(ours/theirs) + "×", fmt.Sprintf("≤ %g×", t.bound), ours/theirs <= t.bound, min(t.ours.Runs, t.peer.Runs)
	default:
		return number(theirs/ours) + "× faster", fmt.Sprintf("≥ %g×", t.bound), theirs/ours >= t.bound, min(t.ours.Runs, t.peer.Runs)
	}
}

func targetTable(s *results.Set) string { return verdictTable(targets(s)) }

func verdictTable(all []target) string {
	var rows [][]string
	measured := false
	for _, t := range all {
		ratio, goal, met, runs := t.judge()
		beside, verdict := "", "**no**"
		if t.peer.Runs > 0 {
			beside = t.peer.name + ": " + t.format.of(t.peer.Sample)
		}
		switch {
		case runs == 0:
			ratio, verdict = "", "not measured"
		case met:
			verdict = "yes"
		}
		measured = measured || t.ours.Runs > 0
		rows = append(rows, []string{t.what, t.format.of(t.ours), beside, ratio, goal, verdict, strconv.Itoa(runs)})
	}
	if !measured {
		return ""
	}
	return table([]string{"", "Salient", "beside", "ratio", "target", "met", "runs"}, rows)
}
