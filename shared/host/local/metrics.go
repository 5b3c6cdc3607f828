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
	"feedme/shared/store/table/bolt"
)

// metrics is what /metrics shows. No label names a team, a user or a feed.
type metrics struct {
	registry *prometheus.Registry
	events   map[string]*prometheus.CounterVec
	steps    *prometheus.HistogramVec
	requests *prometheus.CounterVec
}

func newMetrics(table *bolt.Table, queues queue.Queues) *metrics {
	m := &metrics{registry: prometheus.NewRegistry(), events: map[string]*prometheus.CounterVec{}}
	m.registry.MustRegister(
		collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		depths{queues: queues},
	)
	m.addEvent("polls", "Fetches of feeds.", "succeeded", "failed")
	m.addEvent("decisions", "Decisions, by verdict.",
		string(domain.Deliver), string(domain.Hold), string(domain.Duplicate), string(domain.Backlog))
	m.addEvent("deliveries", "Deliveries that were sent, and tries that failed.", "sent", "failed")

	registered := promauto.With(m.registry)
	m.steps = registered.NewHistogramVec(prometheus.HistogramOpts{
		Name:    "feedme_step_duration_seconds",
		Help:    "Runs of the steps that work in the background.",
		Buckets: []float64{.005, .025, .1, .5, 2.5, 10, 60},
	}, []string{"step", "outcome"})
	for _, step := range append([]queue.Name{"schedule", "sweep"}, queue.Names...) {
		m.steps.WithLabelValues(string(step), "failed") // so that it exists before the first failure
	}
	m.requests = registered.NewCounterVec(prometheus.CounterOpts{
		Name: "feedme_http_requests_total",
		Help: "Requests to the API and the pages.",
	}, []string{"code"})
	registered.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "feedme_stored_bytes",
		Help: "The size of the records, as DynamoDB would bill it.",
	}, func() float64 { return float64(table.Usage().StoredBytes) })
	return m
}

// addEvent starts each outcome's counter at zero, or a rate would miss the first event.
func (m *metrics) addEvent(what, help string, outcomes ...string) {
	options := prometheus.CounterOpts{Name: "feedme_" + what + "_total", Help: help}
	m.events[what] = promauto.With(m.registry).NewCounterVec(options, []string{"outcome"})
	for _, outcome := range outcomes {
		m.count(what, outcome, 0)
	}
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
		caller, err := s.Service.Auth.Authenticate(r.Context(), strings.TrimSpace(token), domain.APIToken)
		if err != nil || !caller.Operator {
			const refusal = "this needs the operator's token; send it as Authorization: Bearer TOKEN"
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, refusal, http.StatusUnauthorized)
			return
		}
		exposition.ServeHTTP(w, r)
	})
}

// depths reads the queues at each scrape.
type depths struct{ queues queue.Queues }

var depthDesc = prometheus.NewDesc("feedme_queue_messages", "Messages that are waiting, running or dead.",
	[]string{"queue", "state"}, nil)

func (depths) Describe(to chan<- *prometheus.Desc) { to <- depthDesc }

func (d depths) Collect(to chan<- prometheus.Metric) {
	all, err := d.queues.Depths(context.Background())
	if err != nil {
		to <- prometheus.NewInvalidMetric(depthDesc, err)
	}
	for _, depth := range all {
		name := string(depth.Queue)
		byState := map[string]int{"waiting": depth.Waiting, "running": depth.Running, "dead": depth.Dead}
		for state, n := range byState {
			to <- prometheus.MustNewConstMetric(depthDesc, prometheus.GaugeValue, float64(n), name, state)
		}
	}
}
