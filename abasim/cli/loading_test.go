package cli_test

import (
	"context"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"

	"abasim.example/abasim/cli"
	"abasim.example/abasim/model"
)

func TestAnInterruptionDoesNotWaitForALoad(t *testing.T) {
	const earlier = `(?s)\A\[.*"model": "clock",\s+"ok": true.*\]\n`
	for line, before := range map[string]string{
		"check slow": `\A`, "run slow": `\A`, "compare slow": `\A`, "sweep slow --vary n=1,2": `\A`, "diff slow --set n=1": `\A`, "lab slow": `\A`,
		"check clock slow --format json": earlier, "test clock slow --format json": earlier,
	} {
		ctx, interrupt := context.WithCancel(t.Context())
		registry := exampleRegistry()
		registry.AddModel("slow", fstest.MapFS{"slow.yaml": {Data: []byte("params: {n: {go: endless}}")}}, "slow.yaml")
		registry.AddParam("endless", func(*model.Component) float64 {
			interrupt()
			<-t.Context().Done()
			return 0
		})
		var out strings.Builder
		app := cli.App{Name: "abasim", Registry: registry, Stdout: &out, Stderr: &out}
		assert.Equal(t, 1, app.Execute(ctx, strings.Fields(line)...), line)
		assert.Regexp(t, before+`interrupted\n\z`, out.String(), line)
	}
}
