// Command goapi times models written with abasim's Go API. It takes the arguments of the Akita baseline, and prints
// the same JSON object.
//
//	goapi mm1 CUSTOMERS
//	goapi floor CUSTOMERS
//	goapi hold PENDING HOLDS
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"abasim.example/abasim"
	"abasim.example/abasim/agents"
	"abasim.example/abasim/assistants"
)

func main() {
	var n, holds int
	args := strings.Join(os.Args[1:], " ")
	if _, err := fmt.Sscanf(args, "mm1 %d", &n); err == nil && n > 0 {
		results, took := run(singleServer(n))
		report(results.Get("customer.ended"), took, results.Get("customer.time_in_system.mean"))
	} else if _, err := fmt.Sscanf(args, "floor %d", &n); err == nil && n > 0 {
		mean, took := runFloor(n)
		report(float64(n), took, mean)
	} else if _, err := fmt.Sscanf(args, "hold %d %d", &n, &holds); err == nil && n > 0 {
		results, took := run(holdModel(n, holds))
		report(float64(results.Holds), took, results.End.In(abasim.Second)*float64(n)/float64(results.Holds))
	} else {
		log.Fatal("usage: goapi mm1 CUSTOMERS | floor CUSTOMERS | hold PENDING HOLDS")
	}
}

// singleServer is M/M/1, 90% busy. Its rule and process are light; the customers and the server keep all statistics.
func singleServer(customers int) *abasim.Builder {
	b := abasim.New("mm1", abasim.Second)
	b.Until = abasim.Second.Times(float64(customers) / 0.9)
	shop := b.Root
	door, server := shop.Origin(b.Type("customer"), "door"), shop.Using(shop.Resource("server", 1))
	gap, pace := shop.Place("gap"), shop.Place("pace")

	service := shop.Process("service", func(p assistants.Process) abasim.Next { return p.HoldFor(p.Exp(pace, 1)) })
	arrival := shop.Rule("arrival", func(m agents.Manager) abasim.Next {
		return m.StartUsing(service, server, nil, m.Subject())
	})
	wait := func(p assistants.Planner) abasim.Next { return p.HoldFor(p.Exp(gap, 1/0.9)) }
	arrivals := shop.Planner("arrivals", wait, func(p assistants.Planner) abasim.Next {
		p.Notice(arrival, p.New(door))
		p.Then(1)
		return wait(p)
	})
	shop.Rule("init", func(m agents.Manager) abasim.Next { return m.Start(arrivals, abasim.Nobody) })
	service.Light, arrival.Light = true, true
	return b
}

// holdModel keeps a number of holds pending, with a mean of one second.
func holdModel(pending, holds int) *abasim.Builder {
	b := abasim.New("hold", abasim.Second)
	b.Until = abasim.Second.Times(float64(holds) / float64(pending))
	delay := b.Root.Place("delay")
	wait := b.Root.Process("wait", func(p assistants.Process) abasim.Next {
		p.Then(0)
		return p.HoldFor(p.Exp(delay, 1))
	})
	begin := b.Root.Rule("begin", func(m agents.Manager) abasim.Next { return m.Start(wait, abasim.Nobody) })
	toSelf := b.Root.Route("begin", b.Root)
	b.Root.Rule("init", func(m agents.Manager) abasim.Next {
		for range pending {
			m.Notice(toSelf, abasim.Nobody)
		}
		return m.Next()
	})
	wait.Light, begin.Light = true, true
	return b
}

// run times a run from after its first instant, as the baseline leaves out its set-up.
func run(b *abasim.Builder) (*abasim.Results, time.Duration) {
	model, err := b.Compile()
	check(err)
	s, results := model.NewSimulation(), new(abasim.Results)
	check(s.Reset(1, 0))
	check(s.RunUntil(context.Background(), 1))
	began := time.Now()
	check(s.Run(context.Background()))
	took := time.Since(began)
	check(s.Read(results))
	return results, took
}

func report(count float64, took time.Duration, answer float64) {
	fmt.Printf("{\"per_second\": %.0f, \"check\": %.3f}\n", count/took.Seconds(), answer)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
