package results

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func load(t *testing.T, text string) (*Set, string, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "bench.txt")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	s, err := Load(path)
	return s, path, err
}

func TestMediansOfWhatGoTestPrints(t *testing.T) {
	s, _, err := load(t, `cpu: Abacus
BenchmarkTick/workers=1-2   	1	90 ns/op	4 p99-ns
BenchmarkTick/workers=2-2   	1	7 ns/op
BenchmarkTick/workers=1-2   	1	10 ns/op	1 p99-ns
BenchmarkTick/workers=1     	1	20 ns/op
PASS
`)
	if err != nil {
		t.Fatal(err)
	}
	for unit, want := range map[string]Sample{"ns/op": {20, 10, 90, 3}, "p99-ns": {2.5, 1, 4, 2}, "heap-B": {}} {
		if got := s.Sample("Tick/workers=1", unit); got != want {
			t.Errorf("%s is %v, not %v", unit, got, want)
		}
	}
	if got := s.Matches(`Tick/workers=(\d+)`); !slices.Equal(got, []string{"1", "2"}) {
		t.Errorf("the workers are %q", got)
	}
}

func TestNewRunsReplaceOnlyTheirOwnBenchmark(t *testing.T) {
	s, path, err := load(t, "commit: old\nBenchmarkRay 1 500 ns/op\nBenchmarkMove 1 900 ns/op\nBenchmarkRay 1 600 ns/op\n")
	if err != nil {
		t.Fatal(err)
	}
	s.Add(Result{Name: "Ray", Values: map[string]float64{"ns/op": 100}})
	s.Describe("commit", "new")
	s.Add(Result{Name: "Ray", Values: map[string]float64{"ns/op": 3e7}})
	if err := s.Save(path); err != nil {
		t.Fatal(err)
	}
	if s, err = Load(path); err != nil {
		t.Fatal(err)
	}
	ray := s.Sample("Ray", "ns/op")
	move := s.Sample("Move", "ns/op")
	commits := s.Descriptions("commit")
	if ray != (Sample{15000050, 100, 3e7, 2}) || move != (Sample{900, 900, 900, 1}) || !slices.Equal(commits, []string{"old", "new"}) {
		t.Errorf("got %v and %v, of %q", ray, move, commits)
	}
}

func TestABrokenLineIsNamed(t *testing.T) {
	if _, _, err := load(t, "BenchmarkRay 1 5 ns/op\nBenchmarkRay 1 fast ns/op\n"); err == nil || !strings.Contains(err.Error(), "bench.txt:2") {
		t.Errorf("got %v", err)
	}
}
