package transport

import (
	"net/netip"
	"slices"
)

// ChooseEvictions picks which pending connections to drop so that only keep remain. It always takes the
// oldest connection of the Network that has the most, so a flood from one machine evicts only its own
// connections, and not those of a few players who share a router.
func ChooseEvictions[T any](oldestFirst []T, keep int, address func(T) netip.Addr) []T {
	if len(oldestFirst) <= keep {
		return nil
	}
	counts := map[netip.Prefix]int{}
	order := make([]int, len(oldestFirst))
	rank := make([]int, len(oldestFirst))
	for i, waiting := range slices.Backward(oldestFirst) {
		network := Network(address(waiting))
		counts[network]++
		order[i], rank[i] = i, counts[network]
	}
	slices.SortStableFunc(order, func(a, b int) int { return rank[b] - rank[a] })
	evicted := make([]T, len(order)-keep)
	for i := range evicted {
		evicted[i] = oldestFirst[order[i]]
	}
	return evicted
}
