package admincmd

import (
	"encoding/json"
	"fmt"
	"net/http"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/alecthomas/kong"
)

func describe(r Request, err error) string {
	if err != nil {
		return "error: " + err.Error()
	}
	values, _ := json.Marshal(r.Values())
	return fmt.Sprintf("%s %s", r.Command.Name, values)
}

func TestEachRowIsWholeAndKongReadsItTheSame(t *testing.T) {
	nodes := kong.Must(&Table{}).Model.Children
	for i, c := range Commands() {
		if c.Role < Viewer || c.Role > Owner || c.Help == "" || nodes[i].Name != c.Name {
			t.Errorf("%+v is %q to kong", c, nodes[i].Name)
		}
		words := map[string]bool{}
		for _, value := range nodes[i].Positional {
			words[value.Name] = value.Required
		}
		for _, flag := range nodes[i].Flags {
			words[flag.Name] = flag.Required
		}
		for _, a := range c.Arguments {
			required, known := words[a.word]
			if a.Name == "" || a.Type == "" || a.Help == "" || a.word != "" && (!known || required != a.Required) {
				t.Errorf("%s has %+v", c.Name, a)
			}
		}
	}
}

func TestALineIsReadAsItWasMeant(t *testing.T) {
	for line, want := range map[string]string{
		` STATUS `:                               `status {}`,
		`kick 7`:                                 `kick {"player":"7"}`,
		`kick "Ann (2)" team  killing`:           `kick {"player":"Ann (2)","reason":"team killing"}`,
		`kick O'Neil don't`:                      `kick {"player":"O'Neil","reason":"don't"}`,
		`kick a"b; stop`:                         `kick {"player":"a\"b;","reason":"stop"}`,
		"kick 7\nstop":                           `kick {"player":"7","reason":"stop"}`,
		`kick "a\" \\" "b c"`:                    `kick {"player":"a\" \\","reason":"b c"}`,
		`kick "--by" --by name`:                  `kick {"by":"name","player":"--by"}`,
		`kick -- --by`:                           `kick {"player":"--by"}`,
		`kick -_-`:                               `kick {"player":"-_-"}`,
		`ban --for=7d x rude --force very`:       `ban {"for":"7d","force":true,"player":"x","reason":"rude very"}`,
		`ban x "--for 1h" --force=false`:         `ban {"player":"x","reason":"--for 1h"}`,
		`ban 2001:db8::/48`:                      `ban {"player":"2001:db8::/48"}`,
		`say --player="A B" "hi", she said "no"`: `say {"player":"A B","text":"\"hi\", she said \"no\""}`,
		`map "C:\maps\my map.smap"`:              `map {"map":"C:\\maps\\my map.smap"}`,
		`teleport 1 --to -1.5,2,3`:               `teleport {"feet":[-1.5,2,3],"player":"1"}`,
		`events --kind chat,kill --after 0`:      `events {"after":0,"kind":["chat","kill"]}`,
		`add-admin ann moderator`:                `add-admin {"name":"ann","role":"moderator"}`,
		``:                                       `error: there is no command`,
		`status;stop`:                            `error: there is no command "status;stop"`,
		`stop now`:                               `error: "now" is one word too many`,
		`kick`:                                   `error: player is missing: kick PLAYER [REASON] [--by WAY]`,
		`kick ""`:                                `error: the player is empty`,
		`kick "Ann`:                              `error: the quotes of PLAYER do not end`,
		`kick "a"b" x`:                           `error: the quotes of PLAYER do not end`,
		`ban x --fro 1h`:                         `error: there is no flag "--fro"`,
		`ban x -for 1h`:                          `error: "-for" needs two hyphens`,
		`ban x —for 1h`:                          `error: "—for" needs two hyphens`,
		`ban x --for`:                            `error: --for needs a value`,
		`ban x --for= rude`:                      `error: --for needs a value`,
		`ban x --for ""`:                         `error: --for needs a value`,
		`say hi --player --team a`:               `error: --player needs a value`,
		`teleport 1 --to 1,NaN,3`:                `error: --to is "1,NaN,3"`,
		`add-admin ann king`:                     `error: the role is "king"`,
		`events --follow`:                        `error: there is no flag`,
		"say \xff":                               `error: the line is not UTF-8`,
		"say " + strings.Repeat("x", 4093):       `error: the line is over the limit`,
	} {
		parsed, err := ParseLine(line)
		if got := describe(parsed.Request, err); !strings.HasPrefix(got, want) {
			t.Errorf("%.80s: %.200s\nwant %s", line, got, want)
		}
	}
}

// FuzzLine checks that what a line asks for arrives the same over HTTP, and that any text in quotes is one value.
func FuzzLine(f *testing.F) {
	for _, c := range Commands() {
		f.Add(strings.NewReplacer("[", "", "]", "").Replace(c.Usage()))
	}
	f.Add(`ban "a\"; b" --for=7d "c" d`)
	f.Fuzz(func(t *testing.T, text string) {
		if line, err := ParseLine(text); err == nil {
			body, _ := json.Marshal(line.Values())
			sent, err := line.Command.ParseBody(body)
			if line.Command.Method == http.MethodGet {
				sent, err = line.Command.ParseQuery(line.Query())
			}
			if got, want := describe(sent, err), describe(line.Request, nil); got != want {
				t.Errorf("%s became %s", want, got)
			}
		}
		if text == "" || len(text) > MaxLineBytes/3 || !utf8.ValidString(text) {
			return
		}
		line, err := ParseLine(`kick "` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `" why`)
		if want := (&Kick{Whom{Player: Target{Text: text}}, "why"}); err != nil || line.JSON || !reflect.DeepEqual(line.Args, want) {
			t.Errorf("%+v, %v", line.Args, err)
		}
	})
}

func FuzzBody(f *testing.F) {
	f.Add(`{"player": 7, "for": "1h", "by": "id"}`)
	f.Add(`{"address": "::1", "role": "owner", "feet": [1, 2, 3]}`)
	f.Fuzz(func(t *testing.T, body string) {
		for _, c := range Commands() {
			r, err := c.ParseBody([]byte(body))
			if _, encodeErr := json.Marshal(r.Values()); err == nil && encodeErr != nil {
				t.Errorf("%s cannot be logged: %v", c.Name, encodeErr)
			}
		}
	})
}
