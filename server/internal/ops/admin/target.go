package admin

import (
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/salient-net/salient/core/common/admincmd"
	"github.com/salient-net/salient/core/common/names"
	"github.com/salient-net/salient/core/netcode/credential"
	"github.com/salient-net/salient/server/internal/ops/bans"
)

// maxReadingsShown is how many readings the error for an ambiguous target lists.
const maxReadingsShown = 5

// A target is whom or what an admin means. With no ID, the player is away, and has only a Name and an Identity.
// With addresses, it is those, and no player.
type target struct {
	Player
	addresses netip.Prefix
}

// A search says what a target may be.
type search struct {
	given admincmd.Target
	by    admincmd.By
	// following is the text that came after the target, which may be the rest of a name that lacks its quotes.
	following admincmd.Text
	// known has those who can be meant. If orAbsent is set, so can any identity.
	known               []target
	orAbsent, orAddress bool
}

// A reading is one way to understand what an admin typed.
type reading struct {
	target
	how string
}

func (t target) isSame(other target) bool {
	if t.Identity != "" {
		return t.Identity == other.Identity
	}
	return other.Identity == "" && t.ID == other.ID && t.addresses == other.addresses
}

func (t target) byName() reading {
	if t.ID != 0 {
		return reading{t, fmt.Sprintf("the name of %q, whose id is %d", t.Name, t.ID)}
	}
	if t.Identity != "" {
		return reading{t, fmt.Sprintf("the name of %q, whose identity is %s", t.Name, t.Identity)}
	}
	return reading{t, fmt.Sprintf("the name %q on a banned address", t.Name)}
}

// find returns the one target that was meant. It refuses ambiguous text, since a player may use another's id, identity
// or address as a name, or the name of someone who has left.
func (s search) find() (target, error) {
	if s.given.IsID {
		s.by = admincmd.ByID
	}
	var readings []reading
	for _, r := range slices.Concat(s.numberReadings(), s.nameReadings()) {
		if !slices.ContainsFunc(readings, func(other reading) bool { return other.isSame(r.target) }) {
			readings = append(readings, r)
		}
		if len(readings) == maxReadingsShown {
			break
		}
	}
	if longer, ok := s.longerName(); ok && (len(readings) != 1 || !readings[0].isSame(longer)) {
		return target{}, fmt.Errorf("%q is the start of the name %q: put a name that has spaces in quotes, or say which you mean with --by id or --by name", s.given.Text, longer.Name)
	}
	switch len(readings) {
	case 0:
		return target{}, s.notFound()
	case 1:
		return readings[0].target, nil
	}
	ways := make([]string, len(readings))
	for i, r := range readings {
		ways[i] = r.how
	}
	return target{}, fmt.Errorf("%q is ambiguous: it is %s. Say which with --by id, --by name, --by identity or --by address", s.given.Text, strings.Join(ways, ", and "))
}

// numberReadings reads the text as an id, an identity and an address.
func (s search) numberReadings() (readings []reading) {
	text := strings.TrimSpace(s.given.Text)
	identity, err := credential.ParseIdentity(text)
	isIdentity := err == nil && s.by.Allows(admincmd.ByIdentity)
	for _, t := range s.known {
		if t.ID != 0 && s.by.Allows(admincmd.ByID) && strconv.FormatUint(uint64(t.ID), 10) == text {
			readings = append(readings, reading{t, fmt.Sprintf("the id of %q", t.Name)})
		} else if isIdentity && t.Identity == identity {
			readings = append(readings, reading{t, fmt.Sprintf("the identity of %q", t.Name)})
		}
	}
	if isIdentity && s.orAbsent {
		readings = append(readings, reading{target{Player: Player{Identity: identity}}, "an identity"})
	}
	if addresses, err := bans.ParseAddress(text); err == nil && s.orAddress && s.by.Allows(admincmd.ByAddress) {
		readings = append(readings, reading{target{addresses: addresses}, "an address"})
	}
	return readings
}

// nameReadings returns those who have exactly the name or, if no one has, those whose name looks like it.
func (s search) nameReadings() (readings []reading) {
	name, err := names.Normalize(s.given.Text)
	if err != nil || !s.by.Allows(admincmd.ByName) {
		return nil
	}
	for _, t := range s.known {
		if t.Name == name {
			readings = append(readings, t.byName())
		}
	}
	// Someone who has left under exactly this name does not hide a player who is here under one that looks the same.
	isHere := slices.ContainsFunc(readings, func(r reading) bool { return r.ID != 0 })
	isExact := len(readings) > 0
	key := names.KeyOf(name)
	for _, t := range s.known {
		if !isHere && (t.ID != 0 || !isExact) && key.Alike(names.KeyOf(t.Name)) {
			readings = append(readings, t.byName())
		}
	}
	return readings
}

// longerName finds a name that begins with the target and goes on into the text after it, as "Ann (2)" does in the
// line: kick Ann (2) spamming.
func (s search) longerName() (target, bool) {
	if s.by != admincmd.ByAny || s.following == "" {
		return target{}, false
	}
	line := strings.ToLower(s.given.Text + " " + string(s.following) + " ")
	for _, t := range s.known {
		if len(t.Name) > len(s.given.Text) && strings.HasPrefix(line, strings.ToLower(t.Name)+" ") {
			return t, true
		}
	}
	return target{}, false
}

func (s search) notFound() error {
	switch {
	case s.by == admincmd.ByAddress && s.orAddress:
		_, err := bans.ParseAddress(s.given.Text)
		return err
	case s.by == admincmd.ByAddress:
		return fmt.Errorf("only ban and unban take an address, and the target is %.64q", s.given.Text)
	case s.given.IsID:
		return failure(http.StatusNotFound, "no player has the id %s", s.given.Text)
	case s.by == admincmd.ByAny:
		return failure(http.StatusNotFound, "no player has the id or name %.200q: see players", s.given.Text)
	}
	return failure(http.StatusNotFound, "no player has the %s %.200q: see players", s.by, s.given.Text)
}

// present returns the players who are here, as targets.
func (c *call) present() (known []target) {
	for _, p := range c.Match.Players() {
		known = append(known, target{Player: p})
	}
	return known
}

// everyone returns those who are here, those who wait, and those who were here lately, under each of their names.
func (c *call) everyone() []target {
	known := c.present()
	here := map[string]Player{}
	for _, t := range known {
		here[t.Identity] = t.Player
	}
	add := func(name, identity string) {
		if _, isHere := here[identity]; !isHere {
			known = append(known, target{Player: Player{Name: name, Identity: identity}})
		}
	}
	for _, w := range c.Match.Queue() {
		add(w.Name, w.Identity)
	}
	for _, v := range c.Recent.Search("", bans.MaxVisitors) {
		for _, name := range v.Names {
			add(name, v.Identity)
		}
	}
	return known
}

// aim finds the target of an action, adds it to the evidence, and refuses one who is a higher admin.
func (c *call) aim(s search) (target, error) {
	t, err := s.find()
	if err != nil {
		return t, err
	}
	c.aimAt(t)
	if other, ok := c.Admins.Linked(t.Identity); ok && other.Role > c.admin.Role {
		return t, failure(http.StatusForbidden, "that player has the role %v, which is above yours", other.Role)
	}
	return t, nil
}

func (c *call) aimAt(t target) {
	c.event.Target = t.person()
	if t.addresses.IsValid() {
		c.event.Target.Address = t.addresses.Addr()
		c.event.Details["prefix_bits"] = t.addresses.Bits()
	}
}

// aimAtPlaying is aim for a player who is here, and has finished loading.
func (c *call) aimAtPlaying(whom admincmd.Whom, following admincmd.Text) (target, error) {
	t, err := c.aim(search{given: whom.Player, by: whom.By, following: following, known: c.present()})
	if err == nil && t.Loading {
		err = fmt.Errorf("%q is still loading the map", t.Name)
	}
	return t, err
}

// aimAtAnyone is aim for someone with an identity, who may have left.
func (c *call) aimAtAnyone(whom admincmd.Whom, following admincmd.Text) (target, error) {
	t, err := c.aim(search{given: whom.Player, by: whom.By, following: following, known: c.everyone(), orAbsent: true})
	if err == nil && t.Identity == "" {
		err = fmt.Errorf("%q is one of the server's own bots, and has no identity", t.Name)
	}
	return t, err
}
