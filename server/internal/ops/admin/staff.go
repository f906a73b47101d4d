package admin

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/salient-net/salient/core/common/admincmd"
	"github.com/salient-net/salient/core/common/securehttp"
	"github.com/salient-net/salient/server/internal/ops/admins"
)

// This file has the commands for named admins.

const adminsNotKept = "the server has no state folder, so its admins end with it"

func (c *call) findAdmin(name string) (admins.Admin, error) {
	all := c.Admins.All()
	if i := slices.IndexFunc(all, func(a admins.Admin) bool { return strings.EqualFold(a.Name, name) }); i >= 0 {
		return all[i], nil
	}
	return admins.Admin{}, failure(http.StatusNotFound, "no named admin is called %.64q: see admins", name)
}

// roleOf returns zero for a name that no admin has.
func (c *call) roleOf(name string) admincmd.Role {
	if admins.IsBuiltIn(name) {
		return admincmd.Owner
	}
	admin, _ := c.findAdmin(name)
	return admin.Role
}

// mayManage lets an admin give and take only the roles below their own. An owner may manage all.
func (c *call) mayManage(role admincmd.Role) error {
	return c.needs(min(role+1, admincmd.Owner), "managing the role "+role.String())
}

func shownAdmin(a admins.Admin) admins.Admin {
	a.Verifier = securehttp.Verifier{}
	return a
}

func (c *call) listAdmins() result {
	c.Admins.Refresh()
	listed := []admins.Admin{}
	rows := [][]any{{"name", "role", "identity", "added by"}}
	for _, a := range c.Admins.All() {
		listed = append(listed, shownAdmin(a))
		rows = append(rows, []any{a.Name, a.Role, cmp.Or(a.Identity, "-"), a.AddedBy})
	}
	return result{data: object{"admins": listed}, rows: rows}
}

// link sets the player who acts as an admin, if one is given.
func (c *call) link(admin *admins.Admin, player admincmd.Target, reading admincmd.Reading) error {
	if player.Text == "" {
		return nil
	}
	t, err := c.aimAtAnyone(admincmd.Whom{Player: player, Reading: reading}, "")
	admin.Identity = t.Identity
	return err
}

// adminResult is the answer to a change of an admin, given the list's error.
func (c *call) adminResult(admin admins.Admin, err error) (result, error) {
	if _, ok := errors.AsType[admins.FileError](err); ok {
		err = statusError{http.StatusInternalServerError, c.withoutPaths("the list of admins cannot be saved, so nothing has changed", err)}
	}
	if err != nil {
		return result{}, err
	}
	c.event.Text = admin.Name
	c.event.Details["role"] = admin.Role.String()
	r := result{data: object{"admin": shownAdmin(admin)}, rows: [][]any{{"name", admin.Name}, {"role", admin.Role}}}
	if admin.Identity != "" {
		r.rows = append(r.rows, []any{"player", strings.TrimSpace(admin.Identity + " " + c.event.Target.Name)})
	}
	if !c.Admins.HasFile() {
		r.warning = adminsNotKept
	}
	return r, nil
}

func (c *call) addAdmin(a *admincmd.AddAdmin) (result, error) {
	token := securehttp.NewToken()
	admin := admins.Admin{
		Name: a.Name, Role: a.Role, AddedBy: c.admin.Name, Since: time.Now().UTC().Truncate(time.Second), Verifier: securehttp.VerifierOf(token),
	}
	if err := cmp.Or(c.mayManage(a.Role), c.link(&admin, a.Player, a.Reading)); err != nil {
		return result{}, err
	}
	r, err := c.adminResult(admin, c.Admins.Add(admin))
	if err == nil {
		r.data = object{"admin": shownAdmin(admin), "token": token}
		r.rows = append(r.rows, []any{"token", token})
	}
	return r, err
}

func (c *call) changeAdmin(a *admincmd.ChangeAdmin) (result, error) {
	if hasPlayer := a.Player.Text != ""; hasPlayer && a.Unlink || !hasPlayer && !a.Unlink && a.Role == 0 {
		return result{}, errors.New("give --role, --player or --unlink, but not both of the last two")
	}
	c.Admins.Refresh()
	old, err := c.findAdmin(a.Name)
	if err != nil {
		return result{}, err
	}
	changed := old
	changed.Role = cmp.Or(a.Role, old.Role)
	if a.Unlink {
		changed.Identity = ""
	}
	// An admin may choose their own player, as that gives no more than passing on their token would.
	if old.Verifier != c.admin.Verifier || changed.Role > old.Role {
		err = c.mayManage(max(old.Role, changed.Role))
	}
	if err = cmp.Or(err, c.link(&changed, a.Player, a.Reading)); err != nil {
		return result{}, err
	}
	return c.adminResult(changed, c.Admins.Replace(old, changed))
}

func (c *call) removeAdmin(name string) (result, error) {
	c.Admins.Refresh()
	admin, err := c.findAdmin(name)
	if err == nil && admin.Verifier != c.admin.Verifier {
		err = c.mayManage(admin.Role)
	}
	if err != nil {
		return result{}, err
	}
	c.event.Text = admin.Name
	r := result{data: object{"admin": shownAdmin(admin)}, rows: [][]any{{"removed", admin.Name}}}
	if err := c.Admins.Remove(admin); err != nil {
		what := fmt.Sprintf("the removal of %s is in force, but not saved yet; the server keeps trying", admin.Name)
		return r, statusError{http.StatusInternalServerError, c.withoutPaths(what, err)}
	}
	return r, nil
}
