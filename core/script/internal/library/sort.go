package library

import (
	"math/bits"

	"github.com/salient-net/salient/core/script/internal/vm"
)

// A sorter is an introsort that makes the same comparisons as Godot's, so that equal elements end in the same order:
// quicksort on the median of three down to runs of 16, heapsort if that goes too deep, and then one insertion sort.
type sorter struct {
	m     *machine
	items []value
	less  func(a, b value) bool
}

const shortRun = 16

func sortList(m *machine, list *vm.List, less func(a, b value) bool) {
	s := sorter{m, list.Items, less}
	if len(s.items) < 2 {
		return
	}
	s.quicksort(0, len(s.items), 2*(bits.Len(uint(len(s.items)))-1))
	for i := 1; i < len(s.items); i++ {
		s.insert(i)
	}
}

func (s *sorter) checkProgress(overran bool) {
	if overran {
		s.m.Fail("the comparison is not a strict order; it must give false for equal elements, so use < and not <=")
	}
}

func (s *sorter) quicksort(first, end, depth int) {
	for end-first > shortRun {
		if depth == 0 {
			s.heapsort(s.items[first:end])
			return
		}
		depth--
		cut := s.partition(first, end, s.median(first, first+(end-first)/2, end-1))
		s.quicksort(cut, end, depth)
		end = cut
	}
}

func (s *sorter) median(a, b, c int) int {
	before := func(i, j int) bool { return s.less(s.items[i], s.items[j]) }
	if before(a, b) {
		switch {
		case before(b, c):
			return b
		case before(a, c):
			return c
		}
		return a
	}
	switch {
	case before(a, c):
		return a
	case before(b, c):
		return c
	}
	return b
}

// partition skips the comparison at the index where the pivot was at first, even after the pivot has moved.
func (s *sorter) partition(first, end, pivotIndex int) int {
	pivot := s.items[pivotIndex]
	for low, high := first, end-1; ; low, high = low+1, high-1 {
		for ; low != pivotIndex && s.less(s.items[low], pivot); low++ {
			s.checkProgress(low == end-1)
		}
		for ; high != pivotIndex && s.less(pivot, s.items[high]); high-- {
			s.checkProgress(high == first)
		}
		if low >= high {
			return low
		}
		s.items[low], s.items[high] = s.items[high], s.items[low]
	}
}

// insert moves an element down among the sorted ones before it.
func (s *sorter) insert(i int) {
	item := s.items[i]
	if i < shortRun && s.less(item, s.items[0]) {
		copy(s.items[1:], s.items[:i])
		s.items[0] = item
		return
	}
	for ; s.less(item, s.items[i-1]); i-- {
		s.checkProgress(i == 1)
		s.items[i], s.items[i-1] = s.items[i-1], item
	}
}

func (s *sorter) heapsort(heap []value) {
	for parent := (len(heap) - 2) / 2; parent >= 0; parent-- {
		s.sift(heap, parent, heap[parent])
	}
	for last := len(heap) - 1; last > 0; last-- {
		item := heap[last]
		heap[last] = heap[0]
		s.sift(heap[:last], 0, item)
	}
}

// sift moves a hole down to a leaf along the greater children, and then up to where an item belongs.
func (s *sorter) sift(heap []value, top int, item value) {
	hole := top
	for child := 2*hole + 2; child <= len(heap); child = 2*hole + 2 {
		if child == len(heap) || s.less(heap[child], heap[child-1]) {
			child--
		}
		heap[hole] = heap[child]
		hole = child
	}
	for hole > top && s.less(heap[(hole-1)/2], item) {
		heap[hole] = heap[(hole-1)/2]
		hole = (hole - 1) / 2
	}
	heap[hole] = item
}

// bisect returns where a value belongs in a sorted list: before or after those that equal it.
func bisect(items []value, v value, before bool, less func(a, b value) bool) value {
	low, high := 0, len(items)
	for low < high {
		middle := (low + high) / 2
		if before && less(items[middle], v) || !before && !less(v, items[middle]) {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return vm.IntOf(int64(low))
}
