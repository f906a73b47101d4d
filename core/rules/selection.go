package rules

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/salient-net/salient/core/common/textfile"
)

const (
	// onlyKey is the table in which a file says which entries of a list the rules have, and in what order.
	onlyKey = "only"
	// ownLoadoutsVersion is the first in which the loadouts that a file has replace those built in.
	ownLoadoutsVersion = 2
)

// A selection is the names that a file keeps of one of the lists of Rules, in order.
type selection struct {
	// list is the key of the list, and key that of the place in the file that chose the names.
	list, key string
	names     []string
	// builtIn is the names that the list had before the file was read. The file's own follow them.
	builtIn []string
}

func namesOf(list reflect.Value) []string {
	names := make([]string, list.Len())
	for i := range names {
		names[i] = nameOf(list.Index(i)).String()
	}
	return names
}

// lists returns the keys of the lists whose entries have names, and each list by its key.
func (r *Rules) lists() (keys []string, lists map[string]reflect.Value) {
	lists = map[string]reflect.Value{}
	for field, value := range reflect.ValueOf(r).Elem().Fields() {
		if named(field.Type) {
			key := field.Tag.Get("toml")
			keys = append(keys, key)
			lists[key] = value
		}
	}
	return keys, lists
}

// takeSelections takes the table "only" out of a document that has yet to change r.
func (r *Rules) takeSelections(d *textfile.TOML, version int) ([]selection, *flaw) {
	var selections []selection
	keys, lists := r.lists()
	value, given := d.Tree[onlyKey]
	only, isTable := value.(map[string]any)
	if given && !isTable {
		return nil, fault(onlyKey, "is %s, and must be a table", textfile.Describe(value))
	}
	delete(d.Tree, onlyKey)
	for _, list := range d.InOrder(onlyKey, only) {
		s := selection{list: list, key: textfile.Join(onlyKey, fmt.Sprintf("%.64s", list))}
		if !slices.Contains(keys, list) {
			return nil, fault(s.key, "is not a known key; those here are %s", strings.Join(keys, ", "))
		}
		if err := assign(reflect.ValueOf(&s.names).Elem(), s.key, only[list], d); err != nil {
			return nil, err
		}
		if len(s.names) == 0 && (list == "weapons" || list == "loadouts") {
			return nil, fault(s.key, "is empty, and must name at least one")
		}
		s.builtIn = namesOf(lists[list])
		selections = append(selections, s)
	}

	// Loadouts are all that players choose from, so those of a file are the game's. The other lists are only drawn on.
	const loadouts = "loadouts"
	own, _ := d.Tree[loadouts].(map[string]any)
	if version >= ownLoadoutsVersion && len(own) > 0 && only[loadouts] == nil {
		selections = append(selections, selection{list: loadouts, key: loadouts, names: d.InOrder(loadouts, own), builtIn: namesOf(lists[loadouts])})
	}
	return selections, nil
}

// keep cuts the lists down to their selections, once a document has changed and added its entries.
func (r *Rules) keep(selections []selection) *flaw {
	_, lists := r.lists()
	for _, s := range selections {
		if err := s.apply(lists[s.list]); err != nil {
			return err
		}
	}
	references := r.references()
	for _, s := range selections {
		for _, use := range references {
			if use.list == s.list && slices.Contains(s.builtIn, use.name) && !slices.Contains(s.names, use.name) {
				return fault(s.key, "leaves out %q, which %s needs: list it, or else change or remove that", use.name, use.key)
			}
		}
	}
	return nil
}

func (s selection) apply(list reflect.Value) *flaw {
	all := namesOf(list)
	kept := reflect.Zero(list.Type())
	for i, name := range s.names {
		key := fmt.Sprintf("%s[%d]", s.key, i)
		at := slices.Index(all, name)
		if at < 0 {
			return unknownEntry(key, name, s.list, all)
		}
		if slices.Contains(s.names[:i], name) {
			return fault(key, "is %q again: list each once", name)
		}
		kept = reflect.Append(kept, list.Index(at))
	}
	// An entry that the file adds and then drops is a slip.
	for _, name := range all[len(s.builtIn):] {
		if !slices.Contains(s.names, name) {
			return fault(textfile.Join(s.list, name), "is not in %s: list it there, or delete it", s.key)
		}
	}
	list.Set(kept)
	return nil
}
