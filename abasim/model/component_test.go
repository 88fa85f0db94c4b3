package model_test

import (
	"context"
	"fmt"
	"log"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"abasim.example/abasim"
	"abasim.example/abasim/agents"
	"abasim.example/abasim/assistants"
	"abasim.example/abasim/entities"
	"abasim.example/abasim/model"
)

func bundleOf(text string) *model.Bundle {
	return &model.Bundle{Main: "m.yaml", Files: map[string][]byte{"m.yaml": []byte(text)}}
}

// A process written in Go takes its setting from the model, and a YAML rule starts it.
func ExampleRegistry_AddComponent() {
	var registry model.Registry
	registry.AddComponent("oven", func(c *model.Component) {
		time := c.Param("time").Time()
		c.Agent.Process(c.Name, func(p assistants.Process) abasim.Next { return p.Hold(time) })
	})
	m, err := model.LoadBundle(bundleOf(`
manager:
  init:
    - start: bake
    - record: done_at = now
processes:
  bake: {go: oven, with: {time: 1h + 5}}`), model.Options{Registry: &registry})
	if err != nil {
		log.Fatal(err)
	}
	results, err := m.Kernel.Run(context.Background(), m.Seed)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(results.Get("done_at.mean"))
	// Output: 65
}

type cow struct{ ID, Age uint64 }

// farm has a permanent type, a param, and a manager that asks for each cow of a table to be milked.
func farm() *model.Registry {
	registry := &model.Registry{}
	registry.AddParam("sheds", func(c *model.Component) float64 { return c.Param("cows").Number() / 2 })
	cows := func(c *model.Component) entities.Permanent[cow] {
		return model.Shared(c, "cows", func() entities.Permanent[cow] {
			id := func(c *cow) uint64 { return c.ID }
			herd := entities.NewPermanent(c.Catalog, c.Name, id, id)
			herd.Expose("age", func(_ entities.View, c *cow) abasim.Value { return abasim.Number(float64(c.Age)) })
			return herd
		})
	}
	registry.AddEntityType("cow", func(c *model.Component) *entities.Type { return cows(c).Type })
	registry.AddComponent("farmer", func(c *model.Component) {
		herd, milk, litres := cows(c), c.Agent.Route("milk"), c.Agent.Tally("litres")
		c.Receives("milk", "minutes")
		var steps []func(agents.Manager) abasim.Next
		for i, row := range c.Rows("herd") {
			row.Only("age", "minutes", "if")
			age, due := row.Cell("age").Whole(0, 30), row.Cell("if").Condition(herd.Type)
			centre, spread := row.Cell("minutes").Range()
			steps = append(steps, func(m agents.Manager) abasim.Next {
				e := herd.New(m.Act("buy"), cow{uint64(i + 1), uint64(age)})
				if due != nil && !entities.About(m.Solver, e, func(c entities.Solver) bool { return due(c.View) }) {
					return m.Goto(2*i + 2)
				}
				return m.Request(milk, e, abasim.Number(centre+spread))
			}, func(m agents.Manager) abasim.Next {
				m.Record(litres, m.Value().Float())
				return m.Next()
			})
		}
		c.Agent.Rule(agents.Init, steps...)
		if !c.HasRule("price") {
			c.Receives("price", "litres", "rate")
			c.Agent.Rule("price", func(m agents.Manager) abasim.Next {
				return m.Respond(abasim.Number(m.Local(0).Float() - m.Local(1).Float()))
			}).Locals = 2
		}
	})
	registry.AddModel("farm", fstest.MapFS{"farm.yaml": {Data: []byte(`
params: {cows: 4, sheds: {go: sheds}}
entities: {cow: {go: cow}}
tables:
  herd:
    daisy: {age: 3, minutes: 4 ± 1}
    calf: {age: 0, minutes: 9, if: cow.age > 1}
agents:
  farmer: {manager: {go: farmer}}
  shed:
    serves: milk
    manager:
      milk:
        - {start: milking, with: {time: minutes}}
        - {request: price, to: farmer, with: {rate: 1, litres: cow.age * sheds}, as: answer}
        - respond: answer
    processes: {milking: time}
`)}}, "farm.yaml")
	return registry
}

func TestGoAndYAMLMix(t *testing.T) {
	for name, c := range map[string]struct {
		text string
		set  []string
	}{
		"as built in":               {text: "expect: {farmer.litres.n: 1, farmer.litres.mean: 3 * 2 - 1, shed.milking.duration.mean: 5}"},
		"a param follows another":   {"expect: {farmer.litres.mean: 3 * 5 - 1}", []string{"cows=10"}},
		"a worked-out param is set": {"expect: {farmer.litres.mean: 3 * 7 - 1}", []string{"sheds=7"}},
		"a cell is set":             {"expect: {shed.milking.duration.mean: 2}", []string{"tables.herd.daisy.minutes=2"}},
		"a row is changed and one added": {text: `
tables: {herd: {calf: {age: 2}, bess: {age: 1, minutes: 1}}}
expect: {farmer.litres.n: 3, shed.milking.duration.mean: (5 + 9 + 1) / 3}`},
		"a field is added and a rule replaced": {text: `
entities: {cow: {fields: {bonus: age * 100}}}
agents: {farmer: {manager: {price: [respond: litres + cow.bonus]}}}
expect: {farmer.litres.mean: 306}`},
	} {
		t.Run(name, func(t *testing.T) {
			m, err := model.LoadBundle(bundleOf("import: farm\n"+c.text), model.Options{Registry: farm(), Set: c.set})
			require.NoError(t, err)
			meetsExpectations(t, m)
			_, shared := model.SharedOf[entities.Permanent[cow]](m, "cows")
			assert.True(t, shared)
		})
	}
}

func TestMistakesAroundComponents(t *testing.T) {
	for text, want := range map[string]string{
		"agents: {farmer: {manager: {go: farmr}}}":               "m.yaml:2:33: this program has no Go component `farmr`",
		"tables: {herd: {daisy: {age: 2.5}}}":                    "m.yaml:2:30: `2.5` must be a whole number",
		"tables: {herd: {daisy: {aeg: 2}}}":                      "did you mean `age`",
		"tables: {herd: {daisy: {if: cow.agee > 1}}}":            "did you mean `age`",
		"agents: {shed: {queries: {look: {go: farmer}}}}":        "does not declare `look` under `queries`",
		"manager: {init: [{notice: milk, new: cow}]}":            "m.yaml:2:38: cow is permanent",
		"agents: {shed: {actions: {grow: [set: cow.age += 1]}}}": "can only be read",
		"agents: {barn: {serves: milk, manager: {milk: }}}":      "builtin:farm/farm.yaml:9:26: several candidates for milk",
		"entities: {cow: {fields: {age: 1}}}":                    "has `age` already",
	} {
		_, err := model.LoadBundle(bundleOf("import: farm\n"+text), model.Options{Registry: farm()})
		assert.ErrorContains(t, err, want, text)
	}
}

// kitchen has a manager that quotes the price of its query `cost`, which it supplies unless the YAML has one.
func kitchen() *model.Registry {
	registry := &model.Registry{}
	registry.AddComponent("cook", func(c *model.Component) {
		cost, quotes := c.Prompt("cost"), c.Agent.Tally("quote")
		if !c.HasAssistant("cost") {
			cost = c.Agent.Query("cost", func(assistants.Query) abasim.Value { return abasim.Number(7) })
		}
		quoting := c.Agent.Process("quoting", func(p assistants.Process) abasim.Next {
			p.Record(quotes, cost.Ask(p.Solver).Float())
			return p.Next()
		})
		c.Agent.Rule(agents.Init, func(m agents.Manager) abasim.Next { return m.Start(quoting, abasim.Nobody) })
	})
	registry.AddComponent("menu", func(c *model.Component) {
		if file, data, ok := c.Param("file").ReadFile(); ok {
			c.ErrorIn(file, 2, "%d bytes and no soup", len(data))
		}
	})
	return registry
}

func TestAComponentAsksItsOwnQueryOrTheModels(t *testing.T) {
	for text, want := range map[string]float64{
		"manager: {go: cook}":                     7,
		"manager: {go: cook}\nqueries: {cost: 3}": 3,
		"manager: {go: cook, other: [{execute: cost, with: {rate: 1}}]}\nqueries: {cost: 2 * rate}\nparams: {rate: 5}": 10,
	} {
		m, err := model.LoadBundle(bundleOf(text), model.Options{Registry: kitchen()})
		assert.InDelta(t, want, run(t, m, err).Get("quote.mean"), 0, text)
	}
}

func TestAnActionCannotBeAsked(t *testing.T) {
	m, err := model.LoadBundle(bundleOf("manager: {go: cook}\nactions: {cost: 3}"), model.Options{Registry: kitchen()})
	require.NoError(t, err)
	_, err = m.Kernel.Run(t.Context(), 1)
	assert.ErrorContains(t, err, "cost is an action, which only a manager can execute")
}

func TestAComponentBlamesALineOfItsFile(t *testing.T) {
	bundle := bundleOf("manager: {go: menu}\nparams: {file: menu.csv}").With("menu.csv", []byte("dish\nfish\n"))
	_, err := model.LoadBundle(bundle, model.Options{Registry: kitchen()})
	assert.EqualError(t, err, "menu.csv:2: 10 bytes and no soup")
}
