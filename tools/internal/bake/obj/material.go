package obj

import (
	"fmt"
	"math"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/tools/internal/bake/label"
)

const (
	maxLibraries    = 64
	maxLibraryBytes = 16 << 20

	// plainName is the surface of faces with no material. spareName is the surface that further materials share
	// once the level's limit is reached.
	plainName, spareName = "default", "other"
)

// materials numbers the materials in the order in which faces first use them.
type materials struct {
	names     []string
	libraries []string
	// name is the material in use. Its index is looked up only when a face needs it.
	name     string
	index    uint8
	resolved bool
}

func (m *materials) use(name string) {
	m.name = name
	m.resolved = false
}

func (m *materials) current() uint8 {
	if !m.resolved {
		i := slices.Index(m.names, m.name)
		if i < 0 {
			i = min(len(m.names), level.MaxSurfaces-1)
			if i == len(m.names) {
				m.names = append(m.names, m.name)
			} else {
				m.names[i] = spareName
			}
		}
		m.index = uint8(i)
		m.resolved = true
	}
	return m.index
}

// addLibrary tries the text both as one file name with spaces and as several names, since exporters differ.
func (m *materials) addLibrary(text string) {
	for _, name := range append([]string{text}, strings.Fields(text)...) {
		// A folder in the name is usually one on the author's machine. Dropping it also keeps an OBJ
		// from reading files elsewhere.
		name = path.Base(strings.ReplaceAll(strings.Trim(name, `"`), `\`, "/"))
		if len(m.libraries) < maxLibraries && !slices.Contains(m.libraries, name) {
			m.libraries = append(m.libraries, name)
		}
	}
}

// surfaces returns a surface for each material, with its colour from the libraries beside the OBJ file.
func (m *materials) surfaces(objPath string, warn func(location, text string)) []level.Surface {
	surfaces := make([]level.Surface, len(m.names))
	for i, name := range m.names {
		surfaces[i] = level.Surface{Name: label.Of(name), Color: label.ColorOf(name)}
		if name == "" {
			surfaces[i] = level.Surface{Name: plainName, Color: label.PlainColor}
		}
	}
	// Colours are only for show, so a library that is missing or broken is no error.
	var failures []error
	for _, library := range m.libraries {
		if err := m.readColors(surfaces, filepath.Join(filepath.Dir(objPath), library), warn); err != nil {
			failures = append(failures, err)
		}
	}
	if len(failures) > 0 && len(failures) == len(m.libraries) && slices.ContainsFunc(m.names, func(name string) bool { return name != "" }) {
		warn(objPath, fmt.Sprintf("its materials get colours by their names, as %.80q cannot be read from the same folder: %v", m.libraries[0], failures[0]))
	}
	return surfaces
}

// readColors sets the surfaces' colours from one library, and warns of the first colour that it cannot parse.
func (m *materials) readColors(surfaces []level.Surface, library string, warn func(location, text string)) error {
	f, err := open(library, maxLibraryBytes)
	if err != nil {
		return err
	}
	defer f.Close()
	lines, err := newLines(f)
	if err != nil {
		return err
	}
	for i, warned := -1, false; lines.next(); {
		switch keyword, rest := cutWord(lines.text); string(keyword) {
		case "newmtl":
			i = slices.Index(m.names, string(rest))
		case "Kd":
			switch color, err := parseColor(rest); {
			case i < 0:
			case err == nil:
				surfaces[i].Color = color
			case !warned:
				warned = true
				warn(fmt.Sprintf("%s:%d", library, lines.number), fmt.Sprintf("%.80q gets a colour by its name, as its Kd cannot be read: %v", m.names[i], err))
			}
		}
	}
	return lines.err
}

// parseColor reads red, green and blue from 0 to 1, or one number for a grey.
func parseColor(text []byte) (color uint32, err error) {
	word, rest := cutWord(text)
	for range 3 {
		value, err := parseNumber(word)
		if err != nil {
			return 0, err
		}
		color = color<<8 | uint32(math.Round(geom.Clamp(value, 0, 1)*255))
		if len(rest) > 0 {
			word, rest = cutWord(rest)
		}
	}
	return color, nil
}
