package main

import (
	"fmt"
	"slices"
)

// row compares a figure of one job with that of another, or with a fixed one.
type row struct {
	name, work     string
	ours, baseline figure
	target         bound   // of ours over baseline
	goal           float64 // a further aim in the same direction, or 0
	huge           bool
	// The highest figure of the job and of these counts.
	orOurs, orBaseline []job
}

const (
	town, region, country = 120_000, 2_000_000, 40_000_000
	million               = 1_000_000
	customers, shopDays   = 5_000_000, 200_000
)

var rows = slices.Concat(generalRows, modelRows(), snapshotRows, syncRows())

var generalRows = []row{
	{name: "city-120k", work: "city, 120,000 people, a week: holds a second, against heapcity.c",
		ours: rate(city(town, 7)), baseline: rate(heapCity(town, 7)), target: atLeast(2), goal: 3},
	{name: "city-2m", work: "city, 2 million, a week: holds a second, against heapcity.c",
		ours: rate(city(region, 7)), baseline: rate(heapCity(region, 7)), target: atLeast(4), goal: 7},
	{name: "city-workers-120k", work: "city, 120,000: two workers against one",
		ours: rate(city(town, 7).onTwoWorkers()), baseline: rate(city(town, 7)), target: atLeast(1.7)},
	{name: "city-workers-2m", work: "city, 2 million: two workers against one",
		ours: rate(city(region, 7).onTwoWorkers()), baseline: rate(city(region, 7)), target: atLeast(1.7)},
	{name: "city-40m", work: "city, a day: time a hold at 40 million, against 2 million", huge: true,
		ours: cost(city(country, 1)), baseline: cost(city(region, 1)), target: atMost(1.5)},
	{name: "city-memory-2m", work: "city, 2 million: peak memory, against the limit",
		ours: memory(city(region, 7)), baseline: fixedMemory(200e6), target: atMost(1), goal: 75 * region / 200e6},
	{name: "city-memory-40m", work: "city, 40 million: peak memory, against the limit", huge: true,
		ours: memory(city(country, 1)), baseline: fixedMemory(3.5e9), target: atMost(1), goal: 75 * country / 3.5e9},
	{name: "city-population", work: "city, 2 million: building the population, against a simulated day",
		ours: setUpTime(city(region, 1)), baseline: runTime(city(region, 1)), target: atMost(1)},
	{name: "city-log", work: "city, 120,000: with the full text log, against without",
		ours: wallTime(city(town, 7).with("--log {tmp}/city.log")), baseline: wallTime(city(town, 7)), target: atMost(2)},
	{name: "city-canteen", work: "city, 120,000: with the canteen add-on, against without",
		ours: runTime(canteenCity(town, 7)), baseline: runTime(city(town, 7)), target: atMost(1.25)},

	{name: "go-hold-1k", work: "hold model in Go, 1,000 pending: holds a second, against Akita",
		ours: rate(holdOn(goAPI, 1000)), baseline: rate(holdOn(akita, 1000)), target: atLeast(7)},
	{name: "go-hold-120k", work: "hold model in Go, 120,000 pending",
		ours: rate(holdOn(goAPI, town)), baseline: rate(holdOn(akita, town)), target: atLeast(8)},
	{name: "go-hold-2m", work: "hold model in Go, 2 million pending",
		ours: rate(holdOn(goAPI, region)), baseline: rate(holdOn(akita, region)), target: atLeast(15)},
	{name: "go-mm1", work: "M/M/1 in Go: customers a second, against Akita",
		ours: rate(mm1On(goAPI)), baseline: rate(mm1On(akita)), target: atLeast(6)},

	{name: "yaml-hold-1k", work: "hold model in YAML, 1,000 pending: holds a second, against Akita",
		ours: rate(holdInYAML(1000)), baseline: rate(holdOn(akita, 1000)), target: atLeast(4)},
	{name: "yaml-hold-120k", work: "hold model in YAML, 120,000 pending",
		ours: rate(holdInYAML(town)), baseline: rate(holdOn(akita, town)), target: atLeast(5)},
	{name: "yaml-hold-2m", work: "hold model in YAML, 2 million pending",
		ours: rate(holdInYAML(region)), baseline: rate(holdOn(akita, region)), target: atLeast(10)},
	{name: "yaml-mm1", work: "M/M/1 in YAML: customers a second, against Akita",
		ours: rate(mm1InYAML(customers)), baseline: rate(mm1On(akita)), target: atLeast(2.5), goal: 4.5},
	{name: "floor-mm1", work: "M/M/1 with no kernel, only its draws and statistics: customers a second, against Akita",
		ours: rate(job{program: goAPI, args: fmt.Sprint("floor ", customers)}.expecting("check", 10, 0.05)), baseline: rate(mm1On(akita))},
	{name: "yaml-barbershop", work: "barbershop in YAML: replications a second, against Akita",
		ours: rate(barbershopInYAML(shopDays)), baseline: rate(barbershopOnAkita()), target: atLeast(1.5)},

	{name: "study-workers", work: "barbershop replications a second, from start to exit: two workers against one",
		ours: wallRate(barbershopInYAML(million).onTwoWorkers()), baseline: wallRate(barbershopInYAML(million)), target: atLeast(1.8)},
	{name: "study-memory", work: "barbershop: peak memory of 5 million replications, against a million",
		ours: memory(barbershopInYAML(5 * million).onTwoWorkers()), baseline: memory(barbershopInYAML(million).onTwoWorkers()), target: atMost(1.1)},
	{name: "study-cluster", work: "barbershop, 5 million replications: with an embedded cluster, against without",
		ours:     wallTime(barbershopInYAML(5 * million).onTwoWorkers().with("--cluster embedded")),
		baseline: wallTime(barbershopInYAML(5 * million).onTwoWorkers()), target: atMost(1.1)},
	{name: "study-diff-memory", work: "city, 120,000, three days: peak memory of `diff`, against a run",
		ours:     memory(job{program: product, args: "diff city --both people=120000 --both days=3 --set romance_chance=0.1", silent: true, twoThreads: true}),
		baseline: memory(city(town, 3)), target: atMost(2.5)},

	{name: "daemon-city", work: "city, 120,000, eight weeks: a daemon that catches up, with its two snapshots, against `run`",
		ours: wallTime(city(town, 56).served()), baseline: wallTime(city(town, 56)), target: atMost(1.1)},
	{name: "daemon-mm1", work: "M/M/1 in YAML: a daemon that catches up, against `run`",
		ours:     wallTime(mm1InYAML(4 * customers).with("--until 1e7").served()),
		baseline: wallTime(mm1InYAML(4 * customers).with("--until 1e7")), target: atMost(1.1)},

	// Work that grew with the square of the size would give ratios of 10.
	{name: "scale-waiters", work: "time a waiter in a line of a million, against 100,000",
		ours: wallCost(sized("line", 1_000_000)), baseline: wallCost(sized("line", 100_000)), target: atMost(2)},
	{name: "scale-agents", work: "time an agent with 10,000, against 1,000",
		ours: wallCost(sized("agents", 10_000)), baseline: wallCost(sized("agents", 1000)), target: atMost(2)},
	{name: "scale-awaits", work: "time for an agent's 100 `await`s with 10,000 agents, against 1,000",
		ours: cost(sized("awaits", 10_000)), baseline: cost(sized("awaits", 1000)), target: atMost(2)},
	{name: "scale-memory", work: "M/M/1: peak memory of a run four times as long",
		ours: memory(mm1InYAML(4 * customers)), baseline: memory(mm1InYAML(customers)), target: atMost(1.1)},
	{name: "start-up", work: "one day of the barbershop from start to exit, against `abasim --help`",
		ours: wallTime(oneBarbershopDay()), baseline: wallTime(job{program: product, args: "--help", silent: true}), target: atMost(1.5)},
}

func model(name, settings string, values ...any) job {
	return job{program: product, args: "run " + name + " --format json --workers 1 " + fmt.Sprintf(settings, values...)}
}

func cityModel(name string, people, days int) job {
	return model(name, "--set people=%d --set days=%d", people, days).expecting("population", float64(people), 0.01)
}

func city(people, days int) job { return cityModel("city", people, days) }

func canteenCity(people, days int) job { return cityModel("bench/models/canteen.yaml", people, days) }

// heapCity ends at midnight, when everybody is asleep.
func heapCity(people, days int) job {
	return job{program: heapCityInC, args: fmt.Sprint(people, days)}.expecting("asleep", float64(people), 0)
}

// holds is enough of them for the set-up not to matter.
func holds(pending int) int { return max(10_000_000, 10*pending) }

// holdOn checks the mean delay.
func holdOn(p program, pending int) job {
	return job{program: p, args: fmt.Sprintf("hold %d %d", pending, holds(pending))}.expecting("check", 1, 0.01)
}

func holdInYAML(pending int) job {
	return model("bench/models/hold.yaml", "--set pending=%d --until %d", pending, holds(pending)/pending).
		expecting("holds", float64(holds(pending)/pending*pending), 0.01)
}

// mm1On checks the mean time in the system, 1 / (1 - 0.9), to six standard errors.
func mm1On(p program) job {
	return job{program: p, args: fmt.Sprint("mm1 ", customers)}.expecting("check", 10, 0.05)
}

func mm1InYAML(n int) job {
	return model("bench/models/mm1.yaml", "--set customers=%d", n).counting(n).expecting("customer.time_in_system.mean", 10, 0.05)
}

// servedADay is what Akita's barbershop gives over many days.
const servedADay = 25.16

func barbershopOnAkita() job {
	return job{program: akita, args: fmt.Sprint("barbershop ", shopDays)}.expecting("check", servedADay, 0.002)
}

func barbershopInYAML(days int) job {
	return model("bench/models/barbershop.yaml", "--reps %d", days).counting(days).expecting("customer.ended", servedADay, 0.002)
}

func oneBarbershopDay() job { return barbershopInYAML(1).expecting("customer.ended", servedADay, 0.2) }

// sized runs a model that counts `done` once for each of its `size` parts.
func sized(name string, size int) job {
	return model("bench/models/"+name+".yaml", "--set size=%d", size).counting(size).expecting("done", float64(size), 0)
}
