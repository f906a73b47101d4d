package textfile

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// The kinds of Node that are not TOML's scalars.
const (
	Table = unstable.Table
	List  = unstable.Array
	// Untyped is the text of a flag or a variable, which can be bound to a scalar of any type.
	Untyped = unstable.Invalid
)

// A Node is a table, a list or a scalar of a TOML document.
type Node struct {
	Kind unstable.Kind
	// Name is its key within its table, and Key the dotted one, as in stand.hitboxes[2].zone.
	Name, Key string
	// Text is a string's value, or any other scalar as it was written.
	Text string
	// Children are a table's values or a list's entries, in the order of the file.
	Children []*Node
	File     string
	Line     int

	// path is Key without the indices of [[tables]]. It and depth are for the limits.
	path  string
	depth int
}

// Get returns the value of a table that has a name, or nil.
func (n *Node) Get(name string) *Node {
	if i := slices.IndexFunc(n.Children, func(child *Node) bool { return child.Name == name }); i >= 0 {
		return n.Children[i]
	}
	return nil
}

// Without returns a copy of a table that lacks one value.
func (n *Node) Without(name string) *Node {
	rest := *n
	rest.Children = slices.DeleteFunc(slices.Clone(n.Children), func(child *Node) bool { return child.Name == name })
	return &rest
}

// Locate gives an error from Errorf the file and the line of its key, or else of the nearest table or
// list that would hold that key. It returns any other error, or nil, as it is.
func (n *Node) Locate(err error) error {
	e, ok := errors.AsType[*Error](err)
	if !ok {
		return err
	}
	for _, child := range n.Children {
		if e.Key == child.Key || strings.HasPrefix(e.Key, child.Key+".") || strings.HasPrefix(e.Key, child.Key+"[") {
			return child.Locate(err)
		}
	}
	return &Error{n.File, n.Line, e.Key, e.Problem}
}

// Errorf returns an error about this node, with its place.
func (n *Node) Errorf(format string, values ...any) error {
	return n.Locate(Errorf(n.Key, format, values...))
}

// Version returns a document's key "version", or 1 if it has none. Call it before binding the other
// keys, since a newer version explains those that are unknown.
func (n *Node) Version(newest int) (int, error) {
	given := n.Get("version")
	if given == nil {
		return 1, nil
	}
	version, ok := given.whole()
	if !ok || version < 1 {
		return 0, given.Errorf("is %s, and must be a whole number with no quotes, such as %d", given, newest)
	}
	if version > newest {
		return 0, given.Errorf("is %d, and this release reads up to %d: use a newer one", version, newest)
	}
	return version, nil
}

// ambiguousNumber matches 1.000, which is a thousand where people group digits with points.
var ambiguousNumber = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}\.000$`)

func (n *Node) isAmbiguous() bool {
	return n.Kind == unstable.Float && ambiguousNumber.MatchString(n.Text)
}

// number takes 60 as well as 60.0.
func (n *Node) number() (float64, bool) {
	if n.Kind == unstable.Integer {
		whole, err := strconv.ParseInt(n.Text, 0, 64)
		return float64(whole), err == nil
	}
	number, err := strconv.ParseFloat(n.Text, 64)
	return number, err == nil && (n.Kind == unstable.Float || n.Kind == Untyped)
}

// whole takes 60.0 as well as 60, within 32 bits.
func (n *Node) whole() (int, bool) {
	number, ok := n.number()
	return int(number), ok && number == math.Trunc(number) && math.Abs(number) <= math.MaxInt32 && !n.isAmbiguous()
}

// time reads a date or a time with no zone as UTC, so that servers agree wherever they are.
func (n *Node) time() (time.Time, bool) {
	var document map[string]any
	if n.Kind == unstable.String || toml.Unmarshal([]byte("t = "+n.Text), &document) != nil {
		return time.Time{}, false
	}
	if local, ok := document["t"].(interface {
		AsTime(*time.Location) time.Time
	}); ok {
		return local.AsTime(time.UTC), true
	}
	instant, ok := document["t"].(time.Time)
	return instant, ok
}

// String describes the value for an error.
func (n *Node) String() string {
	switch {
	case n.Kind == Table:
		return "a table"
	case n.Kind == List:
		return fmt.Sprintf("a list of %d", len(n.Children))
	case n.Kind == unstable.String || n.Kind == Untyped:
		return fmt.Sprintf("the text %.64q", n.Text)
	case n.isAmbiguous():
		return fmt.Sprintf("%s (write %s or %[2]s000)", n.Text, strings.TrimSuffix(n.Text, ".000"))
	}
	return fmt.Sprintf("%.64s", n.Text)
}
