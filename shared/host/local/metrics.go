package local

import (
	"context"
	"net/http"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"feedme/shared/domain"
	"feedme/shared/store/queue"
	tablebolt "feedme/shared/store/table/bolt"
)

// metrics is what /metrics shows. No label names a team, a user or a feed.
type metrics struct {
	registry *prometheus.Registry
	events   map[string]*prometheus.CounterVec
	steps    *prometheus.HistogramVec
	requests *prometheus.CounterVec
}

func newMetrics(table *tablebolt.Table, queues queue.Queues) *metrics {
	m := &metrics{registry: prometheus.NewRegistry(), events: map[string]*prometheus.CounterVec{}}
	m.registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}), depths{queues})
	with := promauto.With(m.registry)
	event := func(what, help string, outcomes ...string) {
		m.events[what] = with.NewCounterVec(prometheus.CounterOpts{Name: "feedme_" + what + "_total", Help: help}, []string{"outcome"})
		for _, outcome := range outcomes {
			m.count(what, outcome, 0) // or a rate would miss the first
		}
	}
	event("polls", "Fetches of feeds.", "succeeded", "failed")
	event("decisions", "Decisions, by verdict.", string(domain.Deliver), string(domain.Hold), string(domain.Duplicate), string(domain.Backlog))
	event("deliveries", "Deliveries that were sent, and tries that failed.", "sent", "failed")
	m.steps = with.NewHistogramVec(prometheus.HistogramOpts{
		Name: "feedme_step_duration_seconds", Help: "Runs of the steps that work in the background.", Buckets: []float64{.005, .025, .1, .5, 2.5, 10, 60},
	}, []string{"step", "outcome"})
	for _, step := range append([]queue.Name{"schedule", "sweep"}, queue.Names...) {
		m.steps.WithLabelValues(string(step), "failed")
	}
	m.requests = with.NewCounterVec(prometheus.CounterOpts{Name: "feedme_http_requests_total", Help: "Requests to the API and the pages."}, []string{"code"})
	with.NewGaugeFunc(prometheus.GaugeOpts{Name: "feedme_stored_bytes", Help: "The size of the records, as DynamoDB would bill it."},
		func() float64 { return float64(table.Usage().StoredBytes) })
	return m
}

// count is the pipeline's Count.
func (m *metrics) count(what, outcome string, n int) {
	if counter, ok := m.events[what]; ok {
		counter.WithLabelValues(outcome).Add(float64(n))
	}
}

func (m *metrics) stepEnded(step string, done bool, seconds float64) {
	outcome := "failed"
	if done {
		outcome = "succeeded"
	}
	m.steps.WithLabelValues(step, outcome).Observe(seconds)
}

// withMetrics counts the product's requests, and answers /metrics to the operator.
func (s *Server) withMetrics(product http.Handler) http.Handler {
	product = promhttp.InstrumentHandlerCounter(s.metrics.requests, product)
	exposition := promhttp.HandlerFor(s.metrics.registry, promhttp.HandlerOpts{})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/metrics" {
			product.ServeHTTP(w, r)
			return
		}
		_, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		if caller, _ := s.Service.Authenticate(r.Context(), strings.TrimSpace(token), domain.APIToken); !caller.Operator {
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, "this needs the operator's token; send it as Authorization: Bearer TOKEN", http.StatusUnauthorized)
			return
		}
		exposition.ServeHTTP(w, r)
	})
}

// depths reads the queues at each scrape.
type depths struct{ queues queue.Queues }

var depthDesc = prometheus.NewDesc("feedme_queue_messages", "Messages that are waiting, running or dead.", []string{"queue", "state"}, nil)

func (depths) Describe(to chan<- *prometheus.Desc) { to <- depthDesc }

func (d depths) Collect(to chan<- prometheus.Metric) {
	all, err := d.queues.Depths(context.Background())
	if err != nil {
		to <- prometheus.NewInvalidMetric(depthDesc, err)
	}
	for _, depth := range all {
		for state, n := range map[string]int{"waiting": depth.Waiting, "running": depth.Running, "dead": depth.Dead} {
			to <- prometheus.MustNewConstMetric(depthDesc, prometheus.GaugeValue, float64(n), string(depth.Queue), state)
		}
	}
}
