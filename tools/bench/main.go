// Command bench measures a real feedme serve from outside, on loopback. docs/performance.md has the method.
package main

import (
	"context"
	"flag"
	"fmt"
	"net/http"
	"os"
	"os/signal"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
)

// callers is how many requests the benchmark has under way at once: as many as Miniflux has workers.
const callers = 16

var (
	binary    = flag.String("feedme", "bin/feedme", "the binary to measure")
	released  = flag.String("released", "", "another feedme binary, for default to take turns with")
	realFeeds = flag.String("real", "", "a folder of captured feeds, for features to subscribe to")
	runs      = flag.Int("runs", 3, "how often to measure throughput; the median run is reported")
)

var benchmarks = []struct {
	name string
	run  func(context.Context) error
}{
	{"throughput", throughput},
	{"default", defaultThroughput},
	{"outage", outage},
	{"latency", latency},
	{"history", history},
	{"feeds", manyFeeds},
	{"meaning", sentenceModel},
	{"features", features},
}

func main() {
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: bench [flags] [throughput|default|outage|latency|history|feeds|meaning|features]...")
		fmt.Fprintln(os.Stderr, "Set MINIFLUX_URL, MINIFLUX_USER and MINIFLUX_PASSWORD to measure a running Miniflux too.")
		flag.PrintDefaults()
	}
	flag.Parse()
	http.DefaultTransport.(*http.Transport).MaxIdleConnsPerHost = callers
	if err := run(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(names []string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	fmt.Printf("%s/%s, %d cores, shared with the benchmark's own feeds and webhook\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	ran := 0
	for _, b := range benchmarks {
		if len(names) == 0 || slices.Contains(names, b.name) {
			ran++
			fmt.Println()
			if err := b.run(ctx); err != nil {
				return fmt.Errorf("%s: %w", b.name, err)
			}
		}
	}
	if ran < len(names) {
		return fmt.Errorf("not all of %v are benchmarks; see -help", names)
	}
	return nil
}

// each calls do for 0 to n-1, callers at a time.
func each(n int, do func(i int) error) error {
	var group errgroup.Group
	group.SetLimit(callers)
	for i := range n {
		group.Go(func() error { return do(i) })
	}
	return group.Wait()
}
