package main

import (
	"context"
	"fmt"
	"io"
	"strings"
)

const (
	goBenchmark = "go test -run ^$ "
	pairing     = " --reps 500 --metric north_fire --metric south_fire"
)

// others give the figures that are no ratio: those of the lab, the daemon and pairing.
var others = []string{
	goBenchmark + "./city/atlas -bench Step -benchtime 20x",
	goBenchmark + "./city/atlas -bench MapFrames|Week -benchtime 1x",
	goBenchmark + "./city/daemon -bench Stats|KeepingPace",
	"{out} compare emergency --independent" + pairing,
	"{out} compare emergency" + pairing,
	"{out} compare bench/models/sized_emergency.yaml" + pairing,
}

// runOthers prints each of the others, and what it prints.
func (w *workshop) runOthers(ctx context.Context, out io.Writer) error {
	if err := w.build(ctx, product); err != nil {
		return err
	}
	for _, line := range others {
		printed, err := output(w.command(ctx, product, line))
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "\n%s\n\n%s", strings.Replace(line, "{out}", string(product), 1), printed)
	}
	return nil
}
