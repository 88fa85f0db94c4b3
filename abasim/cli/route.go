package cli

import (
	"github.com/spf13/cobra"

	"abasim.example/abasim/report"
	"abasim.example/abasim/trace"
)

func (a *App) routeCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "route MODEL",
		Short:   "Show who serves each message, and why",
		Example: "  " + a.Name + " route emergency --scenario shared --message fire",
		Args:    OneModel,
	}
	flags, format := a.ModelFlags(command), Choice(command, "format", "output format", "text", "json")
	agent := command.Flags().String("agent", "", "only the senders at and below this `path`, with each copy (default: first copies)")
	message := command.Flags().String("message", "", "only the message of this `name`")
	command.RunE = func(_ *cobra.Command, args []string) error {
		m, err := flags.Load(args[0])
		if err != nil {
			return err
		}
		routes, err := trace.Routes(m.Kernel, *agent, *message)
		if err != nil {
			return Usagef("%w", err)
		}
		if *format == "json" {
			return report.WriteJSON(a.Stdout, routes)
		}
		return trace.WriteRoutes(a.Stdout, routes)
	}
	return command
}
