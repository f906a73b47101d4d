package figures

import (
	"image/png"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/salient-net/salient/tools/internal/bench/results"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func canned() *results.Set { return must(results.Load("testdata/results.txt")) }

func realPage() string { return string(must(os.ReadFile("../../../../docs/reference/performance.md"))) }

// rewritten returns a new file that held a page, and its text afterwards.
func rewritten(t *testing.T, page string) (path, text string, err error) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "page.md")
	if err := os.WriteFile(path, []byte(page), 0o600); err != nil {
		t.Fatal(err)
	}
	err = Rewrite(path, canned())
	return path, string(must(os.ReadFile(path))), err
}

// wantLines reads a backquote as a plain one, which a raw string can hold.
func wantLines(t *testing.T, text, lines string) {
	t.Helper()
	for line := range strings.Lines(lines) {
		if !strings.Contains(strings.ReplaceAll(text, "`", "'"), line) {
			t.Errorf("this is missing: %s", line)
		}
	}
	if t.Failed() {
		t.Log(text)
	}
}

func TestVerdicts(t *testing.T) {
	wantLines(t, targetTable(canned()), `
| move, 'battlefield' | 2.00 µs ±5% | Jolt: 40.0 µs ±100% | 20.0× faster | ≥ 10× | yes | 3 |
| move, 'zdm2' | 6.00 µs | Jolt: 30.0 µs | 5.00× faster | ≥ 6× | **no** | 1 |
| ray, 'battlefield' | 600 ns | Embree: 400 ns | 1.50× | ≤ 1.5× | yes | 1 |
| ray, 'zdm2' | 300 ns | | | ≤ 1.5× | not measured | 0 |
| server's CPU per tick, 'valley' | 1.28 ms | 128 Jolt moves: 5.12 ms ±100% | 0.250× | ≤ 0.25× | yes | 3 |
| server's CPU per tick, 'courtyard' | 1.30 ms | 128 Jolt moves: 5.12 ms ±100% | 0.254× | ≤ 0.25× | **no** | 1 |
| physics tick, 2,000 rays and 50 grenades | 700 µs | 128 Jolt moves: 5.12 ms ±100% | 0.137× | ≤ 0.125× | **no** | 1 |
| physics tick, 5,000 rays | 1.20 ms | 128 Jolt moves: 5.12 ms ±100% | 0.234× | ≤ 0.25× | yes | 1 |
| p99 tick, full match, 'courtyard' | 3.10 ms | the median: 1.00 ms | 3.10× | ≤ 3× | **no** | 1 |
| p99 tick, recorded, 'valley' | 3.00 ms | the median: 1.00 ms | 3.00× | ≤ 3× | yes | 1 |
| p99 tick, recorded, 'courtyard' | | | | ≤ 3× | not measured | 0 |
| mean tick, 512 players, two workers | 10.0 ms | | | ≤ 16.7 ms | yes | 1 |
| two workers against one, 512 players | 10.0 ms | one worker: 15.0 ms | 1.50× faster | ≥ 1.6× | **no** | 1 |
| 'battlefield' in memory | 30.0 MB | | | ≤ 30.0 MB | yes | 1 |
| 'battlefield' bakes in | 3.00 s | | | < 3.00 s | **no** | 1 |
| 'battlefield' loads in | 50.0 ms | | | < 300 ms | yes | 1 |
| server's peak resident memory, 'valley' | 210 MB | | | ≤ 200 MB | **no** | 3 |
`)
}

func TestEachScriptFunctionIsJudgedAgainstGodot(t *testing.T) {
	wantLines(t, scriptTable(canned()), `
| 'vectors' | 100 ms | Godot: 400 ms | 4.00× faster | ≥ 2× | yes | 1 |
| 'strings' | 100 ms | Godot: 150 ms | 1.50× faster | ≥ 2× | **no** | 1 |
| 'calls' | | | | ≥ 2× | not measured | 0 |
`)
}

func TestOnlyTheMarkedPartsOfThePageChange(t *testing.T) {
	path, text, err := rewritten(t, realPage())
	if err != nil {
		t.Fatal(err)
	}
	marked := regexp.MustCompile(`(?s)(<!-- bench: \w+ -->).*?<!-- bench: end -->`)
	if marked.ReplaceAllString(text, "$1") != marked.ReplaceAllString(realPage(), "$1") || strings.Contains(text, unmeasured) {
		t.Error("the prose changed, or a part was not written")
	}
	wantLines(t, text, `
| processor | Abacus \| 2 |
| 'battlefield' | Embree | 400 ns | 75,157 | | | 1 |
| 'battlefield' | Salient | 600 ns | 75,157 | 2.00 µs ±5% | 95.8% | 1 |
| triangles | 673,088 |
| 512 | 2 | 10.0 ms | 9.00 ms | 15.0 ms | 150 kbps | 90.0 MB | 1,500 | 1 |
| 5,000 | 1 | 4.00 ms | 4.00 ms | 7.00 ms | 90.0 kbps | 60.0 MB | 300 | 1 |
| ticks dropped | 0, at most 4 | |
| share of them confirmed | 99.95% | |
`)
	images := regexp.MustCompile(`\((images/by-\w+\.png)\)`).FindAllStringSubmatch(text, -1)
	for _, found := range images {
		file := must(os.Open(filepath.Join(filepath.Dir(path), found[1])))
		must(png.DecodeConfig(file))
		file.Close()
	}
	if len(images) != 2 {
		t.Errorf("the page shows %q", images)
	}

	if err := Rewrite(path, &results.Set{}); err != nil {
		t.Fatal(err)
	}
	left := must(os.ReadDir(filepath.Join(filepath.Dir(path), imageFolder)))
	text = string(must(os.ReadFile(path)))
	if strings.Count(text, unmeasured) != len(sections) || len(left) != 0 {
		t.Errorf("with no results, figures stayed: %v\n%s", left, text)
	}
}

func TestAPageWithBrokenMarkersIsLeftAlone(t *testing.T) {
	for _, page := range []string{
		strings.Replace(realPage(), "<!-- bench: targets -->", "", 1),
		strings.Replace(realPage(), closing, "", 1),
		realPage() + "<!-- bench: targets -->\n" + closing,
	} {
		if _, text, err := rewritten(t, page); err == nil || !strings.Contains(err.Error(), "bench: targets") || text != page {
			t.Errorf("got %v", err)
		}
	}
}
