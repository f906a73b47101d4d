package bans

import (
	"bytes"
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
	// maxFileBytes holds MaxBans with every text at its limit and escaped.
	maxFileBytes = 8 << 20
)

// A document is what a file holds.
type document struct {
	bans []Ban
	// text is UTF-8 with plain line ends, and nil if there is no file. crlf is set if the file has Windows' own.
	text []byte
	crlf bool
}

type entry struct {
	Address string    `toml:"address"`
	Name    string    `toml:"name,omitempty"`
	Reason  string    `toml:"reason,omitempty"`
	Since   time.Time `toml:"since,omitzero"`
	Until   time.Time `toml:"until,omitzero"`
}

// readFile takes a missing file for an empty list.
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
	d, err := textfile.ParseTOML(path, text, maxFileBytes)
	if err != nil {
		return nil, err
	}
	// An editor that is halfway through saving must not lift every ban.
	if d.Tree["version"] == nil {
		return nil, fmt.Errorf("%s:1: the file must start with version = %d", path, fileVersion)
	}
	if _, err := d.Version(fileVersion); err != nil {
		return nil, err
	}
	tables, isList := d.Tree["ban"].([]any)
	for _, key := range d.InOrder("", d.Tree) {
		if key != "ban" || !isList {
			return nil, d.Fault(key, "is out of place: each ban starts with the line [[ban]]")
		}
	}
	if len(tables) > MaxBans {
		return nil, fmt.Errorf("%s has %d bans; the limit is %d", path, len(tables), MaxBans)
	}
	bans := make([]Ban, len(tables))
	for i, value := range tables {
		table, _ := value.(map[string]any)
		place := fmt.Sprintf("ban[%d]", i)
		for _, key := range d.InOrder(place, table) {
			if err := bans[i].set(key, table[key]); err != nil {
				return nil, d.Fault(textfile.Join(place, key), "%v", err)
			}
		}
		if !bans[i].Address.IsValid() {
			return nil, d.Fault(place, "has no address")
		}
	}
	return bans, nil
}

// set's errors complete a sentence that starts with the key.
func (b *Ban) set(key string, value any) (err error) {
	text, isText := value.(string)
	switch {
	case key == "since":
		b.Since, err = timeOf(value)
	case key == "until":
		b.Until, err = timeOf(value)
	case key != "address" && key != "name" && key != "reason":
		err = errors.New("is not a known key; those here are address, name, reason, since, until")
	case !isText:
		err = fmt.Errorf("is %s, and must be text in quotes", textfile.Describe(value))
	case key == "address":
		b.Address, err = ParseAddress(strings.TrimSpace(text))
		if err != nil {
			err = fmt.Errorf("is refused: %w", err)
		}
	case key == "name":
		b.Name, err = text, CheckText("is refused: it", text)
	default:
		b.Reason, err = text, CheckText("is refused: it", text)
	}
	return err
}

// timeOf takes a time with no zone for UTC, so that servers agree wherever they are.
func timeOf(value any) (time.Time, error) {
	switch v := value.(type) {
	case time.Time:
		return v, nil
	case toml.LocalDateTime:
		return v.AsTime(time.UTC), nil
	case toml.LocalDate:
		return v.AsTime(time.UTC), nil
	}
	return time.Time{}, fmt.Errorf("is %s, and must be a date or a time with no quotes, as 2030-01-31 or 2030-01-31T18:00:00Z", textfile.Describe(value))
}

func encode(b Ban) ([]byte, error) {
	return toml.Marshal(map[string][]entry{"ban": {{b.Address.String(), b.Name, b.Reason, b.Since, b.Until}}})
}

// write replaces the file with this document, changed to hold bans, and returns that.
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
	// A file that could not be read again, as one over the limit, would stop the next start.
	written, err := parseDocument(path, file)
	if err != nil {
		return document{}, err
	}
	// A link to a list that several folders share stays a link.
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return written, statefile.Replace(path, file)
}
