package stream

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"net/netip"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/salient-net/salient/server/internal/match/evidence"
)

// A Record is an event with its place in the stream and in the replay.
type Record struct {
	// Cursor rises by one with each record, also over restarts.
	Cursor uint64    `json:"cursor"`
	Time   time.Time `json:"time"`
	// Match is the cursor of the match's first record.
	Match uint64 `json:"match,omitzero"`
	// Replay is the name of the match's file, if it is being recorded. Tick counts from that file's start.
	Replay string `json:"replay,omitzero"`
	Tick   uint32 `json:"tick"`
	evidence.Event
}

// WithoutAddresses returns the record as it is shown to those who may not know where players are.
func (r Record) WithoutAddresses() Record {
	r.Player.Address = netip.Addr{}
	r.Target.Address = netip.Addr{}
	return r
}

// line returns the record as a file has it.
func (r Record) line() []byte {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false) // so that a search of the file finds what was typed
	if err := encoder.Encode(r); err != nil {
		// A number that is not finite must not cost the whole record.
		r.DistanceM = 0
		r.Details = map[string]any{"details": fmt.Sprint(r.Details)}
		_ = encoder.Encode(r)
	}
	return line.Bytes()
}

// String returns the record as one line. Whatever a user may have written is quoted, with line ends and invisible
// characters escaped, so that it cannot pass for another field or record.
func (r Record) String() string {
	var line strings.Builder
	fmt.Fprint(&line, r.Time.UTC().Format(time.DateTime), " ", r.Kind)
	if r.Action != "" {
		fmt.Fprint(&line, " ", r.Action)
	}
	if r.Admin != "" {
		fmt.Fprintf(&line, " by %q", r.Admin)
	}
	writePerson(&line, " ", r.Player)
	writePerson(&line, " -> ", r.Target)
	if r.Text != "" {
		fmt.Fprintf(&line, ": %q", r.Text)
	}
	if r.Weapon != "" {
		fmt.Fprintf(&line, " weapon=%q", r.Weapon)
	}
	if r.DistanceM > 0 {
		fmt.Fprintf(&line, " distance_m=%.0f", r.DistanceM)
	}
	if r.Headshot {
		line.WriteString(" headshot")
	}
	for _, key := range slices.Sorted(maps.Keys(r.Details)) {
		fmt.Fprintf(&line, " %s=%s", key, detailText(r.Details[key]))
	}
	if r.Replay != "" {
		fmt.Fprintf(&line, " [%q tick %d]", filepath.Base(r.Replay), r.Tick)
	}
	return line.String()
}

func writePerson(line *strings.Builder, prefix string, p evidence.Person) {
	if p == (evidence.Person{}) {
		return
	}
	var parts []string
	if p.Name != "" {
		parts = append(parts, fmt.Sprintf("%q", p.Name))
	}
	if p.Identity != "" {
		quoted := fmt.Sprintf("%q", p.Identity)
		parts = append(parts, "("+quoted[1:len(quoted)-1]+")")
	}
	if p.Bot {
		parts = append(parts, "(bot)")
	}
	if p.Address.IsValid() {
		parts = append(parts, "from "+p.Address.String())
	}
	line.WriteString(prefix + strings.Join(parts, " "))
}

// detailText spells a value the same whether it comes from memory or from a file.
func detailText(value any) string {
	encoded, _ := json.Marshal(value) // what fails is shown as empty
	var decoded any
	_ = json.Unmarshal(encoded, &decoded)
	switch decoded.(type) {
	case bool, float64:
		return string(encoded)
	default:
		return fmt.Sprintf("%q", fmt.Sprint(decoded))
	}
}
