package main

import (
	"math/rand/v2"
	"time"

	"abasim.example/abasim"
	"abasim.example/abasim/entities/random"
	"abasim.example/abasim/entities/stats"
)

// floor is M/M/1 with no kernel: no agents, messages, tokens, entities or queue of holds. It has only the keyed draws,
// tallies and levels that the model in YAML has, so it bounds what any tuning of the kernel can reach.
type floor struct {
	source random.Source
	rand   *rand.Rand

	buckets                                stats.Buckets
	wait, work, service, arrival, inSystem stats.Tally
	present, waiting, busy, running        stats.Level
}

func (f *floor) draw(key, n uint64, mean float64) abasim.Time {
	f.source.State = random.Mix(key, n)
	return abasim.Time(mean*float64(abasim.Second)*f.rand.ExpFloat64() + 0.5)
}

// runFloor returns the mean time in the system of so many customers.
func runFloor(customers int) (mean float64, took time.Duration) {
	const gapKey, paceKey = 1, 2
	f, began := new(floor), time.Now()
	f.rand = rand.New(&f.source)
	var line [4096]abasim.Time // of arrivals
	var arrived, left uint64
	var started abasim.Time
	for comes, goes := f.draw(gapKey, 0, 1/0.9), abasim.Never; left < uint64(customers); {
		now := min(comes, goes)
		if comes <= goes {
			line[arrived%4096] = now
			arrived++
			comes = now + f.draw(gapKey, arrived, 1/0.9)
			if f.present.Shift(now, 1); arrived-left > 1 {
				f.waiting.Shift(now, 1)
				continue
			}
		} else {
			stay := float64(now - line[left%4096])
			f.work.Add(float64(now-started), &f.buckets)
			f.service.Add(stay, &f.buckets)
			f.arrival.Add(stay, &f.buckets)
			f.inSystem.Add(stay, &f.buckets)
			f.present.Shift(now, -1)
			if left++; left == arrived {
				f.busy.Set(now, 0)
				f.running.Set(now, 0)
				goes = abasim.Never
				continue
			}
			f.waiting.Shift(now, -1)
			f.wait.Add(float64(now-line[left%4096]), &f.buckets)
		}
		f.busy.Set(now, 1)
		f.running.Set(now, 1)
		started, goes = now, now+f.draw(paceKey, left, 1)
	}
	return f.inSystem.Mean / float64(abasim.Second), time.Since(began)
}
