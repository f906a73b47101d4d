package snapshot

import (
	"iter"
	"math/bits"

	"github.com/salient-net/salient/core/sim"
)

// An EntitySet is a bit set of entity slots. Operations skip its empty words, and since slots are given out in
// order, most words are empty. The zero value is an empty set.
type EntitySet struct {
	// used has a bit for each word that is not zero.
	used  usedWords
	words [sim.EntitySlots / 64]uint64
}

type usedWords [sim.EntitySlots / 64 / 64]uint64

func (u usedWords) with(other usedWords) usedWords {
	for i := range u {
		u[i] |= other[i]
	}
	return u
}

func (u usedWords) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range u {
			for ; word != 0; word &= word - 1 {
				if !yield(64*i + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// takeFirst removes the lowest index of a set that is not empty, and returns it.
func (u *usedWords) takeFirst() int {
	i := 0
	for u[i] == 0 {
		i++
	}
	first := 64*i + bits.TrailingZeros64(u[i])
	u[i] &= u[i] - 1
	return first
}

func bitOf(slot int) (word uint, bit uint64) {
	index := uint(slot-sim.FirstEntitySlot) % sim.EntitySlots
	return index / 64, 1 << (index % 64)
}

func slotAt(word int, rest uint64) int {
	return sim.FirstEntitySlot + 64*word + bits.TrailingZeros64(rest)
}

// Add inserts a slot.
func (s *EntitySet) Add(slot int) {
	word, bit := bitOf(slot)
	s.words[word] |= bit
	s.used[word/64] |= 1 << (word % 64)
}

// Remove deletes a slot, if the set has it.
func (s *EntitySet) Remove(slot int) {
	word, bit := bitOf(slot)
	s.SetWord(int(word), s.words[word]&^bit)
}

// Word returns the bits of the 64 slots from sim.FirstEntitySlot + 64*index on.
func (s *EntitySet) Word(index int) uint64 { return s.words[index] }

// SetWord replaces what Word returns.
func (s *EntitySet) SetWord(index int, word uint64) {
	s.words[index] = word
	s.used[index/64] &^= (1 << (index % 64))
	if word != 0 {
		s.used[index/64] |= 1 << (index % 64)
	}
}

// Has reports whether the set has a slot.
func (s *EntitySet) Has(slot int) bool {
	word, bit := bitOf(slot)
	return s.words[word]&bit != 0
}

func (s *EntitySet) copyFrom(other *EntitySet) {
	for word := range s.used.with(other.used).all() {
		s.words[word] = other.words[word]
	}
	s.used = other.used
}

// After returns the set's next slot after another, wrapping round at the end.
func (s *EntitySet) After(slot int) (next int, ok bool) {
	word, bit := bitOf(slot)
	if rest := s.words[word] & -(bit << 1); rest != 0 {
		return slotAt(int(word), rest), true
	}
	for other := range s.used.all() {
		if later := other > int(word); later || !ok {
			next, ok = slotAt(other, s.words[other]), true
			if later {
				break
			}
		}
	}
	return next, ok
}
