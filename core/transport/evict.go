package transport

import (
	"net/netip"
	"slices"
)

// ChooseEvictions picks which pending connections to drop so that only keep remain. It always takes the
// oldest connection of the address that has the most, so a flood from one machine evicts only its own
// connections, and not those of a few players who share a router.
func ChooseEvictions[T any](oldestFirst []T, keep int, address func(T) netip.Addr) []T {
	if len(oldestFirst) <= keep {
		return nil
	}
	counts := map[netip.Addr]int{}
	order := make([]int, len(oldestFirst))
	rank := make([]int, len(oldestFirst))
	for i, waiting := range slices.Backward(oldestFirst) {
		counts[address(waiting)]++
		order[i], rank[i] = i, counts[address(waiting)]
	}
	slices.SortStableFunc(order, func(a, b int) int { return rank[b] - rank[a] })
	evicted := make([]T, len(order)-keep)
	for i := range evicted {
		evicted[i] = oldestFirst[order[i]]
	}
	return evicted
}
