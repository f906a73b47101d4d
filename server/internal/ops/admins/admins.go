// Package admins owns the list of a server's named admins, and its file, which several servers may share. It keeps no
// token, only what recognizes one, and knows nothing of what a role may do.
package admins

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/salient-net/salient/core/common/admincmd"
	"github.com/salient-net/salient/core/common/securehttp"
)

// MaxAdmins is the most that a list holds.
const MaxAdmins = 256

// The names under which those act who are owners without being in the list.
const (
	// OwnerName is whoever has admin.token, or the setting admin_token.
	OwnerName = "owner"
	// RCONName is whoever has the RCON password.
	RCONName = "rcon"
	// ConsoleName is whoever writes to the server's standard input.
	ConsoleName = "console"
)

// A name is ASCII, so that no admin can pass for another in the evidence.
var validName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]{0,31}$`)

// An Admin is an entry of the list.
type Admin struct {
	Name string        `json:"name"`
	Role admincmd.Role `json:"role"`
	// Identity is that of the player who acts as this admin in chat, if any.
	Identity string    `json:"identity,omitzero"`
	AddedBy  string    `json:"added_by,omitzero"`
	Since    time.Time `json:"since,omitzero"`
	// Verifier recognizes the admin's token. No two admins have the same, even if one takes another's name.
	Verifier securehttp.Verifier `json:"verifier,omitzero"`
}

// IsBuiltIn reports whether a name is one of the three that are owners without being in the list.
func IsBuiltIn(name string) bool {
	return slices.Contains([]string{OwnerName, RCONName, ConsoleName}, strings.ToLower(name))
}

func (a Admin) check() error {
	switch {
	case !validName.MatchString(a.Name):
		return fmt.Errorf("the name %.64q must be up to 32 letters, digits, dots, dashes and underscores", a.Name)
	case IsBuiltIn(a.Name) || strings.EqualFold(a.Name, "server"):
		return fmt.Errorf("the name %q is the server's own", a.Name)
	case a.Role == 0 || a.Verifier == securehttp.Verifier{}:
		return fmt.Errorf("the admin %q needs a role and a verifier", a.Name)
	}
	return nil
}

func checkAll(all []Admin) error {
	if len(all) > MaxAdmins {
		return fmt.Errorf("the limit is %d admins", MaxAdmins)
	}
	for i, a := range all {
		if err := a.check(); err != nil {
			return err
		}
		for _, other := range all[:i] {
			switch {
			case strings.EqualFold(a.Name, other.Name):
				return fmt.Errorf("there is already an admin called %q", other.Name)
			case a.Identity != "" && a.Identity == other.Identity:
				return fmt.Errorf("%q and %q cannot be linked to the same player", other.Name, a.Name)
			case a.Verifier == other.Verifier:
				return errors.New("two admins have the same token")
			}
		}
	}
	return nil
}
