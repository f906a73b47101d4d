package bans

import (
	"net/netip"
	"slices"
	"time"
)

// An index finds entries in a time that does not grow with their number. It never changes once it is made.
type index struct {
	entries []Entry
	// longest has the position of the entry that lasts longest, for each identity and for each range. A ban that has both
	// is there twice.
	longest map[key]int
	// rangeBits has each length of a range that occurs, narrowest first.
	rangeBits []int
}

func newIndex(entries []Entry) *index {
	x := &index{entries: entries, longest: make(map[key]int, len(entries))}
	for i, e := range entries {
		if e.Identity != "" {
			x.add(e.key(), i)
		}
		if !e.Address.IsValid() {
			continue
		}
		x.add(key{kind: e.Kind, address: e.Address}, i)
		if !slices.Contains(x.rangeBits, e.Address.Bits()) {
			x.rangeBits = append(x.rangeBits, e.Address.Bits())
		}
	}
	slices.Sort(x.rangeBits)
	slices.Reverse(x.rangeBits)
	return x
}

func (x *index) add(k key, position int) {
	if earlier, ok := x.longest[k]; !ok || x.entries[position].Outlasts(x.entries[earlier]) {
		x.longest[k] = position
	}
}

func (x *index) find(k key, now time.Time) (Entry, bool) {
	if position, ok := x.longest[k]; ok && !x.entries[position].Expired(now) {
		return x.entries[position], true
	}
	return Entry{}, false
}

func (x *index) findAddress(address netip.Addr, now time.Time) (Entry, bool) {
	address = address.Unmap()
	for _, bits := range x.rangeBits {
		if bits > address.BitLen() || !address.IsValid() {
			continue
		}
		addresses, _ := address.Prefix(bits) // the length is in range
		if ban, ok := x.find(key{kind: Ban, address: addresses}, now); ok {
			return ban, true
		}
	}
	return Entry{}, false
}

// current returns the entries that are not over, in their order.
func (x *index) current(now time.Time) []Entry {
	return slices.DeleteFunc(slices.Clone(x.entries), func(e Entry) bool { return e.Expired(now) })
}
