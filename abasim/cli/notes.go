package cli

import (
	"fmt"
	"slices"

	"abasim.example/abasim"
	"abasim.example/abasim/model"
	"abasim.example/abasim/model/diag"
)

// notesOf lists a model's likely mistakes, as far as they matter to the command.
func (f *ModelFlags) notesOf(m *model.Model) []diag.Diagnostic {
	if f.ends && m.Endless != nil {
		return append(slices.Clone(m.Notes), *m.Endless)
	}
	return m.Notes
}

// tellNotes shows those that no earlier load has had.
func (f *ModelFlags) tellNotes(m *model.Model) {
	for _, note := range f.notesOf(m) {
		if f.told[note.Pos] {
			continue
		}
		if f.told[note.Pos], note.Message = true, "note: "+note.Message; m.Scenario != "" {
			note.Message += inScenario(m.Scenario)
		}
		fmt.Fprintf(f.stderr, "%v\n\n", note)
	}
}

func inScenario(name string) string { return " (in the scenario `" + name + "`)" }

// interruptionOf is the error of a run that Ctrl-C has ended.
func interruptionOf(m *model.Model) error {
	if m.Pause != abasim.Never {
		return errInterrupted
	}
	return fmt.Errorf("%w\nThe model has no `until`, so it can run for ever. To end it at a time, add `until: 8h` or pass --until 8h", errInterrupted)
}
