// Package daemon adds the city to `serve`: its activities, its people and its event log.
package daemon

import (
	"github.com/spf13/cobra"

	"abasim.example/abasim"
	"abasim.example/abasim/cli"
	"abasim.example/abasim/live"
	"abasim.example/abasim/model"
	"abasim.example/city"
	"abasim.example/city/eventlog"
	"abasim.example/city/files"
)

// Extension is what a program passes to [cli.Main].
var Extension = cli.Extension{FieldText: fieldText, Serve: func(command *cobra.Command) live.Attach {
	flags := files.AddLogFlags(command)
	command.Flags().Lookup("log").Usage = "write the city's events to a `file` (text or .zst)"
	return func(m *model.Model, s *abasim.Simulation) (live.Extras, error) {
		log, err := flags.Options(m)
		if err != nil {
			return live.Extras{}, err
		}
		return Attach(log)(m, s)
	}
}}

// Attach serves a city, with a log if that has a Target. It adds nothing to any other model.
func Attach(log eventlog.Options) live.Attach {
	return func(m *model.Model, s *abasim.Simulation) (live.Extras, error) {
		town := city.Of(m)
		if town == nil {
			return live.Extras{}, nil
		}
		log.Names = town.LogNames()
		return live.Extras{Inspector: inspector{town, s}, Events: &events{town: town, simulation: s, options: log}}, checkTarget(log.Target)
	}
}
