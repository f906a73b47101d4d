package transport

import (
	"net/netip"
	"slices"
)

// Surplus chooses which of some waiting connections to give up, so that only keep are left. It takes the oldest of
// whichever address has the most, so one machine's flood displaces only itself, and not the few behind one router.
func Surplus[T any](oldestFirst []T, keep int, address func(T) netip.Addr) []T {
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
	surplus := make([]T, len(order)-keep)
	for i := range surplus {
		surplus[i] = oldestFirst[order[i]]
	}
	return surplus
}
