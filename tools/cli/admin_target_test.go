package cli

import (
	"fmt"
	"strings"
	"testing"
)

func TestATargetThatCouldMeanTwoThingsIsRefused(t *testing.T) {
	players := []adminPlayer{
		{ID: 65536, Name: "Ann"}, {ID: 2, Name: "65536"}, {ID: 3, Name: "192.0.2.1"}, {ID: 4, Name: "4"},
		{ID: 5, Name: "99"}, {ID: 6, Name: "0.0.0.0/16"}, {ID: 7, Name: "Zoë"}, {ID: 8, Name: "twin"}, {ID: 9, Name: "twin", Loading: true},
	}
	for _, c := range []struct{ command, text, by, want string }{
		{"ban", "65536", "any", `ambiguous: it is the id of "Ann", and the name of "65536", whose id is 2`},
		{"kick", "65536", "any", "ambiguous"},
		{"kick", " 65536", "any", "ambiguous"},
		{"ban", "192.0.2.1", "any", "ambiguous"},
		{"ban", "0.0.0.0/16", "any", "ambiguous"},
		{"kick", "twin", "name", "ambiguous"},
		{"ban", "65536", "id", "id 65536;"},
		{"ban", "65536", "name", "id 2;"},
		{"ban", "192.0.2.1", "address", "address 192.0.2.1;"},
		{"ban", "192.0.2.1", "name", "id 3;"},
		{"kick", "192.0.2.1", "any", "id 3;"},
		{"ban", "192.0.2.0/24", "any", "address 192.0.2.0/24;"},
		{"ban", "4", "any", "id 4;"},
		{"ban", "99", "any", "id 5;"},
		{"kick", "Zoe\u0308", "any", "id 7;"},
		{"kick", "99", "id", `no player has the id "99"`},
		{"kick", "", "any", "no player"},
		{"kick", "An", "any", "no player"},
	} {
		found, err := findTarget(c.text, c.by, c.command == "ban", players)
		if got := fmt.Sprintf("id %d; address %s; %v", found.id, found.address, err); !strings.Contains(got, c.want) {
			t.Errorf("%s %q --by %s: %s", c.command, c.text, c.by, got)
		}
	}
}
