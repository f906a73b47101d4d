package rules

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/salient-net/salient/core/common/textfile"
)

const (
	// onlyKey is the table in which a file says which entries of a list the rules have, and in what order.
	onlyKey = "only"
	// ownLoadoutsVersion is the first in which the loadouts that a file has replace those built in.
	ownLoadoutsVersion = 2
)

// onlyTable is the table of onlyKey. It has a key for each named list of Rules.
type onlyTable struct {
	Weapons     []string `toml:"weapons"`
	Projectiles []string `toml:"projectiles"`
	Buildables  []string `toml:"buildables"`
	Vehicles    []string `toml:"vehicles"`
	Loadouts    []string `toml:"loadouts"`
	Surfaces    []string `toml:"surfaces"`
}

// A selection is the entries that a file keeps of one named list, in order.
type selection struct {
	// list is the key of the list, and key that of the place in the file that chose the names.
	list, key string
	names     []string
	// builtIn is the names that the list had before the file was read. The file's own follow them.
	builtIn []string
}

// child returns the field of a struct that has a TOML name.
func child(pointer any, name string) textfile.Field {
	fields := textfile.FieldOf(pointer).Children()
	return fields[slices.IndexFunc(fields, func(f textfile.Field) bool { return f.Name == name })]
}

// readSelections finds the selections of a document that has not yet been applied to r.
func (r *Rules) readSelections(root *textfile.Node, version int) (selections []selection, err error) {
	var only onlyTable
	if table := root.Get(onlyKey); table != nil {
		if err := textfile.FieldOf(&only).Bind(table); err != nil {
			return nil, err
		}
		for _, n := range table.Children {
			names := child(&only, n.Name).Interface().([]string)
			if len(names) == 0 && slices.Contains([]string{"weapons", "loadouts", "surfaces"}, n.Name) {
				return nil, n.Errorf("is empty, and must name at least one")
			}
			selections = append(selections, selection{n.Name, n.Key, names, child(r, n.Name).Names()})
		}
	}
	// Players choose only among loadouts, so a file that lists some means those alone. The other lists
	// just supply what loadouts and maps name.
	if own := root.Get("loadouts"); own != nil && len(own.Children) > 0 && version >= ownLoadoutsVersion && only.Loadouts == nil {
		s := selection{list: own.Name, key: own.Key, builtIn: child(r, own.Name).Names()}
		for _, loadout := range own.Children {
			s.names = append(s.names, loadout.Name)
		}
		selections = append(selections, s)
	}
	return selections, nil
}

// applySelections cuts the lists down, once a document has changed and added its entries.
func (r *Rules) applySelections(selections []selection) error {
	for _, s := range selections {
		if err := s.apply(child(r, s.list)); err != nil {
			return err
		}
	}
	references := r.references()
	for _, s := range selections {
		for _, use := range references {
			if use.list == s.list && slices.Contains(s.builtIn, use.name) && !slices.Contains(s.names, use.name) {
				return textfile.Errorf(s.key, "leaves out %q, which %s needs: list it, or else change or remove that", use.name, use.key)
			}
		}
	}
	return nil
}

func (s selection) apply(list textfile.Field) error {
	all := list.Names()
	kept := reflect.Zero(list.Type())
	for i, name := range s.names {
		key := fmt.Sprintf("%s[%d]", s.key, i)
		at := slices.Index(all, name)
		if at < 0 {
			return unknownEntry(key, name, s.list, all)
		}
		if slices.Contains(s.names[:i], name) {
			return textfile.Errorf(key, "is %q again: list each once", name)
		}
		kept = reflect.Append(kept, list.Index(at))
	}
	// An entry that the file adds and then drops is a mistake.
	for _, name := range all[len(s.builtIn):] {
		if !slices.Contains(s.names, name) {
			return textfile.Errorf(s.list+"."+name, "is not in %s: list it there, or delete it", s.key)
		}
	}
	list.Set(kept)
	return nil
}
