package library

import "github.com/salient-net/salient/core/script/internal/vm"

// lookupSteps is what finding a key costs beside the call.
const lookupSteps = 8

func hasKey(m *machine, table, key, _ *value) value {
	m.Spend(lookupSteps)
	return vm.BoolOf(m.Find(table.Table(), key) != nil)
}

func getItem(m *machine, table, key, _ *value) value { return *m.Entry(table.Table(), key) }

func putItem(m *machine, table, key, item *value) value {
	m.Store(table.Table(), key, item)
	return value{}
}

// column returns a dictionary's keys or its values.
func column(m *machine, t *vm.Table, keys bool) *vm.List {
	elem := t.Type.Elem
	if keys {
		elem = t.Type.Key
	}
	list := m.NewList(vm.ArrayOf(elem), t.Len())
	i := 0
	for key, item := range t.All {
		list.Items[i] = item
		if keys {
			list.Items[i] = key
		}
		i++
	}
	return list
}

func merge(m *machine, into, from *vm.Table, overwrite bool) {
	for key, item := range from.All {
		m.Spend(2 * lookupSteps)
		if _, found := m.Lookup(into, key); overwrite || !found {
			m.Put(into, key, item)
		}
	}
}

func sortTable(m *machine, a []value) {
	old := *a[0].Table()
	keys := column(m, &old, true)
	sortList(m, keys, func(x, y value) bool { return less(m, x, y, 0) })
	sorted := m.NewTable(old.Type)
	for _, key := range keys.Items {
		item, _ := m.Lookup(&old, key)
		m.Put(sorted, key, item)
	}
	m.Clear(a[0].Table())
	merge(m, a[0].Table(), sorted, true)
}

func defineDictionaries() {
	var none value
	t, no := dictionaryType, vm.BoolOf(false)
	operator("in", swapped(direct(hasKey, boolType, t, variantType)))
	method("has", direct(hasKey, boolType, t, Key))
	method("size", raw(func(_ *machine, a []value) value { return vm.IntOf(int64(a[0].Table().Len())) }, intType, t))
	method("is_empty", raw(func(_ *machine, a []value) value { return vm.BoolOf(!a[0].Truth()) }, boolType, t))
	method("is_read_only", raw(func(_ *machine, a []value) value { return vm.BoolOf(a[0].Table().ReadOnly) }, boolType, t))
	method("make_read_only", allocating(procedure(func(_ *machine, a []value) {
		if table := a[0].Table(); !table.ReadOnly { // constants are shared between goroutines
			table.ReadOnly = true
		}
	}, none, t)))
	method("has_all", raw(func(m *machine, a []value) value {
		for _, key := range a[1].Items() {
			if !hasKey(m, &a[0], &key, nil).Bool() {
				return no
			}
		}
		return vm.BoolOf(true)
	}, boolType, t, arrayType))
	method("get", direct(func(m *machine, table, key, otherwise *value) value {
		if item := m.Find(table.Table(), key); item != nil {
			return item.Copy()
		}
		return otherwise.Copy()
	}, variantType, t, Key, variantType), none)
	method("find_key", raw(func(m *machine, a []value) value {
		what := m.Convert(a[1], a[0].Type().Elem)
		for key, item := range a[0].Table().All {
			if item.Kind() == what.Kind() && alike(m, item, what) {
				return key
			}
			m.Spend(2)
		}
		return none
	}, variantType, t, Element))
	method("keys", fresh(allocating(raw(func(m *machine, a []value) value {
		return column(m, a[0].Table(), true).Value()
	}, Keys, t))))
	method("values", fresh(allocating(raw(func(m *machine, a []value) value {
		return column(m, a[0].Table(), false).Value()
	}, Elements, t))))
	method("duplicate", allocating(raw(func(m *machine, a []value) value {
		return duplicate(m, a[0], a[1].Bool(), 0)
	}, t, t, boolType)), no)
	method("merged", allocating(raw(func(m *machine, a []value) value {
		a[0] = duplicate(m, a[0], false, 0)
		merge(m, a[0].Table(), a[1].Table(), a[2].Bool())
		return a[0]
	}, t, t, t, boolType)), no)

	method("get_or_add", resizing(raw(func(m *machine, a []value) value {
		item, found := m.Lookup(a[0].Table(), a[1])
		if !found {
			item = m.Convert(a[2], a[0].Type().Elem)
			m.Put(a[0].Table(), a[1], item)
		}
		return item
	}, variantType, t, Key, variantType)), none)
	method("set", resizing(procedure(func(m *machine, a []value) {
		m.Put(a[0].Table(), a[1], a[2])
	}, vm.BoolOf(true), t, Key, Element)))
	method("erase", resizing(raw(func(m *machine, a []value) value {
		m.Spend(2 * lookupSteps)
		return vm.BoolOf(m.Erase(a[0].Table(), a[1]))
	}, boolType, t, Key)))
	method("clear", resizing(procedure(func(m *machine, a []value) { m.Clear(a[0].Table()) }, none, t)))
	method("merge", resizing(procedure(func(m *machine, a []value) {
		merge(m, a[0].Table(), a[1].Table(), a[2].Bool())
	}, none, t, t, boolType)), no)
	method("assign", resizing(procedure(func(m *machine, a []value) {
		a[1] = duplicate(m, a[1], false, 0)
		m.Clear(a[0].Table())
		merge(m, a[0].Table(), a[1].Table(), true)
	}, none, t, t)))
	method("sort", resizing(procedure(sortTable, none, t)))
}
