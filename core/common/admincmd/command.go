package admincmd

import (
	"cmp"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// A Command is a row of Table. Its JSON is what GET /v1/help lists.
type Command struct {
	Name      string     `json:"name"`
	Help      string     `json:"help"`
	Role      Role       `json:"role"`
	Method    string     `json:"method"`
	Route     string     `json:"route"`
	Arguments []Argument `json:"arguments"`
	// Private commands cannot be run from the game's chat.
	Private bool `json:"-"`

	kind reflect.Type
}

// An Argument is a field of a command.
type Argument struct {
	// Name is its key in a JSON body or a query.
	Name string `json:"name"`
	// Type is player, text, duration, integer, boolean, point, list or choice.
	Type       string   `json:"type"`
	Choices    []string `json:"choices,omitempty"`
	Help       string   `json:"help"`
	Required   bool     `json:"required"`
	Positional bool     `json:"positional"`

	// word is its name on a line, and is empty if it cannot be given there.
	word, placeholder string
	// takesRest is set for a Text.
	takesRest bool
	index     []int
}

var argumentTypes = map[reflect.Type]Argument{
	reflect.TypeFor[Target]():   {Type: "player"},
	reflect.TypeFor[string]():   {Type: "text"},
	reflect.TypeFor[Text]():     {Type: "text", takesRest: true},
	reflect.TypeFor[Duration](): {Type: "duration"},
	reflect.TypeFor[int]():      {Type: "integer"},
	reflect.TypeFor[*uint64]():  {Type: "integer"},
	reflect.TypeFor[bool]():     {Type: "boolean"},
	reflect.TypeFor[Point]():    {Type: "point"},
	reflect.TypeFor[[]string](): {Type: "list"},
	reflect.TypeFor[Role]():     {Type: "choice", Choices: roleNames[Viewer:]},
	reflect.TypeFor[By]():       {Type: "choice", Choices: ways},
}

var commands = sync.OnceValue(func() (all []*Command) {
	for row := range reflect.TypeFor[Table]().Fields() {
		all = append(all, newCommand(row))
	}
	return all
})

// Commands returns the rows of Table, in order. The caller must not change them.
func Commands() []*Command { return commands() }

// Find returns the command of a name, or nil.
func Find(name string) *Command {
	for _, c := range commands() {
		if c.Name == name {
			return c
		}
	}
	return nil
}

func newCommand(row reflect.StructField) *Command {
	is := strings.Split(row.Tag.Get("is"), ",")
	c := &Command{
		Name: wordFor(row), Help: row.Tag.Get("help"), Role: Role(slices.Index(roleNames, row.Tag.Get("role"))),
		Method: http.MethodPost, Arguments: []Argument{}, Private: slices.Contains(is, "private"), kind: row.Type,
	}
	c.Route = "/v1/" + c.Name
	if slices.Contains(is, "read") {
		c.Method = http.MethodGet
	}
	for _, field := range reflect.VisibleFields(row.Type) {
		if !field.Anonymous && field.Tag.Get("json") != "-" {
			c.Arguments = append(c.Arguments, newArgument(field))
		}
	}
	return c
}

func newArgument(field reflect.StructField) Argument {
	has := func(tag string) bool {
		_, found := field.Tag.Lookup(tag)
		return found
	}
	a := argumentTypes[field.Type]
	a.Name = field.Tag.Get("json")
	a.Help = field.Tag.Get("help")
	a.Positional = has("arg")
	a.Required = has("required") || has("arg") && !has("optional")
	a.placeholder = field.Tag.Get("placeholder")
	a.index = field.Index
	if !has("kong") {
		a.word = wordFor(field)
	}
	return a
}

// wordFor names a field as kong does: NextMap is next-map.
func wordFor(field reflect.StructField) string {
	var word strings.Builder
	for i, letter := range field.Name {
		if i > 0 && letter <= 'Z' {
			word.WriteByte('-')
		}
		word.WriteRune(letter)
	}
	return cmp.Or(field.Tag.Get("name"), strings.ToLower(word.String()))
}

// Usage returns how the command is typed, such as "kick PLAYER [REASON] [--by WAY]".
func (c *Command) Usage() string {
	var positional, flags []string
	for _, a := range c.Arguments {
		usage := a.Usage()
		if !a.Required {
			usage = "[" + usage + "]"
		}
		if a.Positional {
			positional = append(positional, usage)
		} else if a.word != "" {
			flags = append(flags, usage)
		}
	}
	return strings.Join(slices.Concat([]string{c.Name}, positional, flags), " ")
}

// Usage returns how the argument is typed, or nothing if only a JSON body can have it.
func (a Argument) Usage() string {
	if a.Positional || a.word == "" {
		return strings.ToUpper(a.word)
	}
	return strings.TrimSpace(fmt.Sprintf("--%s %s", a.word, a.placeholder))
}
