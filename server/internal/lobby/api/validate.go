package api

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/salient-net/salient/core/common/names"
	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
	"github.com/salient-net/salient/server/internal/lobby/store"
)

const (
	maxPlayerBodyBytes = 4 << 10
	maxFleetBodyBytes  = 2 << 20
	defaultPage        = 50
	maxPage            = 200
	maxLabelBytes      = wire.MaxLabelBytes
)

// A validator checks the fields of a request, and keeps the first error.
type validator struct{ err error }

func (in *validator) require(ok bool, field, format string, a ...any) {
	if !ok && in.err == nil {
		in.err = refuse("invalid", field, "%s %s", field, fmt.Sprintf(format, a...))
	}
}

func (in *validator) accept(field string, err error) {
	in.require(err == nil, field, "is refused: %v", err)
}

func (in *validator) text(field, text string, maxBytes int) {
	in.require(len(text) <= maxBytes, field, "is %d bytes long; the limit is %d", len(text), maxBytes)
	in.require(wire.Printable(text) == text, field, "has a character that cannot be shown")
}

// name returns a player's name as it is stored and shown.
func (in *validator) name(typed string) string {
	name, err := names.Normalize(typed)
	in.accept("name", err)
	return name
}

func (in *validator) between(field string, value, least, most int64) {
	in.require(least <= value && value <= most, field, "is %d, and must be from %d to %d", value, least, most)
}

func (in *validator) id(field, text string) string {
	in.require(lobbyclient.IsID(text), field, "must be 32 hex digits, in lower case")
	return text
}

func (in *validator) kind(k lobby.Search) {
	in.text("region", k.Region, maxLabelBytes)
	in.text("mode", k.Mode, maxLabelBytes)
	in.between("version.protocol", int64(k.Version.Protocol), 1, math.MaxUint16)
	in.between("version.simulation", int64(k.Version.Simulation), 1, math.MaxUint32)
	in.text("version.game", k.Version.Game, maxLabelBytes)
	in.gameHash("version.game_hash", k.Version.GameHash)
}

func (in *validator) gameHash(field, text string) {
	in.require(text == "" || len(text) == 16 && strings.Trim(text, "0123456789abcdef") == "", field, "must be empty, or 16 hex digits in lower case")
}

// byTeam checks a list that has a number for each team, and returns it. One that is missing stands for two zeros.
func (in *validator) byTeam(field string, numbers []int, least, most int64) []int {
	if numbers == nil {
		return []int{0, 0}
	}
	in.require(len(numbers) != 1 && len(numbers) <= sim.MaxTeams, field,
		"has %d entries, and must have one for each of 2 to %d teams, or none for a free-for-all", len(numbers), sim.MaxTeams)
	for i, number := range numbers[:min(len(numbers), sim.MaxTeams)] {
		in.between(fmt.Sprintf("%s[%d]", field, i), int64(number), least, most)
	}
	return numbers
}

// body decodes a request from a player or a studio. An unknown field is an error, as it is most likely a typo.
func (c *call) body(into any) *validator { return c.decode(into, maxPlayerBodyBytes, true) }

// fleetBody decodes a request from a server. It ignores unknown fields, so that servers can be updated before
// their lobby and lose no result.
func (c *call) fleetBody(into any) *validator { return c.decode(into, maxFleetBodyBytes, false) }

func (c *call) decode(into any, maxBytes int64, strict bool) *validator {
	body, err := io.ReadAll(http.MaxBytesReader(c.w, c.r.Body, maxBytes))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return &validator{refuse("too_large", "body", "the body is over the limit of %d bytes", maxBytes)}
	} else if err != nil { // not "invalid", which would make a server discard its result
		return &validator{refuse("cut_off", "body", "the body was cut off, or took too long")}
	}
	in := &validator{}
	decoder := json.NewDecoder(bytes.NewReader(body))
	in.require(utf8.Valid(body), "body", "is not UTF-8")
	in.require(bytes.HasPrefix(bytes.TrimSpace(body), []byte("{")), "body", "must be a JSON object")
	if strict {
		decoder.DisallowUnknownFields()
	}
	if err := decoder.Decode(into); err != nil {
		in.explainJSONError(err, into)
	}
	in.require(len(bytes.TrimSpace(body[decoder.InputOffset():])) == 0, "body", "goes on after its JSON object")
	return in
}

// embeddedNames removes the names of embedded structs, which a field's path has in Go but not in JSON.
var embeddedNames = strings.NewReplacer("Tally.", "", "Sanction.", "", "Entry.", "")

func (in *validator) explainJSONError(err error, into any) {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		wanted, known := map[reflect.Kind]string{
			reflect.String: "a string", reflect.Bool: "true or false", reflect.Struct: "an object", reflect.Slice: "an array", reflect.Array: "an array",
		}[wrong.Type.Kind()]
		if !known {
			wanted = "a whole number within its limits, with no decimal point"
		}
		in.require(false, embeddedNames.Replace(wrong.Field), "must be %s", wanted)
	}
	if quoted, ok := strings.CutPrefix(err.Error(), "json: unknown field "); ok {
		name, _ := strconv.Unquote(quoted)
		in.require(false, shown(name), "is not a field of this request")
	}
	_, badTime := errors.AsType[*time.ParseError](err)
	timeFields := "now, since or until" // the error does not say which
	if _, isResult := into.(*lobby.Match); isResult {
		timeFields = "ended_at"
	}
	in.require(!badTime && !strings.HasPrefix(err.Error(), "Time."), timeFields, "must be a time such as 2030-01-31T18:00:00Z")
	in.require(false, "body", "is not JSON: %v", err)
}

func shown(name string) string { return wire.Printable(fmt.Sprintf("%.64s", name)) }

// A query holds a URL's parameters. Reading one removes it, and done reports any that is left as unknown.
type query struct {
	validator
	values url.Values
}

func (c *call) query() *query {
	values, err := url.ParseQuery(c.r.URL.RawQuery)
	q := &query{values: values}
	q.accept("query", err)
	return q
}

func (q *query) get(name string) string {
	text := q.values.Get(name)
	q.require(len(q.values[name]) <= 1, name, "is given more than once")
	q.values.Del(name)
	return text
}

func (q *query) number(name string, least, most, otherwise int64) int {
	text := q.get(name)
	if text == "" {
		return int(otherwise)
	}
	value, err := strconv.ParseInt(text, 10, 64)
	q.require(err == nil, name, "must be a whole number")
	q.between(name, value, least, most)
	return int(value)
}

// boolean returns "true", "false", or "" if the parameter is missing.
func (q *query) boolean(name string) string {
	text := q.get(name)
	q.require(text == "" || text == "true" || text == "false", name, "must be true or false")
	return text
}

// flag returns a filter for a boolean parameter. If the parameter is missing, every value passes.
func (q *query) flag(name string) func(bool) bool {
	text := q.boolean(name)
	return func(value bool) bool { return text == "" || value == (text == "true") }
}

func (q *query) limit() int { return q.number("limit", 1, maxPage, defaultPage) }

const badCursor = `must be the "next" of an earlier page`

func (q *query) cursor() store.Cursor {
	text := q.get("cursor")
	if text == "" {
		return store.Start
	}
	cursor, ok := store.ParseCursor(text)
	q.require(ok, "cursor", badCursor)
	return cursor
}

func (q *query) done() error {
	for _, name := range slices.Sorted(maps.Keys(q.values)) {
		q.require(false, shown(name), "is not a parameter of this route")
	}
	return q.err
}
