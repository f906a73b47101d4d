package settings

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/salient-net/salient/core/common/textfile"
)

// fields returns one for each setting, those of every table and of each mode included.
func (s *Settings) fields() []textfile.Field {
	fields := leaves(textfile.FieldOf(s))
	for _, table := range s.modes {
		for _, f := range table.fields() {
			fields = append(fields, withApplies(f, NextMatch))
		}
	}
	return fields
}

// leaves returns the keys of a table, and then those of the tables in it, which is the order that TOML needs.
func leaves(table textfile.Field) []textfile.Field {
	var own, nested []textfile.Field
	for _, f := range table.Children() {
		f = withApplies(f, appliesOf(table))
		if isTable(f) {
			nested = append(nested, leaves(f)...)
		} else {
			own = append(own, f)
		}
	}
	return append(own, nested...)
}

func isTable(f textfile.Field) bool { return f.Kind() == reflect.Struct && !f.IsPoint() }

func isTableArray(f textfile.Field) bool { return f.Kind() == reflect.Slice && isTable(zeroEntry(f)) }

func zeroEntry(list textfile.Field) textfile.Field {
	return textfile.FieldOf(reflect.New(list.Type().Elem()).Interface())
}

// holdsSecret reports whether a setting is a secret, or an array of tables that have one.
func holdsSecret(f textfile.Field) bool {
	if isTableArray(f) && slices.ContainsFunc(leaves(zeroEntry(f)), holdsSecret) {
		return true
	}
	return is(f, "secret")
}

// bind is Field.Bind with the defaults of an array's tables, and with errors that show no secret.
func bind(f textfile.Field, n *textfile.Node) error {
	if !isTableArray(f) {
		err := f.Bind(n)
		if err != nil && is(f, "secret") {
			return n.Errorf("must be text in quotes")
		}
		return err
	}
	if n.Kind != textfile.List || slices.ContainsFunc(n.Children, func(entry *textfile.Node) bool { return entry.Kind != textfile.Table }) {
		return n.Errorf("must be a list of tables, each headed [[%s]], with the keys %s", n.Key, strings.Join(zeroEntry(f).Names(), ", "))
	}
	f.Set(reflect.MakeSlice(f.Type(), len(n.Children), len(n.Children)))
	for i, entry := range f.Children() {
		if defaulter, ok := entry.Addr().Interface().(interface{ SetDefaults() }); ok {
			defaulter.SetDefaults()
		}
		if err := bindEntry(entry, n.Children[i]); err != nil {
			return err
		}
	}
	return nil
}

func bindEntry(entry textfile.Field, table *textfile.Node) error {
	for _, n := range table.Children {
		i := slices.Index(entry.Names(), n.Name)
		if i < 0 {
			return n.Errorf("is not a known key; those here are %s", strings.Join(entry.Names(), ", "))
		}
		if err := bind(entry.Children()[i], n); err != nil {
			return err
		}
	}
	return nil
}

// parseInline reads the text of a flag or a variable as a TOML value.
func parseInline(f textfile.Field, n *textfile.Node) (*textfile.Node, error) {
	root, err := textfile.ParseTOML(n.Key, []byte(tomlKey(f.Name)+" = "+n.Text), maxFileBytes)
	if err != nil {
		return nil, err
	}
	if len(root.Children) > 1 {
		return nil, n.Errorf("must be one list, as [{...}, {...}]")
	}
	return root.Children[0], nil
}

// checkValue holds a setting to its tags, and each table of an array to its own Check too.
func checkValue(f textfile.Field) error {
	if err := cmp.Or(f.Check(), checkTexts(f)); err != nil || !isTableArray(f) {
		return err
	}
	for _, entry := range f.Children() {
		for _, leaf := range leaves(entry) {
			if err := checkValue(leaf); err != nil {
				return err
			}
		}
		err := ownCheck(entry)
		if fault, ok := errors.AsType[*textfile.Error](err); ok {
			return textfile.Errorf(entry.Key+"."+fault.Key, "%s", fault.Problem)
		} else if err != nil {
			return fmt.Errorf("%s: %w", entry.Key, err)
		}
	}
	return nil
}

func ownCheck(table textfile.Field) error {
	if checker, ok := table.Addr().Interface().(interface{ Check() error }); ok {
		return checker.Check()
	}
	return nil
}

// checkTables runs the own Check of each table under one.
func (s *Settings) checkTables(under textfile.Field) error {
	for _, table := range under.Children() {
		if !isTable(table) {
			continue
		}
		if err := s.checkTables(table); err != nil {
			return err
		}
		if err := ownCheck(table); err != nil {
			return s.locate(table.Key, err)
		}
	}
	return nil
}

// clone returns a copy that a layer can change without changing s. A layer replaces a list whole, so lists are shared.
func (s *Settings) clone() Settings {
	c := *s
	c.origins = cloneMap(s.origins)
	c.overridden = cloneMap(s.overridden)
	c.modes = slices.Clone(s.modes)
	for i, table := range c.modes {
		if table.values.IsValid() {
			c.modes[i].values = textfile.CopyStruct(table.values.Interface())
		}
	}
	for _, f := range leaves(textfile.FieldOf(&c)) {
		if numbers, ok := f.Interface().(map[string]int); ok {
			f.Set(reflect.ValueOf(cloneMap(numbers)))
		}
	}
	return c
}
