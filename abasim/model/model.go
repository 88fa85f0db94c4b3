// Package model loads a model written in YAML, checks it, and compiles it onto the kernel.
//
// A load goes through stages: package source reads the files into one tree, package syntax finds the agents and
// steps in it, and this package resolves the names and declares each copy of each agent to the kernel. Every
// stage goes on after a mistake, so the error of a failed load is a [diag.Errors] with all of them.
package model

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"github.com/google/jsonschema-go/jsonschema"

	"abasim.example/abasim"
	"abasim.example/abasim/model/diag"
	"abasim.example/abasim/model/grammar"
	"abasim.example/abasim/model/scope"
	"abasim.example/abasim/model/source"
)

// Bundle is every file that a model read. See [LoadBundle].
type Bundle = source.Bundle

// Model is a checked, compiled model. It never changes, so replications share it.
type Model struct {
	// Name is the model's `name`, or else its file's.
	Name, About string
	Reps        int
	Seed        uint64
	// Scenario is the one in force, or "". Scenarios are all that the model has, in file order.
	Scenario  string
	Scenarios []Scenario
	// Params are the file's params, as written after overrides.
	Params []Setting
	// Overrides are the scenario's and then the caller's, in the order applied.
	Overrides []Setting
	// Results names the metrics under `results`.
	Results []string
	Expect  []Expectation
	Bundle  *Bundle
	// Given are the options that it was loaded with.
	Given Options
	// Pause is the time that Options.Pause names, and otherwise the end of the run.
	Pause abasim.Time
	// Notes are what is allowed but is likely a mistake, in file order.
	Notes []diag.Diagnostic
	// Endless, if not nil, says why a run is sure never to end by itself.
	Endless *diag.Diagnostic
	// Kernel is what runs.
	Kernel *abasim.Model

	texts  *diag.List
	shared map[string]any
	names  []*scope.Agent // by the kernel's ID, for expressions that are compiled late
	types  knownTypes
	// drawsNormal says that some expression calls `normal`.
	drawsNormal bool

	filesHash func() string // worked out once, since a population can take gigabytes
}

// Setting is a param or a path with a value, written as YAML on one line.
type Setting struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// String writes s as [Options.Set] takes it.
func (s Setting) String() string { return s.Name + "=" + s.Value }

// Scenario is a named set of overrides.
type Scenario struct {
	Name      string
	Overrides []Setting
}

// Hash identifies the model's files together with its overrides. One that only wraps a Kernel has none.
func (m *Model) Hash() string {
	if m.Bundle == nil {
		return ""
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %q", m.filesHash(), m.Overrides))
	return hex.EncodeToString(sum[:16])
}

// Schema describes a model file as a JSON Schema, for editors.
func Schema() *jsonschema.Schema { return grammar.Schema() }
