package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"abasim.example/abasim/live/api"
	"abasim.example/abasim/report"
)

// ctl is the flags that all commands under `ctl` have.
type ctl struct {
	*App
	place *daemonPlace
}

func (a *App) ctlCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "ctl",
		Short: "Watch and steer a daemon",
		Long:  "Watch and steer a daemon that `" + a.Name + " serve` has started.",
		Example: "  " + a.Name + " ctl stats\n" +
			"  " + a.Name + " ctl forecast --for 4h --reps 50 --set barbers=2",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	c := &ctl{a, daemonFlags(command)}
	status := func(use, short string, call func(*api.Client, context.Context) (api.Status, error)) *cobra.Command {
		return asking(c, &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs}, statusText,
			func(ctx context.Context, client *api.Client, _ []string) (api.Status, error) {
				return call(client, ctx)
			})
	}
	command.AddCommand(
		status("status", "Say where the run stands", (*api.Client).Status),
		status("resume", "End a pause", (*api.Client).Resume),
		status("snapshot", "Save the state now", (*api.Client).Snapshot),
		status("reopen", "Reopen the log, as SIGHUP does", (*api.Client).Reopen),
		c.stats(), c.list(), c.show(), c.results(), c.pause(), c.speed(), c.follow(), c.send(), c.forecast(), c.export(),
	)
	return command
}

// talk makes a command's work a talk with the daemon.
func (c *ctl) talk(command *cobra.Command, work func(context.Context, *api.Client, []string) error) *cobra.Command {
	command.ValidArgsFunction = cobra.NoFileCompletions
	command.RunE = func(command *cobra.Command, args []string) error {
		client, err := c.place.Dial()
		if err == nil {
			defer client.Close()
			err = work(command.Context(), client, args)
		}
		if errors.Is(err, api.ErrNoDaemon) {
			return fmt.Errorf("%w; start one with `%s serve`, or say where it is with --state or --address", err, c.Name)
		}
		return err
	}
	return command
}

// asking makes a command that writes one answer, as text or JSON.
func asking[Answer any](c *ctl, command *cobra.Command, text func(Answer) string, call func(context.Context, *api.Client, []string) (Answer, error)) *cobra.Command {
	format := Choice(command, "format", "output format", "table", "json")
	return c.talk(command, func(ctx context.Context, client *api.Client, args []string) error {
		answer, err := call(ctx, client, args)
		if err != nil {
			return err
		} else if *format == "json" {
			return report.WriteJSON(c.Stdout, answer)
		}
		_, err = io.WriteString(c.Stdout, text(answer))
		return err
	})
}

func (c *ctl) stats() *cobra.Command {
	return asking(c, &cobra.Command{Use: "stats", Short: "Count who is doing what", Args: cobra.NoArgs}, statsText,
		func(ctx context.Context, client *api.Client, _ []string) (api.Stats, error) { return client.Stats(ctx) })
}

// needs checks that a command has one argument, or with words several that make one.
func needs(what string, words int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) == 0 || len(args) > words {
			return fmt.Errorf("%s takes %s", command.Name(), what)
		}
		return nil
	}
}

func (c *ctl) list() *cobra.Command {
	command := &cobra.Command{
		Use: "list ACTIVITY", Short: "List who is in an activity, a line or a store, a page at a time",
		Args: needs("one name from `ctl stats`", 1),
	}
	limit := positive(api.DefaultLimit)
	command.Flags().Var(&limit, "limit", "size of the page")
	after := command.Flags().Uint64("after", 0, "go on from the `cursor` that the page before gave")
	return asking(c, command, pageText, func(ctx context.Context, client *api.Client, args []string) (api.Page, error) {
		return client.List(ctx, args[0], *after, int(limit))
	})
}

func (c *ctl) show() *cobra.Command {
	command := &cobra.Command{
		Use: "show ENTITY", Short: "Describe an entity, such as customer 7, or an agent",
		Args: needs("an entity such as customer 7, or an agent's path", 2),
	}
	return asking(c, command, c.recordText, func(ctx context.Context, client *api.Client, args []string) (api.Record, error) {
		return client.Show(ctx, strings.Join(args, " "))
	})
}

func (c *ctl) results() *cobra.Command {
	command := &cobra.Command{Use: "results", Short: "Report the metrics and the digest so far", Args: cobra.NoArgs}
	format := Choice(command, "format", "output format", "table", "json", "csv")
	return c.talk(command, func(ctx context.Context, client *api.Client, _ []string) error {
		body, err := client.Results(ctx, *format)
		return copyBody(c.Stdout, body, err)
	})
}

func (c *ctl) export() *cobra.Command {
	command := &cobra.Command{
		Use: "export FILE", Short: "Write the state to a snapshot of your own, for `run --resume`", Args: needs("one file", 1),
	}
	c.talk(command, func(ctx context.Context, client *api.Client, args []string) error {
		if isYAML(args[0]) {
			return Usagef("%s is a name for a model; name another file", args[0])
		}
		return writeFile(args[0], func(out io.Writer) error {
			body, err := client.State(ctx)
			return copyBody(out, body, err)
		})
	}).ValidArgsFunction = nil
	return command
}

func copyBody(out io.Writer, body io.ReadCloser, err error) error {
	if err != nil {
		return err
	}
	defer body.Close()
	_, err = io.Copy(out, body)
	return err
}

func (c *ctl) pause() *cobra.Command {
	command := &cobra.Command{Use: "pause", Short: "Stop the clock", Args: cobra.NoArgs}
	at := command.Flags().String("at", "", "only at this simulated `time`")
	wait := command.Flags().Bool("wait", false, "return only when the run has paused")
	return asking(c, command, statusText, func(ctx context.Context, client *api.Client, _ []string) (api.Status, error) {
		status, err := client.Pause(ctx, *at)
		for err == nil && *wait && status.Phase != api.Paused {
			time.Sleep(50 * time.Millisecond)
			status, err = client.Status(ctx)
		}
		return status, err
	})
}

func (c *ctl) speed() *cobra.Command {
	command := &cobra.Command{
		Use: "speed SPEED", Short: "Set the simulated seconds a second, or max", Args: needs("one speed, such as 60 or max", 1),
	}
	return asking(c, command, statusText, func(ctx context.Context, client *api.Client, args []string) (api.Status, error) {
		var speed api.Speed
		if err := speed.Set(args[0]); err != nil {
			return api.Status{}, Usagef("%w", err)
		}
		return client.SetSpeed(ctx, speed)
	})
}

func (c *ctl) follow() *cobra.Command {
	command := &cobra.Command{
		Use: "follow", Short: "Print the events as they happen, as lines of JSON", Args: cobra.NoArgs,
		Long: "Print the events as they happen, as lines of JSON.\n\n" +
			"A reader that is too slow never holds up the run. It gets a line with `missed` in place of the events that it lost.",
	}
	where := command.Flags().StringArray("where", nil, "only events with this `name=value` (repeatable)")
	return c.talk(command, func(ctx context.Context, client *api.Client, _ []string) error {
		body, err := client.Events(ctx, *where)
		switch err = copyBody(c.Stdout, body, err); {
		case ctx.Err() != nil:
			return nil
		case errors.Is(err, io.ErrUnexpectedEOF):
			return errors.New("the daemon broke off, so the last events may be missing")
		}
		return err
	})
}
