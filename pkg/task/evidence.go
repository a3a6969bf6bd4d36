package task

import (
	"fmt"
	"slices"
)

// Finding is one thing that the gate holds against a candidate.
type Finding struct {
	Code   Reason `json:"code"`
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
	Detail string `json:"detail"`
	Mend   string `json:"mend,omitempty"`
	// Restore names the offending files, which are put back before a retry.
	Restore []string `json:"restore,omitempty"`
	// Final marks a finding that not even a person can pass.
	Final bool `json:"final,omitempty"`
}

// Waivable reports whether a reviewer may let the finding through by naming it.
func (f Finding) Waivable() bool { return f.Code == Unproven || f.Code == TestsWeakened }

// Hard reports whether the finding fails the attempt before any review.
func (f Finding) Hard() bool { return !f.Waivable() && f.Code != VerifyTampered }

func (f Finding) String() string {
	text := string(f.Code)
	switch {
	case f.Line > 0:
		text += fmt.Sprintf(" %s:%d", f.File, f.Line)
	case f.File != "":
		text += " " + f.File
	}
	text += ": " + f.Detail
	if f.Mend != "" {
		text += "\nWhat to do: " + f.Mend
	}
	return text
}

// Evidence is what the gate saw of one tree, on one base, under one command.
type Evidence struct {
	Base    string `json:"base"`
	Tree    string `json:"tree"`
	Command string `json:"command"`
	// Findings are in the gate's order, the gravest first.
	Findings []Finding `json:"findings"`
	// Proof says what was shown, one short sentence each.
	Proof []string `json:"proof,omitempty"`
	// Notes are for the reviewer and the retry: surviving mutants, code that nothing calls, a flaky run.
	Notes []string `json:"notes,omitempty"`
	// Runs counts the times that the command was run.
	Runs       int `json:"runs"`
	Files      int `json:"files"`
	Insertions int `json:"insertions"`
	Deletions  int `json:"deletions"`
}

// Has reports whether some finding has this code.
func (e Evidence) Has(code Reason) bool {
	return slices.ContainsFunc(e.Findings, func(f Finding) bool { return f.Code == code })
}
