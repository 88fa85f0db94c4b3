package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"abasim.example/abasim/report"
	"abasim.example/abasim/trace"
)

func (a *App) graphCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "graph MODEL",
		Short:   "Draw the hierarchy of agents by layer, or the state machines",
		Example: "  " + a.Name + " graph emergency --format dot | dot -Tsvg > emergency.svg",
		Args:    OneModel,
	}
	flags, format := a.ModelFlags(command), Choice(command, "format", "output format", "text", "mermaid", "dot", "json")
	states := command.Flags().Bool("states", false, "draw the state machines")
	command.RunE = func(_ *cobra.Command, args []string) error {
		m, err := flags.Load(args[0])
		if err != nil {
			return err
		}
		g := trace.NewGraph(m.Kernel)
		if *format == "json" {
			return report.WriteJSON(a.Stdout, g)
		}
		draw := map[string]func() string{"text": g.Text, "mermaid": g.Mermaid, "dot": g.DOT}
		if *states && len(g.Machines) == 0 {
			return fmt.Errorf("%s has no state machine: an agent or an entity type gets one with `states`", args[0])
		} else if *states {
			draw = map[string]func() string{"text": g.StatesText, "mermaid": g.StatesMermaid, "dot": g.StatesDOT}
		}
		_, err = io.WriteString(a.Stdout, draw[*format]())
		return err
	}
	return command
}
