package admin

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/salient-net/salient/core/common/texttable"
)

type object = map[string]any

// A result is a command's answer, in both of its forms.
type result struct {
	// data is the JSON, which is an object. It is nil if the command failed.
	data any
	// rows are the text, in columns.
	rows    [][]any
	warning string
}

// done is the result of a command that has nothing to tell.
func done(err error) (result, error) {
	if err != nil {
		return result{}, err
	}
	return result{data: object{}}, nil
}

// orEmpty makes a list that is never null in JSON.
func orEmpty[T any](list []T) []T { return append([]T{}, list...) }

// json returns data, with any warning and error, and if asked the text as "lines".
func (r result) json(err error, withLines bool) []byte {
	// A result has only numbers that are finite, text, and types that cannot fail to encode.
	encoded, _ := json.Marshal(r.data)
	extra := object{}
	if r.warning != "" {
		extra["warning"] = r.warning
	}
	if err != nil {
		extra["error"] = err.Error()
	}
	if withLines {
		extra["lines"] = orEmpty(texttable.Lines(r.rows))
	}
	if len(extra) == 0 {
		return encoded
	}
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(encoded, &fields)
	for key, value := range fields {
		extra[key] = value
	}
	encoded, _ = json.Marshal(extra)
	return encoded
}

// text returns the reply for a console, which is never empty.
func (r result) text(err error) string {
	lines := texttable.Lines(r.rows)
	if r.warning != "" {
		lines = append(lines, "warning: "+r.warning)
	}
	if err != nil {
		for line := range strings.Lines(err.Error()) {
			lines = append(lines, fmt.Sprint("error: ", texttable.Escape(strings.TrimSuffix(line, "\n"))))
		}
	}
	if len(lines) == 0 {
		return "ok"
	}
	return strings.Join(lines, "\n")
}
