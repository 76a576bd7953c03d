package server

import (
	"context"
	"os"
	"runtime/debug"
	gauges "runtime/metrics"
	"time"
)

// PaceCollector keeps the process's garbage in proportion to what a collection must scan, until
// the context ends. Go's own rule would allow as much again as the weights, which cost it nothing.
// It leaves a GOGC that is set alone.
func PaceCollector(ctx context.Context) {
	if os.Getenv("GOGC") != "" {
		return
	}
	defer debug.SetGCPercent(usualPercent)
	samples := []gauges.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
	for ticks := time.Tick(time.Second); ; {
		gauges.Read(samples)
		debug.SetGCPercent(garbagePercent(samples[0].Value.Uint64(), samples[1].Value.Uint64()))
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
	}
}

const usualPercent = 100

func garbagePercent(live, scanned uint64) int {
	const leastGarbage = 8 << 20
	return int(min(usualPercent, 1+100*max(scanned, leastGarbage)/max(live, 1)))
}
