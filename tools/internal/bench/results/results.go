// Package results keeps the raw figures of benchmarks in a file of Go's benchmark format, which
// benchstat reads. It knows nothing of what they measure.
package results

import (
	"bytes"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"golang.org/x/perf/benchfmt"

	"github.com/salient-net/salient/core/common/atomicfile"
)

// A Result is one run of one benchmark.
type Result struct {
	// Name has neither the prefix Benchmark nor the processor count that go test appends.
	Name string
	// Values are by unit, as written.
	Values map[string]float64
	config map[string]string
}

// A Set is the results of a file, and those added since. The zero Set is empty.
type Set struct {
	kept, added []Result
	// config is the description that is attached to every added result.
	config map[string]string
}

var processors = regexp.MustCompile(`-\d+$`)

// Scan reports each result as soon as its line is read, and skips all other text. It continues after a malformed
// result, and returns that error at the end, with the source's name.
func Scan(r io.Reader, source string, found func(Result)) (err error) {
	reader := benchfmt.NewReader(r, source)
	for reader.Scan() {
		switch record := reader.Result().(type) {
		case *benchfmt.SyntaxError:
			err = errors.Join(err, record)
		case *benchfmt.Result:
			result := Result{processors.ReplaceAllString(record.Name.String(), ""), map[string]float64{}, map[string]string{}}
			for _, v := range record.Values {
				if v.OrigUnit != "" {
					v.Value = v.OrigValue
					v.Unit = v.OrigUnit
				}
				result.Values[v.Unit] = v.Value
			}
			for _, c := range record.Config {
				result.config[c.Key] = string(c.Value)
			}
			found(result)
		}
	}
	return errors.Join(err, reader.Err())
}

// Load reads a file.
func Load(path string) (*Set, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	s := &Set{}
	return s, Scan(file, path, func(r Result) { s.kept = append(s.kept, r) })
}

// Add records a run. It drops the loaded runs of that benchmark, so that no median mixes two builds.
func (s *Set) Add(r Result) {
	s.kept = slices.DeleteFunc(s.kept, func(old Result) bool { return old.Name == r.Name })
	r.config = s.sharedConfig()
	s.added = append(s.added, r)
}

// Describe attaches a fact, such as the processor, to all results that are added before or after the call.
func (s *Set) Describe(key, value string) {
	if value != "" {
		s.sharedConfig()[key] = value
	}
}

func (s *Set) sharedConfig() map[string]string {
	if s.config == nil {
		s.config = map[string]string{}
	}
	return s.config
}

func (s *Set) all() []Result { return slices.Concat(s.kept, s.added) }

// Empty reports whether there are no results.
func (s *Set) Empty() bool { return len(s.kept)+len(s.added) == 0 }

// Save replaces a file atomically.
func (s *Set) Save(path string) error {
	var text bytes.Buffer
	writer := benchfmt.NewWriter(&text)
	for _, r := range s.all() {
		record := &benchfmt.Result{Name: benchfmt.Name(r.Name), Iters: 1}
		for _, key := range slices.Sorted(maps.Keys(r.config)) {
			record.Config = append(record.Config, benchfmt.Config{Key: key, Value: []byte(r.config[key]), File: true})
		}
		for _, unit := range slices.Sorted(maps.Keys(r.Values)) {
			record.Values = append(record.Values, benchfmt.Value{Value: r.Values[unit], Unit: unit})
		}
		if err := writer.Write(record); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return atomicfile.Write(path, text.Bytes(), 0o644)
}

// distinct returns the different non-empty values of a function over the results, in order.
func (s *Set) distinct(of func(Result) string) (found []string) {
	for _, r := range s.all() {
		if value := of(r); value != "" && !slices.Contains(found, value) {
			found = append(found, value)
		}
	}
	return found
}

// Descriptions returns the values that Describe recorded for a key. Merged runs may have several.
func (s *Set) Descriptions(key string) []string {
	return s.distinct(func(r Result) string { return r.config[key] })
}

// Matches returns the different texts that the one group of a pattern matches in whole names.
func (s *Set) Matches(pattern string) []string {
	whole := regexp.MustCompile("^" + pattern + "$")
	return s.distinct(func(r Result) string {
		if found := whole.FindStringSubmatch(r.Name); found != nil {
			return found[1]
		}
		return ""
	})
}

// A Sample summarizes the runs of one measurement. Runs is zero if it was not measured.
type Sample struct {
	Median, Least, Most float64
	Runs                int
}

// Sample returns one figure of a benchmark.
func (s *Set) Sample(name, unit string) Sample {
	var values []float64
	for _, r := range s.all() {
		if value, ok := r.Values[unit]; ok && r.Name == name {
			values = append(values, value)
		}
	}
	n := len(values)
	if n == 0 {
		return Sample{}
	}
	slices.Sort(values)
	return Sample{Median: (values[(n-1)/2] + values[n/2]) / 2, Least: values[0], Most: values[n-1], Runs: n}
}

// Times returns a sample in another unit. The factor must be positive.
func (s Sample) Times(factor float64) Sample {
	return Sample{s.Median * factor, s.Least * factor, s.Most * factor, s.Runs}
}
