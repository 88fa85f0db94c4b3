// Command bench measures abasim beside its baselines, and prints a Markdown
// table of the results against the project's targets.
//
//	go run ./bench [-rows REGEXP] [-rounds N] [-huge] [-others] [-list]
//
// It builds what it runs; the city's baseline needs a C compiler. Each round runs
// every job once, one at a time, and a row's ratio is the median over the rounds.
// The exit status is 1 if a job fails or gives a wrong answer, not for a missed target.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"slices"
)

func main() {
	pattern := flag.String("rows", "", "measure only the rows whose `name` matches this regular expression")
	rounds := flag.Int("rounds", 3, "how often to run each job")
	huge := flag.Bool("huge", false, "include the rows of 40 million people, which need 4 GB")
	others := flag.Bool("others", false, "then run the measurements that are no rows, which need Chromium, and print their output")
	list := flag.Bool("list", false, "list the rows and measure nothing")
	flag.Parse()

	picked, err := pick(*pattern, *huge)
	if err == nil && (*rounds < 1 || flag.NArg() > 0) {
		err = errors.New("give only flags, and at least one round")
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(2)
	}
	if *list {
		for _, r := range picked {
			fmt.Printf("%-22s %s\n", r.name, r.work)
		}
		return
	}
	if err := run(picked, *rounds, *others); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func pick(pattern string, huge bool) ([]row, error) {
	names, err := regexp.Compile(pattern)
	if err != nil {
		return nil, err
	}
	picked := slices.DeleteFunc(slices.Clone(rows), func(r row) bool {
		return !names.MatchString(r.name) || r.huge && !huge
	})
	if len(picked) == 0 {
		return nil, fmt.Errorf("no row matches %q; -list -huge shows them all", pattern)
	}
	return picked, nil
}

func run(picked []row, rounds int, others bool) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	shop, err := newWorkshop(ctx)
	if err != nil {
		return err
	}
	results := measure(picked, rounds, func(j job) (sample, error) {
		fmt.Fprintln(os.Stderr, j.program, j.args)
		return shop.run(ctx, j)
	})
	writeTable(os.Stdout, results)
	fmt.Printf("\n%s. Medians of %d rounds, on one thread unless a row says otherwise.\n", hardware(), rounds)

	if others {
		err = shop.runOthers(ctx, os.Stdout)
	}
	errs := []error{err, shop.close()}
	for _, r := range results {
		if r.err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", r.name, r.err))
		}
	}
	return errors.Join(errs...)
}
