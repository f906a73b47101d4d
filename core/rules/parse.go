package rules

import (
	"bytes"
	_ "embed" // for defaults.toml
	"errors"
	"fmt"
	"slices"

	"github.com/salient-net/salient/core/common/textfile"
)

// MaxFileBytes limits a rules document, comments and all.
const MaxFileBytes = 256 << 10

//go:embed defaults.toml
var defaults []byte

// formerDefaults keeps a host's file meaning what it did. Entry i is TOML with the defaults of version i+1
// that the next version changed, so the newest version is one more than the list's length.
var formerDefaults = []string{version1}

//go:embed version1.toml
var version1 string

// DefaultTOML returns defaults.toml, which documents every key.
func DefaultTOML() []byte { return bytes.Clone(defaults) }

// Default returns the rules of defaults.toml.
func Default() Rules {
	r, err := ParseWhole(defaults)
	if err != nil {
		panic(err)
	}
	return r
}

// Parse reads a TOML document, and gives its name in errors. What it leaves out keeps the default that it
// had in the document's version, which is 1 unless it says otherwise. Its table "only" removes and orders
// the entries of lists. From version 2, a document that has any loadouts has no others.
func Parse(name string, document []byte) (Rules, error) {
	root, version, err := open(name, document)
	if err != nil {
		return Rules{}, err
	}
	r := Default()
	for _, former := range slices.Backward(formerDefaults[version-1:]) {
		changes, _, err := open("former defaults", []byte(former))
		if err == nil {
			r, err = r.with(changes, 1)
		}
		if err != nil {
			return Rules{}, err
		}
	}
	r, err = r.with(root, version)
	if err != nil {
		return Rules{}, explainVersion(err, root, version)
	}
	if err := r.checkSize(); err != nil {
		return Rules{}, root.Locate(err)
	}
	return r, nil
}

// explainVersion adds a hint to the fault of a document that would be right in the newest version, as when it names
// an entry that only the newest defaults have.
func explainVersion(err error, root *textfile.Node, version int) error {
	newest := len(formerDefaults) + 1
	fault, ok := errors.AsType[*textfile.Error](err)
	if !ok || version == newest {
		return err
	}
	if _, err := Default().with(root, newest); err == nil {
		fault.Problem += fmt.Sprintf(". The file has version %d, and would be right with version = %d at its top", version, newest)
	}
	return err
}

// ParseWhole reads what Rules.TOML wrote. Unlike Parse, it does not use this build's defaults.
func ParseWhole(document []byte) (Rules, error) {
	root, version, err := open("rules", document)
	if err != nil {
		return Rules{}, err
	}
	return Rules{}.with(root, version)
}

func open(name string, document []byte) (root *textfile.Node, version int, err error) {
	root, err = textfile.ParseTOML(name, document, MaxFileBytes)
	if err != nil {
		return nil, 0, err
	}
	version, err = root.Version(len(formerDefaults) + 1)
	return root.Without("version"), version, err
}

// with returns the rules with a document applied. It may change the lists of the receiver.
func (r Rules) with(root *textfile.Node, version int) (Rules, error) {
	selections, err := r.readSelections(root, version)
	if err == nil {
		err = textfile.FieldOf(&r).Bind(root.Without(onlyKey).Without(gameKey))
	}
	if err == nil {
		r.Game, err = readGameRules(root)
	}
	if err == nil {
		err = r.applySelections(selections)
	}
	if err == nil {
		err = r.checkValues()
	}
	if err != nil {
		return Rules{}, root.Locate(err)
	}
	return r, nil
}
