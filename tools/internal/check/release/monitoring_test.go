//go:build linux && cgo

package release

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v4"
)

// A query is PromQL, with a text that may show some of its labels.
type query struct{ Expr, LegendFormat string }

// exported has the values of each label of each metric that some programs have.
type exported map[string]map[string][]string

var (
	series  = regexp.MustCompile(`(?m)^(\w+)(?:\{(.*)\})? `)
	matcher = regexp.MustCompile(`(\w+)(=~?)"((?:[^"\\]|\\.)*)"`)
	// A word is a metric unless it is a function's name or an operator, or is in a list of labels or a range.
	word        = regexp.MustCompile(`\b([a-z_]\w*)(?:\{([^}]*)\}|( by\b| ?\())?`)
	labelList   = regexp.MustCompile(`\b(?:by|on) \(([^)]*)\)`)
	shownLabel  = regexp.MustCompile(`\{\{ ?(?:\$labels\.)?(\w+) ?\}\}`)
	operators   = []string{"and", "or", "unless"}
	scrapeAdded = []string{"instance", "job"}
)

// faults returns what a query names that no program exports.
func (all exported) faults(q query) (faults []string) {
	labels := slices.Clone(scrapeAdded)
	metrics := 0
	for _, found := range word.FindAllStringSubmatch(labelList.ReplaceAllString(q.Expr, "by ()"), -1) {
		name := found[1]
		if found[3] != "" || slices.Contains(operators, name) {
			continue
		}
		metrics++
		values, exists := all[name]
		if !exists {
			faults = append(faults, "the metric "+name)
		}
		for label := range values {
			labels = append(labels, label)
		}
		for _, m := range matcher.FindAllStringSubmatch(found[2], -1) {
			if !slices.Contains(scrapeAdded, m[1]) && !hasValues(values[m[1]], m[3]) {
				faults = append(faults, name+"{"+m[0]+"}")
			}
		}
	}
	for _, found := range slices.Concat(labelList.FindAllStringSubmatch(q.Expr, -1), shownLabel.FindAllStringSubmatch(q.LegendFormat, -1)) {
		for label := range strings.SplitSeq(found[1], ", ") {
			if !slices.Contains(labels, label) {
				faults = append(faults, "the label "+label)
			}
		}
	}
	if metrics == 0 {
		faults = append(faults, "no metric")
	}
	return faults
}

// hasValues reports whether a label has each plain alternative of a matcher. A pattern needs only the label, as one
// such as 5.. is for series that a sound program lacks.
func hasValues(values []string, alternatives string) bool {
	isMissing := func(value string) bool { return value == regexp.QuoteMeta(value) && !slices.Contains(values, value) }
	return values != nil && !slices.ContainsFunc(strings.Split(alternatives, "|"), isMissing)
}

func (all exported) add(text string) {
	for _, line := range series.FindAllStringSubmatch(text, -1) {
		if all[line[1]] == nil {
			all[line[1]] = map[string][]string{}
		}
		for _, label := range matcher.FindAllStringSubmatch(line[2], -1) {
			all[line[1]][label[1]] = append(all[line[1]][label[1]], label[3])
		}
	}
}

func TestAQueryOfWhatNoProgramExportsIsFound(t *testing.T) {
	all := exported{}
	all.add("# TYPE a_total counter\na_total{kind=\"x\"} 1\nb 2\n")
	for want, q := range map[string]query{
		"[]":                        {`sum by (kind) (rate(a_total{kind="x", instance=~"$s"}[5m])) > 0 and on (instance) b`, "{{kind}}"},
		"[the metric c]":            {`rate(a_total[5m]) / c`, ""},
		`[a_total{kind=~"x|y"}]`:    {`a_total{kind=~"x|y"}`, ""},
		`[b{kind="x"}]`:             {`b{kind="x"}`, ""},
		"[the label k the label l]": {`sum by (k) (b)`, "{{ $labels.l }}"},
		"[no metric]":               {`vector(1)`, ""},
	} {
		if got := fmt.Sprint(all.faults(q)); got != want {
			t.Errorf("%s names %s, want %s", q.Expr, got, want)
		}
	}
}

// checkMonitoring holds the dashboard and the alerts of an unpacked archive to promtool, and to its own programs.
func checkMonitoring(t *testing.T, root, folder string) {
	promtool := run(t, root, "tools/scripts/find-promtool")
	alerts := filepath.Join(folder, "monitoring", "alerts.yaml")
	run(t, root, promtool, "check", "rules", "--lint-fatal", alerts)
	run(t, root, promtool, "test", "rules", "server/deploy/monitoring/alerts_test.yaml")

	// promtool parses a query only as a rule.
	queries := readDashboard(t, filepath.Join(folder, "monitoring", "dashboard.json"))
	asRules := "groups:\n- name: dashboard\n  rules:\n"
	for i, q := range queries {
		asRules += fmt.Sprintf("  - {record: query%d, expr: %q}\n", i, q.Expr)
	}
	path := filepath.Join(t.TempDir(), "dashboard.yaml")
	check(t, os.WriteFile(path, []byte(asRules), 0o600))
	run(t, root, promtool, "check", "rules", path)

	all := scrapeFleet(t, folder)
	for _, q := range append(queries, readAlerts(t, alerts)...) {
		if faults := all.faults(q); faults != nil {
			t.Errorf("%s names %s, which no program exports", q.Expr, strings.Join(faults, " and "))
		}
	}
}

func readDashboard(t *testing.T, path string) (queries []query) {
	var dashboard struct {
		Templating struct {
			List []struct{ Type, Query string }
		}
		Panels []struct {
			Type, Title string
			Targets     []query
		}
	}
	text, err := os.ReadFile(path)
	check(t, err)
	check(t, json.Unmarshal([]byte(strings.ReplaceAll(string(text), "$__rate_interval", "5m")), &dashboard))
	for _, variable := range dashboard.Templating.List {
		if variable.Type == "query" {
			expr := regexp.MustCompile(`^label_values\((.+), (\w+)\)$`).ReplaceAllString(variable.Query, "count by ($2) ($1)")
			queries = append(queries, query{Expr: expr})
		}
	}
	for _, panel := range dashboard.Panels {
		if len(panel.Targets) == 0 && panel.Type != "row" {
			t.Errorf("the panel %q has no query", panel.Title)
		}
		queries = append(queries, panel.Targets...)
	}
	return queries
}

func readAlerts(t *testing.T, path string) (queries []query) {
	var file struct {
		Groups []struct {
			Rules []struct {
				Expr        string
				Annotations struct{ Summary string }
			}
		}
	}
	text, err := os.ReadFile(path)
	check(t, err)
	check(t, yaml.Unmarshal(text, &file))
	for _, group := range file.Groups {
		for _, rule := range group.Rules {
			queries = append(queries, query{rule.Expr, rule.Annotations.Summary})
		}
	}
	if queries == nil {
		t.Fatal("there are no alerts")
	}
	return queries
}

// scrapeFleet returns the metrics of a lobby, a relay, and a server of theirs on which bots play.
func scrapeFleet(t *testing.T, folder string) exported {
	const anyPort, credential = "127.0.0.1:0", "a-credential-for-this-check-alone"
	work := t.TempDir()
	start := func(program string, args ...string) (logged func(pattern string) string) {
		log, err := os.Create(filepath.Join(work, program+".log"))
		check(t, err)
		defer log.Close()
		cmd := exec.CommandContext(t.Context(), filepath.Join(folder, program), args...)
		cmd.Dir = work
		cmd.Stderr = log
		check(t, cmd.Start())
		t.Cleanup(func() { _ = cmd.Wait() }) // the end of the test has killed it
		read := func() string {
			text, _ := os.ReadFile(log.Name())
			return string(text)
		}
		return func(pattern string) string { return await(t, pattern, read) }
	}
	lobby := start("salient-lobby", "--listen", anyPort, "--metrics", anyPort, "--server-credential", credential)
	url := lobby(`url=(http://[\d.:]+)`)
	relay := start("salient-voice", "--listen", anyPort, "--metrics", anyPort, "--credential", credential)
	server := start("salient-server", "--listen", anyPort, "--metrics", anyPort, "--admin=off", "--state=state", "--map=courtyard",
		"--record=match.replay", "--lobby", url, "--lobby-credential", credential, "--voice-listen=off")
	start("salient", "bots", "--lobby", url, "--count=2", "--duration=2m")

	all := exported{"up": {}} // Prometheus makes this one itself
	for last, logged := range map[string]func(string) string{"salient_round_trip_seconds": server, "salient_lobby_requests_total": lobby, "salient_voice_up": relay} {
		address := logged(`metrics(?:" at=|=http://)([\d.:]+)`)
		all.add(await(t, `(?s)^(.*\n`+last+`.*)$`, func() string {
			response, err := http.Get("http://" + address + "/metrics")
			check(t, err)
			defer response.Body.Close()
			body, err := io.ReadAll(response.Body)
			check(t, err)
			return string(body)
		}))
	}
	return all
}

// await returns a pattern's group, once some text has it. Its deadline only keeps a failure from hanging.
func await(t *testing.T, pattern string, read func() string) string {
	t.Helper()
	wanted := regexp.MustCompile(pattern)
	for began := time.Now(); ; time.Sleep(50 * time.Millisecond) {
		text := read()
		if found := wanted.FindStringSubmatch(text); found != nil {
			return found[1]
		}
		if time.Since(began) > time.Minute {
			t.Fatalf("there is no %s in:\n%s", pattern, text)
		}
	}
}
