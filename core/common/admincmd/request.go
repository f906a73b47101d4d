package admincmd

import (
	"bytes"
	"cmp"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// A Request is a command with its arguments.
type Request struct {
	Command *Command
	// Args points to the command's field of Table, such as a *Kick.
	Args any
}

func (c *Command) newRequest() Request { return Request{c, reflect.New(c.kind).Interface()} }

func (r Request) field(a Argument) reflect.Value {
	return reflect.ValueOf(r.Args).Elem().FieldByIndex(a.index)
}

// ParseBody reads the arguments from a JSON object. It refuses unknown fields: a misspelt "for" would make a ban
// permanent.
func (c *Command) ParseBody(body []byte) (Request, error) {
	r := c.newRequest()
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(r.Args)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		key := wrong.Field[strings.LastIndex(wrong.Field, ".")+1:]
		return r, fmt.Errorf("%s cannot be that %s", cmp.Or(key, "the body"), wrong.Value)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return r, fmt.Errorf("the body is not this route's JSON: %w", err)
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return r, errors.New("the body goes on after its JSON object")
	}
	if banned, ok := r.Args.(interface{ moveAddress() error }); ok {
		if err := banned.moveAddress(); err != nil {
			return r, err
		}
	}
	return r, r.checkRequired()
}

func (b *Banned) moveAddress() error {
	hasPlayer := b.Player != Target{} && b.Player != Target{Text: "0", IsID: true}
	if hasPlayer == (b.Address != "") {
		return errors.New("give either a player or an address")
	}
	if !hasPlayer {
		*b = Banned{Player: Target{Text: b.Address}, Reading: Reading{ByAddress}}
	}
	return nil
}

// ParseQuery reads the arguments from a URL's query.
func (c *Command) ParseQuery(query url.Values) (Request, error) {
	r := c.newRequest()
	for _, key := range slices.Sorted(maps.Keys(query)) {
		i := slices.IndexFunc(c.Arguments, func(a Argument) bool { return a.Name == key })
		if i < 0 {
			continue // such as a parameter that only defeats a cache
		}
		if err := r.set(c.Arguments[i], key, strings.Join(query[key], ",")); err != nil {
			return r, err
		}
	}
	return r, r.checkRequired()
}

func (r Request) checkRequired() error {
	for _, a := range r.Command.Arguments {
		if a.Required && r.field(a).IsZero() {
			return fmt.Errorf("%s is missing: %s", a.Name, r.Command.Usage())
		}
	}
	return nil
}

// set reads an argument from text. name is what an error calls it.
func (r Request) set(a Argument, name, text string) (err error) {
	wanted := "a whole number"
	switch field := r.field(a).Addr().Interface().(type) {
	case encoding.TextUnmarshaler:
		return field.UnmarshalText([]byte(text))
	case *bool:
		wanted = "true or false"
		*field, err = strconv.ParseBool(text)
	case *int:
		*field, err = strconv.Atoi(text)
	case **uint64:
		*field = new(uint64)
		**field, err = strconv.ParseUint(text, 10, 64)
	case *[]string:
		*field = strings.FieldsFunc(text, func(r rune) bool { return r == ',' })
	case *Point:
		return field.parse(name, text)
	default:
		r.field(a).SetString(text)
	}
	if err != nil {
		return fmt.Errorf("%s is %.32q, and must be %s", name, text, wanted)
	}
	return nil
}

// Values returns the arguments that were given, by name. Their JSON is the body of a POST.
func (r Request) Values() map[string]any {
	values := map[string]any{}
	for _, a := range r.Command.Arguments {
		if field := r.field(a); !field.IsZero() {
			values[a.Name] = reflect.Indirect(field).Interface()
		}
	}
	return values
}

// Query returns the arguments of a GET.
func (r Request) Query() url.Values {
	query := url.Values{}
	for name, value := range r.Values() {
		if list, ok := value.([]string); ok {
			value = strings.Join(list, ",")
		}
		query.Set(name, fmt.Sprint(value))
	}
	return query
}
