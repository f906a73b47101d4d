package settings

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/salient-net/salient/core/common/textfile"
)

// maxShownRunes is how much of a value a Change shows.
const maxShownRunes = 200

// Applies says when a change to a setting takes effect.
type Applies string

// The first three are the values of the tag "applies".
const (
	Now       Applies = "now"
	NextMatch Applies = "next_match"
	Restart   Applies = "restart"
	// Overridden is for a change in a file that has no effect, as a variable or a flag sets the key too.
	Overridden Applies = "overridden"
)

func appliesOf(f textfile.Field) Applies { return Applies(f.Tag.Get("applies")) }

// withApplies gives a field a default for its tag "applies". Of two tags with one name, the first counts.
func withApplies(f textfile.Field, byDefault Applies) textfile.Field {
	f.Tag += reflect.StructTag(fmt.Sprintf(" applies:%q", byDefault))
	return f
}

// Keys returns the settings whose changes take effect at some time.
func (s *Settings) Keys(when Applies) (keys []string) {
	for _, f := range s.fields() {
		if appliesOf(f) == when {
			keys = append(keys, f.Key)
		}
	}
	return keys
}

// A Change is one setting that a reload found changed.
type Change struct {
	Key     string  `json:"key"`
	Applies Applies `json:"applies"`
	// From and To are TOML, and may be cut short. They are empty for a file whose content changed, and for a secret
	// unless it was set or removed, which shows as "(hidden)".
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
	// By is the variable or the flag that has Overridden the file.
	By string `json:"by,omitempty"`
}

// Within reports whether the change is to a key, or to a key of a table.
func (c Change) Within(key string) bool { return c.Key == key || strings.HasPrefix(c.Key, key+".") }

// String describes the change for a person.
func (c Change) String() string {
	what := "changed"
	if c.From != c.To {
		what = "changed from " + c.From + " to " + c.To
	}
	when := map[Applies]string{
		Now: "in effect now", NextMatch: "takes effect with the next match", Restart: "needs a restart",
		Overridden: "has no effect, as " + c.By + " overrides the file",
	}
	return c.Key + " " + what + ": " + when[c.Applies]
}

// A Report says what a reload did.
type Report struct {
	// NewMatch means that the reload ended the match, and began another.
	NewMatch bool `json:"changed"`
	// Changes also has those from earlier reloads that still wait for a restart.
	Changes []Change `json:"changes"`
}

// String describes the reload for a person, with a line for each change.
func (r Report) String() string {
	var lines []string
	for _, change := range r.Changes {
		lines = append(lines, change.String())
	}
	if r.NewMatch {
		lines = append(lines, "a new match has begun")
	}
	if lines == nil {
		return "nothing has changed"
	}
	return strings.Join(lines, "\n")
}

// Follow makes s the successor of the settings that are in force, and returns how they differ. Each setting that needs
// a restart keeps its running value in s. The error is for a new value that does not fit with those.
func (s *Settings) Follow(running *Settings) ([]Change, error) {
	before := map[string]textfile.Field{}
	for _, f := range running.fields() {
		before[f.Key] = f
	}
	changes := []Change{}
	var kept []string
	for _, f := range s.fields() {
		old, existed := before[f.Key]
		if !existed { // its mode is new
			continue
		}
		change := Change{Key: f.Key, Applies: appliesOf(f), From: running.literal(old), To: s.literal(f)}
		switch inFile, isOverridden := s.overridden[f.Key]; {
		case f.Key == mapKey && s.rotationNamesMap():
			continue
		case change.From != change.To:
		case isOverridden && inFile != running.overridden[f.Key] && inFile != change.To:
			change = Change{Key: f.Key, Applies: Overridden, By: s.origins[f.Key].place}
		default:
			continue
		}
		if change.Applies == Restart {
			kept = append(kept, f.Key)
		}
		if holdsSecret(f) {
			change.From, change.To = hide(change.From), hide(change.To)
		}
		if change.From == change.To {
			change.From, change.To = "", ""
		}
		change.From, change.To = shorten(change.From), shorten(change.To)
		changes = append(changes, change)
	}
	return changes, s.Keep(running, kept...)
}

// Keep gives some of the server's own settings their running values. The error is for another that does not fit with
// those.
func (s *Settings) Keep(running *Settings, keys ...string) error {
	before := leaves(textfile.FieldOf(running))
	for i, f := range leaves(textfile.FieldOf(s)) {
		if slices.Contains(keys, f.Key) {
			f.Set(before[i].Value)
			s.origins[f.Key] = running.origins[f.Key]
		}
	}
	if err := s.check(); err != nil {
		return fmt.Errorf("%w (the change to %s needs a restart)", err, strings.Join(keys, ", "))
	}
	return nil
}

// hide leaves only whether a secret is set, as a host must see that a password has gone.
func hide(literal string) string {
	if literal == "" || literal == `""` || literal == "[]" {
		return literal
	}
	return "(hidden)"
}

func shorten(text string) string {
	if runes := []rune(text); len(runes) > maxShownRunes {
		return string(runes[:maxShownRunes]) + "..."
	}
	return text
}
