package server

import (
	"bytes"
	"runtime"
	runtimemetrics "runtime/metrics"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/common/expfmt"

	"github.com/purport/purport/internal/server/chat"
)

// metrics are what /metrics shows. Each server has a registry of its own.
type metrics struct {
	registry *prometheus.Registry

	requests  *prometheus.CounterVec
	latencies *prometheus.HistogramVec
	modelInfo *prometheus.GaugeVec

	chats, chatCalls, learned, checks *prometheus.CounterVec

	sentences, degradedParses, replays, reloads, failedReloads prometheus.Counter
}

func (s *Server) newMetrics() metrics {
	m := metrics{registry: prometheus.NewRegistry()}
	add := promauto.With(prometheus.WrapRegistererWithPrefix("purport_", m.registry))
	counter := func(name, help string) prometheus.Counter {
		return add.NewCounter(prometheus.CounterOpts{Name: name, Help: help})
	}
	gauge := func(name, help string, labels prometheus.Labels, read func() int) {
		add.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help, ConstLabels: labels}, func() float64 { return float64(read()) })
	}

	m.requests = add.NewCounterVec(prometheus.CounterOpts{Name: "requests_total", Help: "Requests answered."}, []string{"route", "status"})
	m.latencies = add.NewHistogramVec(prometheus.HistogramOpts{
		Name: "request_seconds", Help: "Time to answer a request.",
		Buckets: []float64{0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5},
	}, []string{"route"})
	m.sentences = counter("sentences_total", "Sentences parsed.")
	m.chats = add.NewCounterVec(prometheus.CounterOpts{Name: "chat_requests_total", Help: "Chat requests, by who answered and why."}, []string{"answered_by", "reason"})
	m.chatCalls = add.NewCounterVec(prometheus.CounterOpts{Name: "chat_calls_total", Help: "Tool calls in whole chat replies."}, []string{"answered_by"})
	m.learned = add.NewCounterVec(prometheus.CounterOpts{Name: "learning_total", Help: "Answers and disagreements of the fallback, by what came of them."}, []string{"outcome"})
	m.checks = add.NewCounterVec(prometheus.CounterOpts{Name: "checks_total", Help: "Sure answers that the fallback was asked for too."}, []string{"result"})
	// A share of no series would be absent rather than 0.
	m.chats.WithLabelValues(byLocal, string(chat.Sure))
	m.degradedParses = counter("degraded_parses_total", "Parse requests with stale or unavailable lessons.")
	m.replays = counter("replays_total", "Users whose lessons were replayed onto a new model.")
	reloads := add.NewCounterVec(prometheus.CounterOpts{Name: "reloads_total", Help: "Attempts to load the model again."}, []string{"result"})
	m.reloads, m.failedReloads = reloads.WithLabelValues("ok"), reloads.WithLabelValues("failed")
	m.modelInfo = add.NewGaugeVec(prometheus.GaugeOpts{Name: "model_info", Help: "The model in service."}, []string{"model"})

	for name, queue := range map[string]semaphore{"parse": s.parseQueue, "chat": s.chatQueue, "lesson": s.users.queue, "replay": s.replays.queue} {
		gauge("queued", "Work under way, running or waiting.", prometheus.Labels{"queue": name}, func() int { return len(queue) })
	}
	gauge("store_up", "Whether the store can be read and written.", nil, func() int { return map[bool]int{true: 1}[s.store.Up()] })
	gauge("cache_users", "Users in the cache.", nil, func() int { users, _ := s.cache.size(); return users })
	gauge("cache_bytes", "Estimated size of the cache.", nil, func() int { _, size := s.cache.size(); return size })
	gauge("goroutines", "Goroutines that exist.", nil, runtime.NumGoroutine)
	gauge("heap_live_bytes", "Memory in use after the last collection.", nil, func() int {
		live := []runtimemetrics.Sample{{Name: "/gc/heap/live:bytes"}}
		runtimemetrics.Read(live)
		return int(live[0].Value.Uint64())
	})
	return m
}

func (s *Server) exposeMetrics(*request) (any, error) {
	families, err := s.metrics.registry.Gather()
	var page bytes.Buffer
	for _, family := range families {
		if _, err := expfmt.MetricFamilyToText(&page, family); err != nil {
			return nil, err
		}
	}
	return document{string(expfmt.NewFormat(expfmt.TypeTextPlain)), page.Bytes()}, err
}
