package admincmd

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"
)

// A Role says which commands an admin may run. Each may do all that the lower ones may. Zero is no role.
type Role uint8

// The roles, from the lowest.
const (
	Viewer Role = iota + 1
	Moderator
	Admin
	Owner
)

var roleNames = []string{Viewer: "viewer", Moderator: "moderator", Admin: "admin", Owner: "owner"}

func (r Role) String() string { return roleNames[r] }

// MarshalText returns the role's name.
func (r Role) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText reads a role's name.
func (r *Role) UnmarshalText(text []byte) error {
	i := slices.Index(roleNames, string(text))
	if i < int(Viewer) {
		return fmt.Errorf("the role is %.32q, and must be viewer, moderator, admin or owner", text)
	}
	*r = Role(i)
	return nil
}

// By is the one way in which a Target is to be read.
type By string

// The ways to read a Target.
const (
	ByAny      By = ""
	ByID       By = "id"
	ByName     By = "name"
	ByIdentity By = "identity"
	ByAddress  By = "address"
)

var ways = []string{string(ByID), string(ByName), string(ByIdentity), string(ByAddress)}

// Allows reports whether a Target may be read in a way.
func (b By) Allows(way By) bool { return b == ByAny || b == way }

// UnmarshalText reads the name of a way.
func (b *By) UnmarshalText(text []byte) error {
	if !slices.Contains(ways, string(text)) {
		return fmt.Errorf("by is %.32q, and must be id, name, identity or address", text)
	}
	*b = By(text)
	return nil
}

// A Target is what an admin gave for a player. The zero value means that they gave none.
type Target struct {
	Text string
	// IsID is set for a JSON number, which can only be an id.
	IsID bool
}

// UnmarshalText refuses empty text, so that an unset variable in a script cannot make a private line public.
func (t *Target) UnmarshalText(text []byte) error {
	if len(text) == 0 {
		return errors.New("the player is empty")
	}
	*t = Target{Text: string(text)}
	return nil
}

// Decode reads one argument of salient admin.
func (t *Target) Decode(ctx *kong.DecodeContext) error {
	token, err := ctx.Scan.PopValue("player")
	if err != nil {
		return err
	}
	return t.UnmarshalText([]byte(token.String()))
}

// UnmarshalJSON reads an id as a number, or any text as a string.
func (t *Target) UnmarshalJSON(data []byte) error {
	var text string
	if string(data) == "null" {
		return nil
	}
	if json.Unmarshal(data, &text) == nil {
		return t.UnmarshalText([]byte(text))
	}
	if _, err := strconv.ParseUint(string(data), 10, 32); err != nil {
		return errors.New("player must be an id, or a string")
	}
	*t = Target{Text: string(data), IsID: true}
	return nil
}

// MarshalJSON is the inverse of UnmarshalJSON.
func (t Target) MarshalJSON() ([]byte, error) {
	if t.IsID {
		return []byte(t.Text), nil
	}
	return json.Marshal(t.Text)
}

// Text is free text, which takes all the words that are left of a line.
type Text string

// Decode reads the arguments of salient admin up to the next flag.
func (t *Text) Decode(ctx *kong.DecodeContext) error {
	var words []string
	for _, token := range ctx.Scan.PopWhile(kong.Token.IsValue) {
		words = append(words, token.String())
	}
	*t = Text(strings.Join(words, " "))
	return nil
}

// A Point is a place in metres: X,Y,Z on a line, and [x, y, z] in JSON. The command that takes it checks its length.
type Point []float64

func (p *Point) parse(name, text string) error {
	if json.Unmarshal([]byte("["+text+"]"), p) != nil || len(*p) != 3 {
		return fmt.Errorf("%s is %.32q, and must be three numbers, such as 10,0.5,-20", name, text)
	}
	return nil
}

// Decode reads one argument of salient admin, which may start with a minus.
func (p *Point) Decode(ctx *kong.DecodeContext) error {
	token, err := ctx.Scan.PopValue("point")
	if err != nil {
		return err
	}
	return p.parse("the point", token.String())
}

// A Duration is a length of time as it was typed, such as 30m or 7d. The command that takes it knows its range.
type Duration string
