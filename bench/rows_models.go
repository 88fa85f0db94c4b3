package main

import "fmt"

// modelRows time what users call, on three models of the kind that users write, at ten times their usual length.
func modelRows() (rows []row) {
	for _, m := range []struct {
		name string
		days int // the usual
	}{{"airport", 1}, {"callcentre", 7}, {"warehouse", 5}} {
		rows = append(rows, row{
			name: "model-" + m.name, work: m.name + ": holds a second in runs ten times as long, against the usual",
			ours: rate(lasting(m.name, 10*m.days).with("--reps 10")), baseline: rate(lasting(m.name, m.days).with("--reps 100")),
		})
	}
	plain := lasting("airport", 10)
	beside := func(name, work string, j job) {
		rows = append(rows, row{name: "model-" + name, work: "airport, ten days: " + work + ", against a plain run", ours: wallTime(j), baseline: wallTime(plain)})
	}
	other := func(command, flags string) job {
		return job{program: product, args: command + " bench/models/airport.yaml --until 10d --workers 1 " + flags, silent: true}
	}
	beside("report", "with `--report`", plain.with("--report {new}.html"))
	beside("csv", "as CSV", other("run", "--format csv"))
	beside("save", "with `--save`", plain.with("--save {new}"))
	beside("trace", "with a JSON trace of 1.9 million lines", plain.with("--trace {new}"))
	beside("trace-text", "with a text trace", plain.with("--trace {new} --trace-format text"))
	beside("compare", "`compare` of four scenarios, twice each", other("compare", "--reps 2"))
	beside("diff", "`diff` against a scenario", other("diff", "--scenario in_turn"))
	check := func(size int) job {
		return job{program: product, args: fmt.Sprint("check bench/models/agents.yaml --set size=", size), silent: true}
	}
	return append(rows, row{name: "model-load", work: "`check` of 100,000 agents, against 10,000", ours: wallTime(check(100_000)), baseline: wallTime(check(10_000))})
}

func lasting(name string, days int) job {
	return model("bench/models/"+name+".yaml", "--until %dd", days)
}
