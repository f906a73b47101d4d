package bans

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"github.com/salient-net/salient/core/common/textfile"
	"github.com/salient-net/salient/core/netcode/credential"
	"github.com/salient-net/salient/server/internal/ops/statefile"
)

const (
	// fileVersion is the newest. Version 1 has only bans of IPv4 addresses, and a file stays at it while it can.
	fileVersion = 2
	// maxFileBytes is enough for MaxEntries entries, with every text at its limit and escaped.
	maxFileBytes = 128 << 20
)

// A document is what a file holds.
type document struct {
	version int
	entries []Entry
	// tables has the text of each [[table]]. They are the last of the entries: any others are from an inline list.
	tables [][]byte
	// text is the file as UTF-8 with \n line ends, or nil if there is none. crlf is set if it had Windows line
	// ends.
	text []byte
	crlf bool
}

// A row is an Entry as the file has it.
type row struct {
	Identity string    `toml:"identity,omitempty"`
	Address  string    `toml:"address,omitempty"`
	Name     string    `toml:"name,omitempty"`
	Reason   string    `toml:"reason,omitempty"`
	By       string    `toml:"by,omitempty"`
	Since    time.Time `toml:"since,omitzero"`
	Until    time.Time `toml:"until,omitzero"`
}

// reread returns the document that the path has now. It treats a missing file as an empty list.
func (d document) reread(path string) (document, error) {
	file, err := statefile.Read(path, maxFileBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return document{}, nil
	} else if err != nil {
		return document{}, err
	}
	return d.reparse(path, file)
}

// reparse returns the document that a file holds. It parses each table alone, and only if d lacks it, so that one more
// ban costs little in a list of any length.
func (d document) reparse(path string, file []byte) (document, error) {
	text, err := textfile.Decode(path, file, maxFileBytes)
	if err != nil {
		return document{}, err
	}
	crlf := bytes.Contains(file, []byte("\r"))
	if d.text != nil && bytes.Equal(text, d.text) {
		d.crlf = crlf
		return d, nil
	}
	head, tables := splitTables(text)
	next := document{tables: tables, text: text, crlf: crlf}
	next.version, next.entries, err = parseHead(path, head)
	if err != nil {
		return document{}, err
	}
	if count := len(next.entries) + len(tables); count > MaxEntries {
		return document{}, fmt.Errorf("%s has %d entries; the limit is %d", path, count, MaxEntries)
	}
	known := make(map[string]int, len(d.tables))
	for i, table := range d.tables {
		known[string(table)] = len(d.entries) - len(d.tables) + i
	}
	next.entries = slices.Grow(next.entries, len(tables))
	before := len(head)
	for _, table := range tables {
		if i, ok := known[string(table)]; ok {
			next.entries = append(next.entries, d.entries[i])
		} else {
			next.entries, err = appendTable(next.entries, path, table, text[:before])
		}
		if err != nil {
			return document{}, err
		}
		before += len(table)
	}
	return next, nil
}

// parseHead reads what comes before the first [[table]].
func parseHead(path string, text []byte) (version int, entries []Entry, err error) {
	root, err := textfile.ParseTOML(path, text, maxFileBytes)
	if err != nil {
		return 0, nil, err
	}
	// An editor that is halfway through saving must not lift every ban.
	if root.Get("version") == nil {
		return 0, nil, fmt.Errorf("%s:1: the file must start with version = %d", path, fileVersion)
	}
	if version, err = root.Version(fileVersion); err != nil {
		return 0, nil, err
	}
	entries, err = parseLists(root.Without("version"))
	return version, entries, err
}

// appendTable reads one [[table]]. before is the file up to there, from which an error gets its place.
func appendTable(entries []Entry, path string, table, before []byte) ([]Entry, error) {
	var found []Entry
	root, err := textfile.ParseTOML(path, table, maxFileBytes)
	if err == nil {
		found, err = parseLists(root)
	}
	if fault, ok := errors.AsType[*textfile.Error](err); ok {
		fault.Line = max(fault.Line, 1) + bytes.Count(before, []byte("\n"))
		if kind, rest, ok := strings.Cut(fault.Key, "[0]"); ok {
			earlier := slices.DeleteFunc(entries, func(e Entry) bool { return e.Kind != Kind(kind) })
			fault.Key = fmt.Sprintf("%s[%d]%s", kind, len(earlier), rest)
		}
	}
	return append(entries, found...), err
}

func parseLists(root *textfile.Node) (entries []Entry, err error) {
	for _, list := range root.Children {
		if !slices.Contains(Kinds, Kind(list.Name)) || list.Kind != textfile.List {
			return nil, list.Errorf("is out of place: each entry starts with the line [[ban]], [[mute]] or [[vip]]")
		}
		for _, table := range list.Children {
			entry, err := parseEntry(Kind(list.Name), table)
			if err != nil {
				return nil, err
			}
			entries = append(entries, entry)
		}
	}
	return entries, nil
}

func parseEntry(kind Kind, table *textfile.Node) (Entry, error) {
	var r row
	if err := textfile.FieldOf(&r).Bind(table); err != nil {
		return Entry{}, err
	}
	hasIdentity, hasAddress := table.Get("identity") != nil, table.Get("address") != nil
	switch {
	case kind != Ban && hasAddress:
		return Entry{}, table.Get("address").Errorf("is refused: only a ban goes by address")
	case kind != Ban && !hasIdentity:
		return Entry{}, table.Errorf("has no identity")
	case !hasIdentity && !hasAddress:
		return Entry{}, table.Errorf("has no address and no identity")
	}
	e := Entry{Kind: kind, Name: r.Name, Reason: r.Reason, By: r.By, Since: r.Since, Until: r.Until}
	var identityErr, addressErr error
	if hasIdentity {
		e.Identity, identityErr = credential.ParseIdentity(r.Identity)
	}
	if hasAddress {
		e.Address, addressErr = ParseAddress(strings.TrimSpace(r.Address))
	}
	refuse := func(key string, why error) error {
		if why == nil {
			return nil
		}
		return table.Get(key).Errorf("is refused: %v", why)
	}
	return e, cmp.Or(refuse("identity", identityErr), refuse("address", addressErr),
		refuse("name", CheckText("it", e.Name)), refuse("reason", CheckText("it", e.Reason)), refuse("by", CheckText("it", e.By)))
}

func encode(e Entry) ([]byte, error) {
	r := row{Identity: e.Identity, Name: e.Name, Reason: e.Reason, By: e.By, Since: e.Since, Until: e.Until}
	if e.Address.IsValid() {
		r.Address = e.Address.String()
	}
	return toml.Marshal(map[Kind][]row{e.Kind: {r}})
}

// needsVersion2 reports whether version 1 has no place for an entry.
func needsVersion2(e Entry) bool { return e.Identity != "" || e.By != "" || e.Address.Addr().Is6() }

// write edits the document to hold some entries, saves it to the path, and returns the edited document.
func (d document) write(path string, entries []Entry) (document, error) {
	text := d.text
	if text == nil {
		text = []byte("version = 1\n")
	}
	raiseVersion := d.version < fileVersion && slices.ContainsFunc(entries, needsVersion2)
	file, err := rewrite(text, d.entries, entries, raiseVersion)
	if err != nil {
		return document{}, err
	}
	if d.crlf {
		file = bytes.ReplaceAll(file, []byte("\n"), []byte("\r\n"))
	}
	// Never save a file that cannot be read back, such as one over the limit: it would stop the next start.
	written, err := d.reparse(path, file)
	if err != nil {
		return document{}, err
	}
	// Write through a symbolic link, so that a list which several folders share stays shared.
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return written, statefile.Replace(path, file)
}
