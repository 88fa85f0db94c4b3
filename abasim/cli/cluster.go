package cli

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"abasim.example/abasim/cluster"
	"abasim.example/abasim/experiment"
	"abasim.example/abasim/model/diag"
	"abasim.example/abasim/parallel"
)

// Secrets come from the environment, since anybody on a machine can read a command line.
const (
	tokenVariable       = "ABASIM_CLUSTER_TOKEN"
	credentialsVariable = "ABASIM_CLUSTER_CREDS"
	authoritiesVariable = "ABASIM_CLUSTER_CA"
)

const embedded = "embedded"

type clusterFlags struct {
	url, listen string
	ackWait     time.Duration
	noWorker    bool
}

func (f *clusterFlags) addTo(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.url, "cluster", "", "hand the work to the workers of the NATS server at this `URL`, or start a server: embedded")
	flags.StringVar(&f.listen, "listen", "127.0.0.1:0", "the embedded server's `address`; any but loopback needs $"+tokenVariable)
	flags.BoolVar(&f.noWorker, "no-local-worker", false, "with an embedded server, leave all the work to other workers")
	flags.DurationVar(&f.ackWait, "ack-wait", 10*time.Second, "how long a cluster's worker may be silent before its job goes to another")
	command.PreRunE = f.check
}

func (f *clusterFlags) check(command *cobra.Command, _ []string) error {
	changed := command.Flags().Changed
	switch {
	case f.url != embedded && (changed("listen") || f.noWorker):
		return Usagef("--listen and --no-local-worker go with --cluster embedded")
	case changed("cluster") && f.url != embedded && !strings.Contains(f.url, ":"):
		return Usagef("--cluster needs a URL such as nats://HOST:4222, or the word embedded")
	case f.ackWait < 100*time.Millisecond:
		return Usagef("--ack-wait must be at least 100ms")
	}
	return nil
}

func accessTo(url string) cluster.Access {
	return cluster.Access{
		URL: url, Token: os.Getenv(tokenVariable), CredentialsFile: os.Getenv(credentialsVariable), AuthoritiesFile: os.Getenv(authoritiesVariable),
	}
}

// teller returns a function with which any goroutine writes news to standard error.
func (a *App) teller(progress *progressBar) func(string) {
	var mutex sync.Mutex
	return func(news string) {
		mutex.Lock()
		defer mutex.Unlock()
		progress.clear()
		for line := range strings.SplitSeq(news, "\n") {
			fmt.Fprintln(a.Stderr, diag.Printable(line))
		}
	}
}

// cleanup is what has to be undone, last first.
type cleanup []func()

func (c *cleanup) add(undo func()) { *c = append(*c, undo) }

func (c *cleanup) run() {
	for _, undo := range slices.Backward(*c) {
		undo()
	}
}

// joinCluster offers a study to a cluster, which it starts if that is embedded.
func (f *studyFlags) joinCluster(
	ctx context.Context, cases []studyCase, plan *cluster.Plan, build string, tell func(string),
) (_ *cluster.Coordinator, leave func(), err error) {
	var undo cleanup
	defer func() {
		if err != nil {
			undo.run()
		}
	}()
	access := accessTo(f.cluster.url)
	if f.cluster.url == embedded {
		if access, err = f.startServer(&undo, tell); err != nil {
			return nil, nil, err
		}
	}
	link, err := cluster.Dial(access)
	if err != nil {
		return nil, nil, hintAtCredentials(err)
	}
	undo.add(link.Close)
	if f.cluster.url == embedded && !f.cluster.noWorker {
		worker := &cluster.Worker{Registry: f.Registry, Build: build, Threads: parallel.Threads(f.Workers), Tell: func(string) {}}
		life, stop := context.WithCancel(ctx)
		var serving sync.WaitGroup
		serving.Go(func() { _ = worker.Serve(life, link) }) // it can fail only with the link, which the coordinator reports
		undo.add(serving.Wait)
		undo.add(stop)
	}
	for _, c := range cases {
		plan.Add(c.Model, c.options)
	}
	coordinator, err := cluster.Coordinate(ctx, link, plan, cluster.Options{Build: build, AckWait: f.cluster.ackWait, Tell: tell})
	if err != nil {
		return nil, nil, err
	}
	undo.add(coordinator.Close)
	return coordinator, undo.run, nil
}

func (f *studyFlags) startServer(undo *cleanup, tell func(string)) (cluster.Access, error) {
	folder, err := os.MkdirTemp("", "abasim-cluster-")
	if err != nil {
		return cluster.Access{}, err
	}
	undo.add(func() { _ = os.RemoveAll(folder) })
	server, err := cluster.StartServer(f.cluster.listen, os.Getenv(tokenVariable), folder)
	if errors.Is(err, cluster.ErrExposed) {
		return cluster.Access{}, Usagef("--listen %s: %w; set %s to a secret, here and for each worker", f.cluster.listen, err, tokenVariable)
	} else if err != nil {
		return cluster.Access{}, err
	}
	undo.add(server.Close)
	tell(fmt.Sprintf("workers can join with: %s worker %s", f.Name, server.Advertised))
	return server.Access, nil
}

func hintAtCredentials(err error) error {
	if cluster.IsDenied(err) {
		return fmt.Errorf("%w; give the server's token in %s, or a credentials file in %s", err, tokenVariable, credentialsVariable)
	}
	if _, ok := errors.AsType[x509.UnknownAuthorityError](err); ok {
		return fmt.Errorf("%w; name a file with that authority's certificate in %s", err, authoritiesVariable)
	}
	return err
}

func (a *App) workerCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "worker URL",
		Short: "Run replications or partitions for commands that were given --cluster",
		Long: "Run replications or partitions for commands that were given --cluster, until stopped.\n\n" +
			"URL is that of a NATS server with JetStream. Its token is read from $" + tokenVariable + ", the name of a\n" +
			"credentials file from $" + credentialsVariable + ", and that of your own TLS authority's certificate from $" + authoritiesVariable + ".",
		Example: "  " + a.Name + " worker nats://127.0.0.1:4222",
		Args:    cobra.ExactArgs(1),
	}
	threads := positive(runtime.GOMAXPROCS(0))
	command.Flags().Var(&threads, "workers", "number of threads")
	command.RunE = func(command *cobra.Command, args []string) error {
		build, err := experiment.Build()
		if err != nil {
			return err
		}
		ctx, access := command.Context(), accessTo(args[0])
		worker := &cluster.Worker{Registry: a.Registry, Build: build, Threads: parallel.Threads(int(threads)), Tell: a.teller(a.newProgress())}
		link, err := worker.Join(ctx, access)
		if interrupted(ctx, err) {
			return nil
		} else if err != nil {
			return hintAtCredentials(err)
		}
		defer link.Close()
		worker.Tell(fmt.Sprintf("ready at %v, as build %s", access, build))
		return worker.Serve(ctx, link)
	}
	return command
}
