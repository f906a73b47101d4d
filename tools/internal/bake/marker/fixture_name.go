package marker

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/salient-net/salient/tools/internal/bake/label"
)

// fixturePrefix marks an object as a fixture. Unlike "door", it is never part of a scenery object's name by
// accident, and no exporter changes it.
const fixturePrefix = "salient_"

// A setting is a word of a fixture's name, with N in place of its number.
type setting string

const (
	travelUp setting = "Nm"
	travelX  setting = "xNm"
	travelZ  setting = "zNm"
	turn     setting = "Ndeg"
	duration setting = "Ns"
	pause    setting = "pauseNs"
	health   setting = "Nhp"
	flip     setting = "flip"
	locked   setting = "locked"
)

var settingsOf = map[string][]setting{
	"ladder":       nil,
	"trigger":      nil,
	"water":        {travelUp},
	"door":         {turn, travelUp, travelX, travelZ, duration, pause, flip, locked},
	"lift":         {travelUp, travelX, travelZ, duration, pause, locked},
	"bridge":       {turn, travelUp, travelX, travelZ, duration, pause, flip, locked},
	"destructible": {health},
	"vehicle":      {flip},
}

var (
	// copyNumber matches the suffix that Blender adds to a copy's name. Settings end in a unit, so it never
	// matches part of one.
	copyNumber = regexp.MustCompile(`\.\d+$`)
	quantity   = regexp.MustCompile(`^(x|z|pause|)([-+]?[\d.,]*\d)([a-z]+)$`)
)

// A fixtureName is an object's name of the form salient_KIND_WORD_WORD, taken apart.
type fixtureName struct {
	kind string
	// name is the words that are not settings.
	name     string
	settings map[setting]float32
}

func isFixture(name string) bool {
	return len(name) >= len(fixturePrefix) && strings.EqualFold(name[:len(fixturePrefix)], fixturePrefix)
}

func parseFixtureName(text string) (fixtureName, error) {
	words := strings.FieldsFunc(text[len(fixturePrefix):], func(r rune) bool { return r == '_' || r == ' ' })
	f := fixtureName{settings: map[setting]float32{}}
	if len(words) > 0 {
		f.kind = strings.ToLower(copyNumber.ReplaceAllString(words[0], ""))
	}
	allowed, known := settingsOf[f.kind]
	if !known {
		return f, errors.New("after " + fixturePrefix + " must come ladder, trigger, door, lift, bridge, destructible, vehicle or water")
	}
	var name []string
	for _, word := range words[1:] {
		word = copyNumber.ReplaceAllString(word, "")
		s, value, err := parseSetting(strings.ToLower(word))
		_, repeated := f.settings[s]
		switch {
		case err != nil:
			return f, err
		case s == "":
			name = append(name, word)
		case !slices.Contains(allowed, s):
			return f, fmt.Errorf("%.40q is no setting of a %s, which has %v", word, f.kind, allowed)
		case repeated:
			return f, fmt.Errorf("it has the setting %s twice", s)
		default:
			f.settings[s] = value
		}
	}
	f.name = label.Of(strings.Join(name, "_"))
	return f, nil
}

// parseSetting parses one word of a fixture's name. It returns an empty setting if the word is not one.
func parseSetting(word string) (setting, float32, error) {
	if s := setting(word); s == flip || s == locked {
		return s, 1, nil
	}
	parts := quantity.FindStringSubmatch(word)
	if parts == nil {
		return "", 0, nil
	}
	value, err := strconv.ParseFloat(parts[2], 64)
	if err != nil {
		return "", 0, fmt.Errorf("%.40q is not a number; write one as 1.5, with no comma", parts[2])
	}
	return setting(parts[1] + "N" + parts[3]), float32(value), nil
}

func (f fixtureName) has(s setting) bool {
	_, given := f.settings[s]
	return given
}

func (f fixtureName) valueOr(s setting, usual float32) float32 {
	if f.has(s) {
		return f.settings[s]
	}
	return usual
}
