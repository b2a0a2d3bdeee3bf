// Command bench times drover beside its peers, on one browser binary, and checks every answer.
//
//	go run ./internal/bench [-runs N] [-browser PATH] [NAME…]
//
// `make bench` builds drover and installs the peers first. Without a name it runs all measurements.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"slices"
)

type measurement struct {
	name, about string
	run         func(ctx context.Context, lab *Lab) error
}

var measurements []measurement

func register(name, about string, run func(ctx context.Context, lab *Lab) error) {
	measurements = append(measurements, measurement{name, about, run})
}

func main() {
	log.SetFlags(0)
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	runs := flag.Int("runs", 20, "rounds for each row")
	browser := flag.String("browser", "", "the browser's binary; the fastest installed one by default")
	binary := flag.String("drover", "bin/drover", "drover's binary")
	flag.Usage = func() {
		flag.PrintDefaults()
		for _, m := range measurements {
			log.Printf("%-10s %s", m.name, m.about)
		}
	}
	flag.Parse()
	for _, name := range flag.Args() {
		if !slices.ContainsFunc(measurements, func(m measurement) bool { return m.name == name }) {
			return fmt.Errorf("no measurement is named %s; -help lists them", name)
		}
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	var failures []error
	for _, m := range measurements {
		if flag.NArg() > 0 && !slices.Contains(flag.Args(), m.name) {
			continue
		}
		fmt.Printf("\n## %s: %s\n", m.name, m.about)
		lab, err := newLab(*binary, *browser, *runs)
		if err != nil {
			return err
		}
		if err := errors.Join(m.run(ctx, lab), lab.close()); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", m.name, err))
		}
	}
	return errors.Join(failures...)
}
