package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/mattn/go-isatty"
	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"abasim.example/abasim/lab"
	"abasim.example/abasim/parallel"
)

func (a *App) labCommand() *cobra.Command {
	overrides := []string{"set", "scenario", "until", "seed"}
	command := &cobra.Command{
		Use:   "lab [MODEL]",
		Short: "Watch, question, edit and teach a model in a browser",
		Long: "Watch, question, edit and teach a model in a browser.\n\n" +
			"With no MODEL, the lab opens its first lesson. It runs until Ctrl-C.",
		Example: "  " + a.Name + " lab barbershop\n  " + a.Name + " lab phold --sync timewarp\n  " + a.Name + " lab --attach",
		Args:    cobra.MaximumNArgs(1),
	}
	load, flags := a.ModelFlags(command), command.Flags()
	flags.Var((*digits)(&load.Options.Seed), "seed", "random seed (default: the model's)")
	listen := flags.String("listen", "127.0.0.1:0", "a loopback `address`; port 0 takes a free one")
	inputs := flags.String("inputs", "", "replay the inputs that the lab has recorded in this `file`")
	noOpen := flags.Bool("no-open", false, "only print the address, and open no browser")
	sync := Choice(command, "sync", "open on the partitions' local times under this protocol", "barrier", "null", "recover", "timewarp")
	attach := flags.Bool("attach", false, "in place of MODEL, open a copy of a daemon's present state")
	daemon := daemonFlags(command)
	command.RunE = func(command *cobra.Command, args []string) (err error) {
		o := lab.Options{Load: load.Options}
		if len(args) > 0 {
			o.Model = args[0]
		}
		if *attach || flags.Changed("state") || flags.Changed("address") {
			if o.Model != "" || slices.ContainsFunc(overrides, flags.Changed) {
				return Usagef("a daemon has its own model, so --attach takes no MODEL and no overrides")
			}
			client, err := daemon.Dial()
			if err != nil {
				return err
			}
			defer client.Close()
			o.Daemon = client.State
		} else if o.Model == "" && (slices.ContainsFunc(overrides, flags.Changed) || *inputs != "" || flags.Changed("sync")) {
			return Usagef("with no MODEL the lab opens a lesson, which takes no overrides, --inputs or --sync")
		}
		if flags.Changed("sync") {
			o.Sync = parallel.Protocol(*sync)
		}
		for _, extension := range a.Extensions {
			if extension.Scenery != nil {
				o.Sceneries = append(o.Sceneries, extension.Scenery)
			}
		}
		if *inputs != "" {
			if o.Inputs, err = os.ReadFile(*inputs); err != nil {
				return err
			}
		}
		return a.serveLab(command, o, *listen, !*noOpen)
	}
	return command
}

func (a *App) serveLab(command *cobra.Command, o lab.Options, address string, open bool) error {
	listener, err := lab.Listen(address)
	if errors.Is(err, lab.ErrNotLoopback) {
		return Usagef("--listen: %w", err)
	} else if err != nil {
		return err
	}
	l, err := unlessInterrupted(command.Context(), func() (*lab.Lab, error) { return lab.New(command.Context(), o) })
	if err != nil {
		return errors.Join(err, listener.Close())
	}
	fmt.Fprintln(a.Stdout, l.URL(listener.Addr()))
	fmt.Fprintln(a.Stderr, "The lab is at that address, which has the token for this start. Ctrl-C ends it.")
	if file, ok := a.Stdout.(*os.File); ok && open && isatty.IsTerminal(file.Fd()) {
		browser.Stdout, browser.Stderr = nil, nil
		go func() { _ = browser.OpenURL(l.TicketURL(listener.Addr())) }() // with no browser, the printed address serves
	}
	return errors.Join(l.Serve(command.Context(), listener), l.Close())
}
