package cli

import (
	"os"
	"runtime"
	"runtime/debug"
)

// paceCollector keeps the heap near what is live, unless GOGC is set. Go's default lets it double, though a run's
// tables hold no pointers and cost a collection next to nothing. So the allowance for garbage is set after each
// collection from what has to be scanned.
func paceCollector() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(mostGarbagePercent)
		afterEachCollection(repace)
	}
}

const (
	leastGarbage        = 4 << 20
	leastGarbagePercent = 3
	mostGarbagePercent  = 200
)

func repace() {
	debug.SetGCPercent(garbagePercent(memoryFigure("/gc/heap/live:bytes"), memoryFigure("/gc/scan/heap:bytes")))
}

func garbagePercent(live, scanned uint64) int {
	percent := 100 * max(leastGarbage, scanned) / max(live, 1)
	return int(min(max(percent, leastGarbagePercent), mostGarbagePercent))
}

func afterEachCollection(work func()) {
	runtime.AddCleanup(new(*byte), func(work func()) { work(); afterEachCollection(work) }, work)
}
