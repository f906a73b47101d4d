package cli

import (
	"fmt"
	"net/netip"
	"strconv"
	"strings"

	"github.com/salient-net/salient/core/common/names"
)

// A target is one interpretation of what an admin typed: a player's id, or else an address or a range.
type target struct {
	id      uint32
	address string
	// how describes the interpretation, for an error message.
	how string
}

// findTarget resolves what an admin typed. It refuses ambiguous text, since a player may use another's id or
// address as a name. by is "id", "name", "address" or "any".
func findTarget(text, by string, addressAllowed bool, players []adminPlayer) (target, error) {
	allows := func(way string) bool { return by == "any" || by == way }
	// normal is empty if the text is not a valid name.
	normal, _ := names.Normalize(text)
	var readings, exact, alike []target
	for _, p := range players {
		named := target{id: p.ID, how: fmt.Sprintf("the name of %q, whose id is %d", p.Name, p.ID)}
		switch {
		case allows("id") && strconv.FormatUint(uint64(p.ID), 10) == normal:
			readings = append(readings, target{id: p.ID, how: fmt.Sprintf("the id of %q", p.Name)})
		case !allows("name") || normal == "":
		case p.Name == normal:
			exact = append(exact, named)
		case names.Alike(normal, p.Name):
			alike = append(alike, named)
		}
	}
	host, _, _ := strings.Cut(text, "/")
	if _, err := netip.ParseAddr(host); err == nil && addressAllowed && allows("address") {
		readings = append(readings, target{address: text, how: "an address"})
	}
	if len(exact) > 0 {
		readings = append(readings, exact...)
	} else {
		readings = append(readings, alike...)
	}
	switch {
	case len(readings) == 1:
		return readings[0], nil
	case len(readings) > 1:
		ways := make([]string, len(readings))
		for i, reading := range readings {
			ways[i] = reading.how
		}
		return target{}, fmt.Errorf("%q is ambiguous: it is %s. Say which with --by id, --by name or --by address", text, strings.Join(ways, ", and "))
	case by == "address":
		return target{}, fmt.Errorf("--by address is for ban, with an IPv4 address or a range, and the target is %q", text)
	}
	return target{}, fmt.Errorf("no player has the %s %q: see salient admin players", strings.Replace(by, "any", "id or name", 1), text)
}
