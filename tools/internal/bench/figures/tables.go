package figures

import (
	"strconv"
	"strings"

	"github.com/salient-net/salient/tools/internal/bench/results"
)

func machineTable(s *results.Set) string {
	var rows [][]string
	for _, row := range [][2]string{
		{"cpu", "processor"}, {"cores", "cores"}, {"memory", "memory"}, {"system", "system"}, {"go", "Go"},
		{"embree", "Embree"}, {"jolt", "Jolt"}, {"rapier", "Rapier"}, {"gdscript", "Godot, for GDScript"},
		{"commit", "Salient's commit"}, {"date", "date"},
	} {
		if said := s.Descriptions(row[0]); said != nil {
			rows = append(rows, []string{row[1], strings.Join(said, "; ")})
		}
	}
	return table([]string{"", ""}, rows)
}

func levels(s *results.Set) []string { return s.Matches(physicsName("Ray", "([^/]+)", "[^/]+")) }

func physicsTable(s *results.Set) string {
	var rows [][]string
	for _, level := range levels(s) {
		for _, engine := range []string{"Embree", "Jolt", "Rapier", "Salient"} {
			ray := physicsName("Ray", level, strings.ToLower(engine))
			move := physicsName("Move", level, strings.ToLower(engine))
			if took := s.Sample(ray, "ns/op"); took.Runs > 0 {
				rows = append(rows, []string{
					code(level), engine, format(duration).of(took), format(count).of(s.Sample(ray, "hits")),
					format(duration).of(s.Sample(move, "ns/op")), format(percent).of(s.Sample(move, "grounded")), strconv.Itoa(took.Runs),
				})
			}
		}
	}
	return table([]string{"level", "engine", "ray", "rays that hit", "move", "time grounded", "runs"}, rows)
}

// A line is one figure of a benchmark.
type line struct {
	what, unit string
	format     format
}

// columns makes a table with a column for each benchmark.
func columns(s *results.Set, heads []string, nameOf func(head string) string, lines []line) string {
	if len(heads) == 0 {
		return ""
	}
	head, rows := []string{""}, make([][]string, len(lines))
	for _, h := range heads {
		head = append(head, code(h))
	}
	for i, l := range lines {
		rows[i] = []string{l.what}
		for _, h := range heads {
			rows[i] = append(rows[i], l.format.of(s.Sample(nameOf(h), l.unit)))
		}
	}
	return table(head, rows)
}

func levelTable(s *results.Set) string {
	nameOf := func(level string) string { return physicsName("Level", level, "salient") }
	return columns(s, s.Matches(nameOf("([^/]+)")), nameOf, []line{
		{"triangles", "triangles", count},
		{"Salient bakes it in", "bake-ns", duration},
		{"loads it in", "load-ns", duration},
		{"and holds it in", "heap-B", megabytes},
		{"rays that differ from Embree's by over 1 cm", "mismatches", count},
	})
}

func matchTable(s *results.Set) string {
	return columns(s, s.Matches(matchName("([^/]+)")), matchName, []line{
		{"server's CPU per tick, user and system", "cpu-ns/tick", duration},
		{"tick loop, median", "p50-ns", duration},
		{"tick loop, 99th percentile", "p99-ns", duration},
		{"ticks a second", "ticks/s", number},
		{"ticks dropped", "dropped-ticks", count},
		{"kills a minute", "kills/min", count},
		{"datagrams received, per bot per second", "datagrams/bot/s", count},
		{"resident memory", "resident-B", megabytes},
		{"resident memory, at its peak", "peak-resident-B", megabytes},
		{"bots connected at the end", "connected", count},
		{"down per client, mean", "down-kbps", kbps},
		{"down per client, worst", "worst-down-kbps", kbps},
		{"up per client", "up-kbps", kbps},
		{"players and entities known to a client", "entities", count},
		{"bytes per moving entity per snapshot", "B/moving-entity", number},
		{"predicted ticks corrected; deaths, spawns and passengers aside", "corrections/tick", percent},
		{"hits seen", "hits-seen", count},
		{"share of them confirmed", "confirmed/hit", func(share float64) string { return strconv.FormatFloat(100*share, 'f', 2, 64) + "%" }},
		{"further hits on or by the already dead", "hits-on-the-dead", count},
	})
}
