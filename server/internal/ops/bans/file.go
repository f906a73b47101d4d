package bans

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"github.com/salient-net/salient/core/common/textfile"
	"github.com/salient-net/salient/server/internal/ops/statefile"
)

const (
	fileVersion = 1
	// maxFileBytes is enough for MaxBans bans, with every text at its limit and escaped.
	maxFileBytes = 8 << 20
)

// A document is what a file holds.
type document struct {
	bans []Ban
	// text is the file as UTF-8 with \n line ends, or nil if there is none. crlf is set if it had Windows line
	// ends.
	text []byte
	crlf bool
}

// An entry is a Ban as the file has it.
type entry struct {
	Address string    `toml:"address"`
	Name    string    `toml:"name,omitempty"`
	Reason  string    `toml:"reason,omitempty"`
	Since   time.Time `toml:"since,omitzero"`
	Until   time.Time `toml:"until,omitzero"`
}

// readFile treats a missing file as an empty list.
func readFile(path string) (document, error) {
	file, err := statefile.Read(path, maxFileBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return document{}, nil
	} else if err != nil {
		return document{}, err
	}
	return parseDocument(path, file)
}

func parseDocument(path string, file []byte) (document, error) {
	text, err := textfile.Decode(path, file, maxFileBytes)
	if err != nil {
		return document{}, err
	}
	bans, err := parseBans(path, text)
	return document{bans, text, bytes.Contains(file, []byte("\r"))}, err
}

func parseBans(path string, text []byte) ([]Ban, error) {
	root, err := textfile.ParseTOML(path, text, maxFileBytes)
	if err != nil {
		return nil, err
	}
	// An editor that is halfway through saving must not lift every ban.
	if root.Get("version") == nil {
		return nil, fmt.Errorf("%s:1: the file must start with version = %d", path, fileVersion)
	}
	if _, err := root.Version(fileVersion); err != nil {
		return nil, err
	}
	var tables []*textfile.Node
	for _, n := range root.Without("version").Children {
		if n.Name != "ban" || n.Kind != textfile.List {
			return nil, n.Errorf("is out of place: each ban starts with the line [[ban]]")
		}
		tables = n.Children
	}
	if len(tables) > MaxBans {
		return nil, fmt.Errorf("%s has %d bans; the limit is %d", path, len(tables), MaxBans)
	}
	bans := make([]Ban, len(tables))
	for i, table := range tables {
		bans[i], err = parseBan(table)
		if err != nil {
			return nil, err
		}
	}
	return bans, nil
}

func parseBan(table *textfile.Node) (Ban, error) {
	var e entry
	if err := textfile.FieldOf(&e).Bind(table); err != nil {
		return Ban{}, err
	}
	if table.Get("address") == nil {
		return Ban{}, table.Errorf("has no address")
	}
	address, err := ParseAddress(strings.TrimSpace(e.Address))
	refuse := func(key string, why error) error {
		if why == nil {
			return nil
		}
		return table.Get(key).Errorf("is refused: %v", why)
	}
	err = cmp.Or(refuse("address", err), refuse("name", CheckText("it", e.Name)), refuse("reason", CheckText("it", e.Reason)))
	return Ban{address, e.Name, e.Reason, e.Since, e.Until}, err
}

func encode(b Ban) ([]byte, error) {
	return toml.Marshal(map[string][]entry{"ban": {{b.Address.String(), b.Name, b.Reason, b.Since, b.Until}}})
}

// write edits the document to hold bans, saves it to the path, and returns the edited document.
func (d document) write(path string, bans []Ban) (document, error) {
	text := d.text
	if text == nil {
		text = fmt.Appendf(nil, "version = %d\n", fileVersion)
	}
	file, err := rewrite(text, d.bans, bans)
	if err != nil {
		return document{}, err
	}
	if d.crlf {
		file = bytes.ReplaceAll(file, []byte("\n"), []byte("\r\n"))
	}
	// Never save a file that cannot be read back, such as one over the limit: it would stop the next start.
	written, err := parseDocument(path, file)
	if err != nil {
		return document{}, err
	}
	// Write through a symbolic link, so that a list which several folders share stays shared.
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return written, statefile.Replace(path, file)
}
