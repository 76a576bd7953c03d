// Load measures "purport serve" on loopback: its rate beside the library's, and
// its latency while other users teach. It starts the server itself, shares the
// machine with it, and takes about half a minute.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/purport/purport/internal/server/servetest"
)

const (
	users       = 500
	connections = 32
	rounds      = 3
	teachRate   = 20 // lessons a second
)

func main() {
	binary := flag.String("binary", "bin/purport", "the purport binary")
	modelPath := flag.String("m", "", "model `file`")
	examples := flag.String("examples", "", "`file` of examples whose sentences are sent")
	next := flag.String("reload", "", "measure a reload to this model `file`, and a heavy user, instead")
	mapped := flag.Bool("map", false, "give the server that flag")
	duration := flag.Duration("time", 4*time.Second, "length of each measurement, at most a minute")
	flag.Parse()
	if *modelPath == "" || *examples == "" || *duration < 100*time.Millisecond || *duration > time.Minute {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(*binary, *modelPath, *next, *examples, *mapped, *duration); err != nil {
		fmt.Fprintln(os.Stderr, "load:", err)
		os.Exit(1)
	}
}

func run(binary, modelPath, next, examples string, mapped bool, duration time.Duration) (err error) {
	w, err := newWorkload(modelPath, examples)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "purport-load")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	served := filepath.Join(dir, "model.safetensors")
	if err := copyFile(served, modelPath); err != nil {
		return err
	}
	server, err := servetest.Start(binary, "-m", served, fmt.Sprint("--map=", mapped), "--store", filepath.Join(dir, "lessons.db"))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.End(os.Interrupt)) }()
	if w.client = server.Client; next != "" {
		w.lessonsPerUser = reloadLessons
	}
	if next == "" {
		if err := measureUntaught(w, server, duration); err != nil {
			return err
		}
	}
	for i := range users * w.lessonsPerUser {
		if err := w.teach("user", i); err != nil {
			return err
		}
	}
	fmt.Printf("%d cores; %d users with %d lessons each\n", runtime.GOMAXPROCS(0), users, w.lessonsPerUser)
	if next != "" {
		return measureReload(w, served, next, duration)
	}
	defer func() {
		if _, peak, err := server.ResidentMiB(); err == nil {
			fmt.Printf("the server's peak memory: %.0f MiB\n", peak)
		}
	}()
	return measure(w, duration)
}

// measureUntaught comes before any lesson, to compare with programs that have none.
func measureUntaught(w *workload, server *servetest.Process, duration time.Duration) error {
	served, err := saturate(connections, duration, w.parse)
	if _, peak, errMemory := server.ResidentMiB(); err == nil && errMemory == nil {
		fmt.Printf("before any lesson: %.0f parses/s, and a peak memory of %.0f MiB\n", served, peak)
	}
	return err
}

func measure(w *workload, duration time.Duration) error {
	library, err := saturate(runtime.GOMAXPROCS(0), duration, w.parseInProcess)
	if err != nil {
		return err
	}
	fmt.Printf("library alone: %.0f parses/s\n", library)
	served, err := saturate(connections, duration, w.parse)
	if err != nil {
		return err
	}
	fmt.Printf("over HTTP:     %.0f parses/s, %.2f of the library\n", served, served/library)

	// The same pace with no server shows what the parses and the machine account for.
	rate := served / 2
	alone, err := pace(rate, duration, w.parseInProcess)
	if err != nil {
		return err
	}
	fmt.Printf("at %.0f parses/s, library alone: %v\n", rate, alone)
	for i := range rounds {
		var lessons latencies
		taught := make(chan error)
		go func() {
			var err error
			lessons, err = pace(teachRate, duration, func(n int) error { return w.teach(fmt.Sprint("teacher", i, "-"), n) })
			taught <- err
		}()
		parses, err := pace(rate, duration, w.parse)
		if err = errors.Join(err, <-taught); err != nil {
			return err
		}
		fmt.Printf("at %.0f parses/s, over HTTP:     %v\n  beside %d lessons/s: %v\n", rate, parses, teachRate, lessons)
	}
	return nil
}
