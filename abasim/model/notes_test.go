package model_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"abasim.example/abasim"
	"abasim.example/abasim/assistants"
	"abasim.example/abasim/model"
)

const depot = `
params: {doors: 1}
entities: {order: {fields: {size: 3}}}
goldenpages: {move: fleet}
agents:
  gate:
    agents:
      door: {type: source, count: doors, with: {entity: order, every: 5, request: move, limit: 3}}
  fleet:
    serves: move
    manager: {move: [{start: drive, using: truck}]}
    processes: {drive: 1}
    resources: {truck: 1}
  agv: {type: server, with: {service: move, time: 1}}
`

// bakery has components that read their settings in different ways, and some that panic.
func bakery() *model.Registry {
	registry := &model.Registry{}
	holding := func(name string, time func(*model.Component) abasim.Time) {
		registry.AddComponent(name, func(c *model.Component) {
			span := time(c)
			c.Agent.Process(c.Name, func(p assistants.Process) abasim.Next { return p.Hold(span) })
		})
	}
	holding("oven", func(c *model.Component) abasim.Time { return c.Param("time").Time() })
	holding("last_oven", func(c *model.Component) abasim.Time {
		if c.Agent.Index == 1 {
			return c.Param("time").Time()
		}
		return 0
	})
	holding("claiming", func(c *model.Component) abasim.Time { c.Resource("tray"); return 0 })
	registry.AddComponent("sized", func(c *model.Component) {
		size := c.Field("order", c.Param("field").Text())
		c.Agent.Process(c.Name, func(p assistants.Process) abasim.Next { return p.HoldFor(p.Field(p.Subject(), size).Float()) })
	})
	registry.AddComponent("misnames", func(c *model.Component) { _ = c.EntityType("ordr").Fields[0] })
	registry.AddComponent("burns", func(c *model.Component) {
		c.Agent.Process(c.Name, func(assistants.Process) abasim.Next { panic("burnt") })
	})
	registry.AddParam("flour", func(*model.Component) float64 { panic("no flour") })
	return registry
}

func loadDepot(text string, o model.Options) (*model.Model, error) {
	o.Registry = bakery()
	library := "types: {hub: {goldenpages: {move: agv}, resources: {dock: 1}}}"
	bundle := bundleOf("import: [depot.yaml, library.yaml]\n" + text)
	return model.LoadBundle(bundle.With("depot.yaml", []byte(depot)).With("library.yaml", []byte(library)), o)
}

func TestNotes(t *testing.T) {
	const dead = "nothing at or below `fleet` sends `move`"
	for name, c := range map[string]struct{ text, set, want string }{
		"none":                 {},
		"a misspelt setting":   {text: "params: {time: 1}\nprocesses: {bake: {go: oven, with: {tiem: 2}}}", want: "did you mean `time`"},
		"a setting by --set":   {"processes: {bake: {go: oven, with: {time: 2}}}", "processes.bake.with.tim=1", "does not read the setting `tim`"},
		"one copy reads it":    {text: "agents: {shop: {count: 3, processes: {bake: {go: last_oven, with: {time: 2}}}}}"},
		"no copy reads it":     {text: "agents: {shop: {count: 1, processes: {bake: {go: last_oven, with: {time: 2}}}}}", want: "setting `time`"},
		"an entry on receiver": {text: "agents: {fleet: {goldenpages: {move: agv}}}", want: "give its own rule the step `request: move`"},
		"the same by --set":    {set: "agents.fleet.goldenpages.move=agv", want: dead},
		"the same by scenario": {text: "scenarios: {s: {agents.fleet.goldenpages.move: agv}}", want: dead},
		"as a whole mapping":   {text: "agents: {fleet: {goldenpages: {}}}\nscenarios: {s: {agents.fleet.goldenpages: {move: agv}}}", want: dead},
		"a hidden entry":       {text: "agents: {gate: {goldenpages: {move: agv}}}", want: "finds its receiver without it"},
		"hidden by a scenario": {text: "scenarios: {s: {agents.gate.goldenpages.move: agv}}"},
		"handed on":            {text: "agents: {fleet: {goldenpages: {move: agv}, manager: {move: [{start: drive, using: truck}, request: move]}}}"},
		"only a policy":        {text: "agents: {gate: {goldenpages: {move: {pick: first}}}}"},
		"an imported type":     {text: "agents: {spare: {type: hub}}"},
		"its sender is absent": {text: `
agents: {yard: {goldenpages: {move: agv}, agents: {extra: {count: 0, manager: {init: [request: move]}}}}}`},
		"one use of a type": {text: `
types: {yard: {goldenpages: {move: agv}, resources: {ramp: 1}}}
agents: {idle: {type: yard}, busy: {type: yard, manager: {init: [acquire: ramp, request: move, release: ramp]}}}`},
		"a forgotten using":    {text: "agents: {fleet: {manager: {move: [start: drive]}}}", want: "no step claims the resource `truck`"},
		"a scenario claims it": {text: "resources: {van: 1}\nscenarios: {vans: {agents.fleet.manager.move.0.using: van}}"},
		"a param chooses":      {text: "params: {by: 'truck'}\nresources: {van: 1}\nagents: {fleet: {manager: {move: [{start: drive, using: $by}]}}}"},
		"Go claims it":         {text: "resources: {tray: 1}\nprocesses: {bake: {go: claiming}}"},
	} {
		t.Run(name, func(t *testing.T) {
			o := model.Options{Set: strings.Fields(c.set)}
			if strings.Contains(c.text, "scenarios: {s:") {
				o.Scenario = "s"
			}
			m, err := loadDepot(c.text, o)
			require.NoError(t, err)
			if c.want == "" {
				assert.Empty(t, m.Notes)
			} else if assert.Len(t, m.Notes, 1) {
				assert.Contains(t, m.Notes[0].Error(), c.want)
				assert.NotEmpty(t, m.Notes[0].Source)
			}
		})
	}
}

func TestARunIsCalledEndlessOnlyIfThatIsCertain(t *testing.T) {
	source := func(with string) string {
		return fmt.Sprintf("agents: {more: {type: source, with: {entity: order, request: move, %s}}}\n", with)
	}
	const ticking = "planners: {tick: [repeat: [hold: exp(1)]]}\n"
	for text, endless := range map[string]bool{
		"":                               false,
		source("every: exp(5)"):          true,
		source("every: 5, limit: 9"):     false,
		source("every: 5, last: 1h"):     false,
		source("every: 5") + "until: 1h": false,
		source("every: 5") + "stop: order.created > 9":                 false,
		source("every: gap(s)") + "schedules: {s: {at: {0: 1, 9: 0}}}": false,
		ticking: false,
		ticking + "manager: {init: [start: tick]}":                             true,
		ticking + "manager: {init: [{start: tick, wait: false}, break: tick]}": false,
	} {
		m, err := loadDepot(text, model.Options{})
		require.NoError(t, err, text)
		assert.Equal(t, endless, m.Endless != nil, text)
	}
}

func TestAComponentReadsAField(t *testing.T) {
	m, err := loadDepot("agents: {fleet: {processes: {drive: {go: sized, with: {field: size}}}}}", model.Options{})
	assert.InDelta(t, 3, run(t, m, err).Get("fleet.drive.duration.mean"), 0)
}

// Each slip gives one error, which has these words.
func TestOneSlipGivesOneErrorThatTeaches(t *testing.T) {
	drive := func(value string) string { return "agents:\n  fleet:\n    processes:\n      drive: " + value }
	more := func(with string) string { return "until: 1h\nagents: {more: {type: source, with: " + with + "}}\n" }
	where := func(test string) string {
		return "goldenpages: {move: {to: [fleet, agv], pick: first, where: " + test + "}}"
	}
	for text, want := range map[string]string{
		drive("{go: misnames}"):                  "(?s)^m.yaml:5:19: .*no entity type `ordr`.*did you mean `order`.*at .*notes_test.go:\\d+",
		drive("{go: burns}"):                     `(?s)panic: burnt.*in the process drive of fleet.*\n +at .*notes_test.go:\d+, in \S+$`,
		"params: {bags: {go: flour}}":            `(?s)^m.yaml:2:21: .*panicked: no flour.*notes_test.go:\d+`,
		drive("{go: sized, with: {field: siz}}"): "did you mean `size`",
		drive("{go: oven, with: {tiem: 1}}"):     "is `tiem` under `with` a slip",

		more("{entity: order, every: uniform(1, 5), request: move}"):                           "splits this expression",
		more("{entity: order, request: move, every: max(1, min(2, 3), 4)}"):                    "splits this expression",
		more("{entity: order, every: 1,5, request: move}"):                                     "splits `1,5`",
		more("{entity: order, every: 5}"):                                                      "`request` of the type `source` needs a value",
		more("5"):                                                                              "`with` must be",
		"params: {a: max(1, 2), b: 2}\nstate: {x: a + b}":                                      "splits this expression",
		"entities: {order: {fields: {a: uniform(1, 2), b: 1}}}\n" + drive("order.a + order.b"): "splits this expression",
		drive("[hold: uniform(1, 2), hold: 1]"):                                                "splits this expression",
		drive("{go: oven, with: {time: max(1, 2)}}"):                                           "splits this expression",

		more("{entity: order, every: exp(1 / s), request: move}") + "schedules: {s: {at: {0: 0, 9: 1}}}":           "`gap\\(s\\)`",
		more("{entity: order, every: \"normal(0, 9)\", request: move}"):                                            "truncnormal",
		drive("when(chance(12.5%), 1, 2)"):                                                                         "`0.125`",
		"agents: {fleet: {resources: {truck: {06:00: 2, 14:00: 0}}}}":                                              "`schedules: ",
		"agents: {fleet: {resources: {truck: {capacity: {6h: 2}}}}}":                                               "`schedules: ",
		"manager: {init: [request: wash]}\nagents: {bay: {count: 0, type: delay, with: {service: wash, time: 1}}}": "`bay` has `count: 0`",
		"manager: {init: [request: wash], wash: }\nagents: {bay: {count: 0, serves: wash, manager: {wash: }}}":     "`bay` has `count: 0`",
		where("provider.truck.busy < 1"):                                                                           "can be `agv`, which has no `truck`",
		where("provider == agv"):                                                                                   "give every candidate a variable",
		where("provider.name == 'agv'"):                                                                            "give every candidate a variable",
	} {
		m, err := loadDepot(text, model.Options{})
		if all := mistakes(t, m, err); assert.Len(t, all, 1, text) {
			assert.Regexp(t, want, all[0].Error(), text)
		}
	}
}
