package rules

import (
	"bytes"
	_ "embed" // for defaults.toml
	"fmt"
	"reflect"
	"slices"

	"github.com/salient-net/salient/core/common/textfile"
)

// MaxFileBytes limits a rules document, comments and all.
const MaxFileBytes = 256 << 10

//go:embed defaults.toml
var defaults []byte

// formerDefaults keeps a host's file meaning what it did. Entry i is TOML with those defaults of version
// i+1 of the file that the next version changed. So the newest version is one more than its length.
var formerDefaults = []string{
	"", // version 2 changed no default, only what a file's loadouts mean
}

// A flaw is a fault that is yet to be given its place in a file.
type flaw = textfile.Error

func fault(key, format string, values ...any) *flaw {
	return &flaw{Key: key, Problem: fmt.Sprintf(format, values...)}
}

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

// Parse reads a TOML document, which errors call by a name. What it leaves out keeps the default that it
// had in the document's version, which is 1 unless it says otherwise. Its table "only" removes and orders
// the entries of lists. From version 2, a document that has any loadouts has no others.
func Parse(name string, document []byte) (Rules, error) {
	d, version, err := open(name, document)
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
	return r.with(d, version)
}

// ParseWhole reads what Rules.TOML wrote. Unlike Parse it owes nothing to this build's defaults.
func ParseWhole(document []byte) (Rules, error) {
	d, version, err := open("rules", document)
	if err != nil {
		return Rules{}, err
	}
	return Rules{}.with(d, version)
}

func open(name string, document []byte) (d *textfile.TOML, version int, err error) {
	if d, err = textfile.ParseTOML(name, document, MaxFileBytes); err == nil {
		version, err = d.Version(len(formerDefaults) + 1)
	}
	return d, version, err
}

// with may change the lists of r.
func (r Rules) with(d *textfile.TOML, version int) (Rules, error) {
	selections, err := r.takeSelections(d, version)
	if err == nil {
		err = assignTable(reflect.ValueOf(&r).Elem(), "", d.Tree, d)
	}
	if err == nil {
		err = r.keep(selections)
	}
	if err == nil {
		err = r.check()
	}
	if err != nil {
		return Rules{}, d.Fault(err.Key, "%s", err.Problem)
	}
	return r, nil
}
