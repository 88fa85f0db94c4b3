package cli

import (
	"github.com/spf13/cobra"

	"abasim.example/abasim/model"
	"abasim.example/abasim/report"
)

func (a *App) schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of a model file, for completion in editors",
		Long: "Print the JSON Schema of a model file. Save it, and name it in a model's first line:\n\n" +
			"  # yaml-language-server: $schema=abasim.schema.json",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(*cobra.Command, []string) error { return report.WriteJSON(a.Stdout, model.Schema()) },
	}
}
