package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/salient-net/salient/core/common/texttable"
)

func printList[T any](out io.Writer, list []T, err error, asJSON bool, printTable func(io.Writer, []T) error) error {
	switch {
	case err != nil:
		return err
	case asJSON:
		return printJSON(out, map[string][]T{"items": append([]T{}, list...)})
	}
	return printTable(out, list)
}

func printJSON(out io.Writer, value any) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// printTable prints rows under a heading. Users' text cannot move the cursor or start a line.
func printTable(out io.Writer, heading string, rows [][]string) error {
	var table [][]any
	for _, row := range slices.Insert(rows, 0, strings.Fields(heading)) {
		cells := make([]any, len(row))
		for i, cell := range row {
			cells[i] = cmp.Or(cell, "-")
		}
		table = append(table, cells)
	}
	_, err := fmt.Fprintln(out, strings.Join(texttable.Lines(table), "\n"))
	return err
}

func showTime(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Format(time.RFC3339)
}
