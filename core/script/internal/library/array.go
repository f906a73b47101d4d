package library

import (
	"math"
	"slices"

	"github.com/salient-net/salient/core/script/internal/vm"
)

// spendOnItems charges for moving elements.
func spendOnItems(m *machine, count int) { m.Spend(int64(count)) }

// resizing marks a method that changes the size of its receiver.
func resizing(b *builtin) *builtin { return allocating(changing(b)) }

// search returns the first index from one, going by a step, that holds a value, or -1.
func search(m *machine, list *vm.List, what value, from, step int) int {
	what = m.Element(list, what)
	matches := alike
	if list.Type.Kind == vm.Packed {
		matches = samePacked
	}
	for i := from; i >= 0 && i < len(list.Items); i += step {
		if matches(m, list.Items[i], what) {
			return i
		}
	}
	return -1
}

func has(m *machine, a []value) value { return vm.BoolOf(search(m, a[0].List(), a[1], 0, 1) >= 0) }

func findItem(m *machine, a []value) value {
	from := intArgument(a[2])
	if from < 0 && a[0].Kind() == vm.Packed {
		from += len(a[0].Items())
	}
	return vm.IntOf(int64(search(m, a[0].List(), a[1], from, 1)))
}

func rfindItem(m *machine, a []value) value {
	size, from := len(a[0].Items()), intArgument(a[2])
	if from < 0 {
		from += size
	}
	if (from < 0 || from >= size) && a[0].Kind() == vm.Array {
		from = size - 1
	}
	return vm.IntOf(int64(search(m, a[0].List(), a[1], from, -1)))
}

func countItems(m *machine, a []value) value {
	var count int64
	for i := search(m, a[0].List(), a[1], 0, 1); i >= 0; i = search(m, a[0].List(), a[1], i+1, 1) {
		count++
	}
	return vm.IntOf(count)
}

func insertItem(m *machine, list *vm.List, at int, item value) {
	if at < 0 && list.Type.Kind == vm.Array {
		at += len(list.Items)
	}
	if at < 0 || at > len(list.Items) {
		m.Fail("the position is out of range, since the size is %d", len(list.Items))
	}
	m.Append(list, item)
	item = list.Items[len(list.Items)-1]
	spendOnItems(m, len(list.Items)-at)
	copy(list.Items[at+1:], list.Items[at:])
	list.Items[at] = item
}

func removeItem(m *machine, list *vm.List, index int64) value {
	at := m.Place(index, len(list.Items))
	item := list.Items[at]
	spendOnItems(m, len(list.Items)-at)
	copy(list.Items[at:], list.Items[at+1:])
	m.Resize(list, len(list.Items)-1)
	return item
}

// unsigned returns an index of a packed array's method, which does not count from the end.
func unsigned(m *machine, list, index value) int64 {
	if index.Int() < 0 && list.Kind() == vm.Packed {
		m.Fail("this method of a packed array takes no negative index")
	}
	return index.Int()
}

func eraseItem(m *machine, a []value) value {
	list := m.Writable(a[0])
	what := m.Element(list, a[1])
	for i := search(m, list, what, 0, 1); i >= 0; i = search(m, list, what, i+1, 1) {
		if list.Items[i].Kind() == what.Kind() {
			removeItem(m, list, int64(i))
			return vm.BoolOf(true)
		}
	}
	return vm.BoolOf(false)
}

func pop(m *machine, receiver value, index int64) value {
	if list := m.Writable(receiver); len(list.Items) > 0 {
		return removeItem(m, list, index)
	}
	return value{}
}

func resize(m *machine, a []value) value {
	list := m.Writable(a[0])
	if a[1].Int() < 0 {
		m.Fail("an array cannot have the size %d", a[1].Int())
	}
	old := len(list.Items)
	m.Resize(list, m.CheckSize(a[1].Int()))
	spendOnItems(m, magnitude(len(list.Items)-old))
	for i := old; i < len(list.Items); i++ {
		list.Items[i] = m.Zero(list.Type.Elem)
	}
	return vm.IntOf(0)
}

func magnitude(n int) int { return max(n, -n) }

func appendAll(m *machine, list *vm.List, items []value) {
	spendOnItems(m, 4*len(items))
	for _, item := range items {
		m.Append(list, item)
	}
}

func fill(m *machine, a []value) value {
	list := m.Writable(a[0])
	item := m.Element(list, a[1])
	spendOnItems(m, len(list.Items))
	for i := range list.Items {
		list.Items[i] = item
	}
	return value{}
}

// duplicate copies a collection, and if deep also the collections in it.
func duplicate(m *machine, v value, deep bool, depth int) value {
	inner := func(item value) value {
		if !deep {
			return item
		}
		return duplicate(m, item, true, descend(m, depth))
	}
	switch {
	case v.Kind().IsList():
		list := m.NewList(v.Type(), len(v.Items()))
		m.Hold(list.Value())
		defer m.Release()
		for i, item := range v.Items() {
			list.Items[i] = inner(item)
		}
		return list.Value()
	case v.Kind() == vm.Dictionary:
		table := m.NewTable(v.Type())
		m.Hold(table.Value())
		defer m.Release()
		for key, item := range v.Table().All {
			m.Put(table, key, inner(item))
		}
		return table.Value()
	}
	return v
}

// Copy returns a value with copies of all the collections in it.
func Copy(m *vm.Machine, v vm.Value) vm.Value { return duplicate(m, v, true, 0) }

func slice(m *machine, list *vm.List, begin, end, step int) *vm.List {
	size := len(list.Items)
	if step == 0 {
		m.Fail("the step of slice() cannot be 0")
	}
	if size == 0 || begin < -size && step < 0 || begin >= size && step > 0 {
		return m.NewList(list.Type, 0)
	}
	begin, end = min(max(begin, -size), size-1), min(max(end, -size-1), size)
	if begin < 0 {
		begin += size
	}
	if end < 0 {
		end += size
	}
	if step > 0 && begin > end || step < 0 && begin < end {
		m.Fail("the slice ends before it begins")
	}
	part := m.NewList(list.Type, (magnitude(end-begin)+magnitude(step)-1)/magnitude(step))
	for i := range part.Items {
		part.Items[i] = list.Items[begin+i*step]
	}
	return part
}

func concatenateLists(m *machine, a []value) value {
	t := a[0].Type()
	if !t.Identical(a[1].Type()) {
		if t.Kind == vm.Packed {
			m.Fail("%s cannot be added to %s", a[1].Type(), t)
		}
		t = arrayType
	}
	sum := m.NewList(t, len(a[0].Items())+len(a[1].Items()))
	copy(sum.Items[copy(sum.Items, a[0].Items()):], a[1].Items())
	return sum.Value()
}

// extremeItem returns min or max, which give null for an empty array.
func extremeItem(replaces func(m *machine, best, other value) bool) *builtin {
	return raw(func(m *machine, a []value) (best value) {
		for i, item := range a[0].Items() {
			if i == 0 || replaces(m, best, item) {
				best = item
			}
		}
		return best
	}, variantType, arrayType)
}

// procedure returns a builtin with no result of its own. On a packed array some give a constant.
func procedure(work func(m *machine, a []value), result value, params ...*vm.Type) *builtin {
	t := voidType
	if result.Kind() != vm.Nil {
		t = result.Type()
	}
	return raw(func(m *machine, a []value) value {
		work(m, a)
		return result
	}, t, params...)
}

func defineArrays() {
	defineListMethods(arrayType)
	defineListMethods(vm.Plain(vm.Packed))
	defineArrayMethods()
	defineArrayCallbacks()
}

// defineListMethods adds what arrays and packed arrays share.
func defineListMethods(t *vm.Type) {
	var none value
	natural := func(m *machine) func(a, b value) bool { return func(a, b value) bool { return less(m, a, b, 0) } }
	operator("+", allocating(raw(concatenateLists, Elements, t, t)))
	operator("in", swapped(raw(has, boolType, t, variantType)))
	size := func(_ *machine, a []value) value { return vm.IntOf(int64(len(a[0].Items()))) }
	method("size", fast(vm.OpSize, raw(size, intType, t)))
	method("is_empty", raw(func(_ *machine, a []value) value { return vm.BoolOf(!a[0].Truth()) }, boolType, t))
	method("has", raw(has, boolType, t, Element))
	method("find", raw(findItem, intType, t, Element, intType), vm.IntOf(0))
	method("rfind", raw(rfindItem, intType, t, Element, intType), vm.IntOf(-1))
	method("count", raw(countItems, intType, t, Element))
	method("bsearch", raw(func(m *machine, a []value) value {
		return bisect(a[0].Items(), m.Element(a[0].List(), a[1]), a[2].Bool(), natural(m))
	}, intType, t, Element, boolType), vm.BoolOf(true))
	method("fill", changing(raw(fill, voidType, t, Element)))
	method("get", raw(func(m *machine, a []value) value {
		if a[1].Int() < 0 {
			m.Fail("get() takes no negative index; write [%d]", a[1].Int())
		}
		return a[0].Items()[m.Place(a[1].Int(), len(a[0].Items()))]
	}, Element, t, intType))
	method("set", changing(procedure(func(m *machine, a []value) {
		m.SetItem(a[0], unsigned(m, a[0], a[1]), a[2])
	}, none, t, intType, Element)))
	method("reverse", changing(procedure(func(m *machine, a []value) {
		spendOnItems(m, len(a[0].Items()))
		slices.Reverse(m.Writable(a[0]).Items)
	}, none, t)))
	method("sort", changing(procedure(func(m *machine, a []value) {
		sortList(m, m.Writable(a[0]), func(x, y value) bool { return less(m, x, y, 0) })
	}, none, t)))
	method("resize", resizing(raw(resize, intType, t, intType)))
	method("clear", resizing(procedure(func(m *machine, a []value) { m.Resize(m.Writable(a[0]), 0) }, none, t)))
	method("insert", resizing(procedure(func(m *machine, a []value) {
		insertItem(m, m.Writable(a[0]), intArgument(a[1]), a[2])
	}, vm.IntOf(0), t, intType, Element)))
	method("remove_at", resizing(procedure(func(m *machine, a []value) {
		removeItem(m, m.Writable(a[0]), unsigned(m, a[0], a[1]))
	}, none, t, intType)))
	method("append_array", resizing(procedure(func(m *machine, a []value) {
		if !a[1].Kind().IsList() {
			m.Fail("append_array() takes an array, but is given %s", a[1].Type())
		}
		appendAll(m, m.Writable(a[0]), a[1].Items())
	}, none, t, variantType)))

	push := func(m *machine, a []value) { m.Append(m.Writable(a[0]), a[1]) }
	if t.Kind == vm.Array {
		method("append push_back", fast(vm.OpAppend, resizing(procedure(push, none, t, Element))))
		return
	}
	method("append push_back", resizing(procedure(push, vm.BoolOf(false), t, Element)))
	method("erase", resizing(raw(eraseItem, boolType, t, Element)))
	method("duplicate", raw(func(m *machine, a []value) value { return duplicate(m, a[0], false, 0) }, Elements, t))
	method("slice", raw(func(m *machine, a []value) value {
		return slice(m, a[0].List(), intArgument(a[1]), max(intArgument(a[2]), -len(a[0].Items())), 1).Value()
	}, Elements, t, intType, intType), vm.IntOf(math.MaxInt32))
}

func defineArrayMethods() {
	var none value
	t := arrayType
	order(raw(func(m *machine, a []value) value { return vm.BoolOf(less(m, a[0], a[1], 0)) }, boolType, t, t), nil)
	at := func(m *machine, list value, index int64) value {
		return list.Items()[m.Place(index, len(list.Items()))]
	}
	method("front", raw(func(m *machine, a []value) value { return at(m, a[0], 0) }, Element, t))
	method("back", raw(func(m *machine, a []value) value { return at(m, a[0], -1) }, Element, t))
	method("pick_random", raw(func(m *machine, a []value) value {
		return at(m, a[0], randomBelow(m, int64(len(a[0].Items()))))
	}, Element, t))
	method("min", extremeItem(func(m *machine, best, other value) bool { return less(m, other, best, 0) }))
	method("max", extremeItem(func(m *machine, best, other value) bool { return less(m, best, other, 0) }))
	method("pop_back", resizing(raw(func(m *machine, a []value) value { return pop(m, a[0], -1) }, variantType, t)))
	method("pop_front", resizing(raw(func(m *machine, a []value) value { return pop(m, a[0], 0) }, variantType, t)))
	method("pop_at", resizing(raw(func(m *machine, a []value) value { return pop(m, a[0], a[1].Int()) }, variantType, t, intType)))
	method("push_front", resizing(procedure(func(m *machine, a []value) {
		insertItem(m, m.Writable(a[0]), 0, a[1])
	}, none, t, Element)))
	method("erase", resizing(procedure(func(m *machine, a []value) { eraseItem(m, a) }, none, t, Element)))
	method("assign", resizing(procedure(func(m *machine, a []value) {
		m.Writable(a[0]).Items = m.ListFrom(a[0].Type(), a[1].Items()).Items
	}, none, t, t)))
	method("shuffle", changing(procedure(func(m *machine, a []value) {
		items := m.Writable(a[0]).Items
		spendOnItems(m, 4*len(items))
		for i := len(items) - 1; i > 0; i-- {
			j := randomBelow(m, int64(i+1))
			items[i], items[j] = items[j], items[i]
		}
	}, none, t)))
	method("duplicate", raw(func(m *machine, a []value) value {
		return duplicate(m, a[0], a[1].Bool(), 0)
	}, Elements, t, boolType), vm.BoolOf(false))
	method("slice", raw(func(m *machine, a []value) value {
		part := slice(m, a[0].List(), intArgument(a[1]), intArgument(a[2]), intArgument(a[3])).Value()
		if a[4].Bool() {
			return Copy(m, part)
		}
		return part
	}, Elements, t, intType, intType, intType, boolType), vm.IntOf(math.MaxInt32), vm.IntOf(1), vm.BoolOf(false))
	method("is_typed", raw(func(_ *machine, a []value) value { return vm.BoolOf(a[0].Type() != t) }, boolType, t))
	method("is_read_only", raw(func(_ *machine, a []value) value { return vm.BoolOf(a[0].List().ReadOnly) }, boolType, t))
	method("make_read_only", allocating(procedure(func(_ *machine, a []value) {
		if list := a[0].List(); !list.ReadOnly { // constants are shared between goroutines
			list.ReadOnly = true
		}
	}, none, t)))
}
