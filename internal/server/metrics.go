package server

import (
	"bytes"
	"fmt"
	"maps"
	runtimemetrics "runtime/metrics"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// latencyBounds are the histogram's upper bounds, in seconds.
var latencyBounds = [...]float64{0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5}

// metrics are written out by hand because Prometheus's client does a millisecond
// or two of work at the start of the process, which every command would pay.
type metrics struct {
	routes []*routeSeries

	sentences, degradedParses, replays, reloads, failedReloads atomic.Int64
}

// routeSeries counts one route's requests by status and by latency.
type routeSeries struct {
	name string

	mutex    sync.Mutex
	statuses map[int]int
	buckets  [len(latencyBounds) + 1]int
	seconds  float64
}

// addRoute is for the time before the first request.
func (m *metrics) addRoute(name string) *routeSeries {
	series := &routeSeries{name: name, statuses: map[int]int{}}
	m.routes = append(m.routes, series)
	return series
}

func (r *routeSeries) observe(status int, elapsed time.Duration) {
	bucket, _ := slices.BinarySearch(latencyBounds[:], elapsed.Seconds())
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.statuses[status]++
	r.buckets[bucket]++
	r.seconds += elapsed.Seconds()
}

// An exposition is a page in Prometheus's text format.
type exposition struct {
	bytes.Buffer
	name string
}

func (e *exposition) family(kind, name, help string) *exposition {
	e.name = "purport_" + name
	fmt.Fprintf(&e.Buffer, "# HELP %s %s\n# TYPE %[1]s %[3]s\n", e.name, help, kind)
	return e
}

// sample adds a line to the latest family. The suffix holds any labels.
func (e *exposition) sample(suffix string, value any) {
	fmt.Fprintf(&e.Buffer, "%s%s %v\n", e.name, suffix, value)
}

func (r *routeSeries) write(counts, latencies *exposition) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, status := range slices.Sorted(maps.Keys(r.statuses)) {
		counts.sample(fmt.Sprintf(`{route=%q,status="%d"}`, r.name, status), r.statuses[status])
	}
	total := 0
	for i, count := range r.buckets {
		var bound any = "+Inf"
		if i < len(latencyBounds) {
			bound = latencyBounds[i]
		}
		total += count
		latencies.sample(fmt.Sprintf(`_bucket{route=%q,le="%v"}`, r.name, bound), total)
	}
	latencies.sample(fmt.Sprintf(`_sum{route=%q}`, r.name), r.seconds)
	latencies.sample(fmt.Sprintf(`_count{route=%q}`, r.name), total)
}

func (s *Server) exposeMetrics(r *request) (any, error) {
	var e, latencies exposition
	m := &s.metrics
	e.family("counter", "requests_total", "Requests answered.")
	latencies.family("histogram", "request_seconds", "Time to answer a request.")
	for _, series := range m.routes {
		series.write(&e, &latencies)
	}
	e.family("counter", "sentences_total", "Sentences parsed.").sample("", m.sentences.Load())
	e.family("counter", "degraded_parses_total", "Parse requests with stale or unavailable lessons.").sample("", m.degradedParses.Load())
	e.family("counter", "replays_total", "Users whose lessons were replayed onto a new model.").sample("", m.replays.Load())
	e.family("counter", "reloads_total", "Attempts to load the model again.").sample(`{result="ok"}`, m.reloads.Load())
	e.sample(`{result="failed"}`, m.failedReloads.Load())
	e.family("gauge", "model_info", "The model in service.").sample(fmt.Sprintf("{model=%q}", r.hash), 1)
	e.family("gauge", "queued", "Work under way, running or waiting.").sample(`{queue="parse"}`, len(s.parseQueue))
	e.sample(`{queue="lesson"}`, len(s.lessonQueue))
	e.sample(`{queue="replay"}`, len(s.replayQueue))

	up := 0
	if s.store.Up() {
		up = 1
	}
	e.family("gauge", "store_up", "Whether the store answers.").sample("", up)
	users, size := r.cache.size()
	e.family("gauge", "cache_users", "Users in the cache.").sample("", users)
	e.family("gauge", "cache_bytes", "Estimated size of the cache.").sample("", size)
	process := []runtimemetrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/sched/goroutines:goroutines"}}
	runtimemetrics.Read(process)
	e.family("gauge", "heap_live_bytes", "Memory in use after the last collection.").sample("", process[0].Value.Uint64())
	e.family("gauge", "goroutines", "Goroutines that exist.").sample("", process[1].Value.Uint64())
	return document{"text/plain; version=0.0.4; charset=utf-8", append(e.Bytes(), latencies.Bytes()...)}, nil
}
