package admin

import (
	"fmt"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/common/admincmd"
)

func TestATargetThatCouldMeanTwoThingsIsRefused(t *testing.T) {
	players := []Player{
		{ID: 65536, Name: "Ann"}, {ID: 2, Name: "65536"}, {ID: 3, Name: "192.0.2.1"}, {ID: 4, Name: "4"},
		{ID: 5, Name: "99"}, {ID: 6, Name: "0.0.0.0/16"}, {ID: 7, Name: "Zoë"}, {ID: 8, Name: "twin"}, {ID: 9, Name: "twin", Loading: true},
		{ID: 10, Name: "account:7", Identity: "account:8"}, {ID: 11, Name: "heir", Identity: "account:9"}, {Name: "heir", Identity: "account:1"},
		{ID: 12, Name: "BOB", Identity: "account:2"}, {Name: "bob", Identity: "account:3"}, {Name: "left", Identity: "account:4"},
	}
	var known []target
	for _, p := range players {
		known = append(known, target{Player: p})
	}
	for _, c := range []struct{ command, text, by, want string }{
		{"ban", "65536", "", `ambiguous: it is the id of "Ann", and the name of "65536", whose id is 2`},
		{"kick", "65536", "", "ambiguous"},
		{"kick", " 65536", "", "ambiguous"},
		{"ban", "192.0.2.1", "", "ambiguous"},
		{"ban", "0.0.0.0/16", "", "ambiguous"},
		{"kick", "twin", "name", "ambiguous"},
		{"ban", "65536", "id", "id 65536;"},
		{"ban", "65536", "name", "id 2;"},
		{"ban", "192.0.2.1", "address", "address 192.0.2.1/32;"},
		{"ban", "192.0.2.1", "name", "id 3;"},
		{"kick", "192.0.2.1", "", "id 3;"},
		{"ban", "192.0.2.0/24", "", "address 192.0.2.0/24;"},
		{"ban", "4", "", "id 4;"},
		{"ban", "99", "", "id 5;"},
		{"kick", "Zoe\u0308", "", "id 7;"},
		{"kick", "99", "id", `no player has the id "99"`},
		{"kick", "", "", "no player"},
		{"ban", "account:7", "", "ambiguous"},
		{"ban", "account:7", "identity", "identity account:7;"},
		{"ban", "account:7", "name", "identity account:8;"},
		{"ban", "heir", "", "ambiguous"},
		{"ban", "bob", "", "ambiguous"},
		{"ban", "left", "", "identity account:4;"},
		{"ban", "2001:db8::1", "", "address 2001:db8::/64;"},
		{"kick", "An", "", "no player"},
	} {
		isBan := c.command == "ban"
		found, err := search{given: admincmd.Target{Text: c.text}, by: admincmd.By(c.by), known: known, orAbsent: isBan, orAddress: isBan}.find()
		if got := fmt.Sprintf("id %d; identity %s; address %s; %v", found.ID, found.Identity, found.addresses, err); !strings.Contains(got, c.want) {
			t.Errorf("%s %q --by %s: %s", c.command, c.text, c.by, got)
		}
	}
}

func TestANameStaysTextOnALine(t *testing.T) {
	for _, name := range []string{`a"; stop; "`, `--force`, `"`, `back\slash\`, `it's $(x) | y`, `--json`, `#1 //x`} {
		s := newScene(t, "")
		s.players[2].Name = name
		s.want(Console(), `kick "`+strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(name)+`" go; stop`, name)
		if s.done.String() != "kick 3 go; stop\n" {
			t.Errorf("%s: it did %q", name, &s.done)
		}
	}
}

func TestHalfOfANameWithNoQuotesKicksNoOne(t *testing.T) {
	s := newScene(t, "")
	s.players[2].Name = "one (2)"
	s.want(Console(), "kick one (2) spamming", "error: in quotes")
	s.want(Console(), "ban same house", "error: in quotes")
	s.want(Console(), "kick one --by name (2) is your number", "kicked  1")
	if s.done.String() != "kick 1 (2) is your number\n" {
		t.Errorf("it did %q", &s.done)
	}
}
