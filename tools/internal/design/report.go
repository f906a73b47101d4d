package design

import (
	"errors"
	"fmt"
	"slices"

	"github.com/salient-net/salient/core/common/textfile"
	"github.com/salient-net/salient/core/script"
)

// A Level says how Godot shows a report.
type Level string

// The levels.
const (
	Print   Level = "print"
	Warning Level = "warning"
	Error   Level = "error"
)

// A Report is a line for the editor's Output. The addon's client/reports.gd shows it.
type Report struct {
	Level Level `json:"level"`
	// File starts with Scheme if it is in the project. It and Line may be unknown.
	File string `json:"file"`
	Line int    `json:"line"`
	Text string `json:"text"`
}

func (r Report) String() string {
	return (&textfile.Error{File: r.File, Line: r.Line, Problem: r.Text}).Error()
}

// Reports are in the order in which they were found.
type Reports []Report

// Err returns the first that is an error, or nil.
func (r Reports) Err() error {
	failures := slices.DeleteFunc(slices.Clone(r), func(report Report) bool { return report.Level != Error })
	switch len(failures) {
	case 0:
		return nil
	case 1:
		return errors.New(failures[0].String())
	}
	return fmt.Errorf("%s (and %d more)", failures[0], len(failures)-1)
}

// reportsOf splits an error into its places. It returns nothing for nil.
func reportsOf(err error) (reports Reports) {
	if problems, ok := errors.AsType[script.Errors](err); ok {
		for _, problem := range problems {
			// Two scripts that use one helper both have its errors.
			if report := scriptReport(problem); !slices.Contains(reports, report) {
				reports = append(reports, report)
			}
		}
		return reports
	}
	if problem, ok := errors.AsType[*textfile.Error](err); ok && problem.Line > 0 {
		text := (&textfile.Error{Key: problem.Key, Problem: problem.Problem}).Error()
		return Reports{{Error, problem.File, problem.Line, text}}
	}
	if err != nil {
		return Reports{{Level: Error, Text: err.Error()}}
	}
	return nil
}

func scriptReport(problem *script.Error) Report {
	return Report{Error, Scheme + problem.File, problem.Line, problem.Message}
}
