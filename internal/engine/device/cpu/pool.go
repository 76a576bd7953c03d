package cpu

import (
	"runtime"
	"sync/atomic"
	"time"
)

// A job is work on a range of items, such as rows.
type job interface {
	run(w *worker, from, to int)
}

// A pool runs one job at a time on the calling thread and its helpers.
//
// A training step starts dozens of jobs of a few microseconds each, too short
// to wake a thread for, so helpers spin between jobs and sleep only when none
// has come for a while. Each thread owns an adjacent share of the tasks, which
// keeps a row in one core's cache from job to job, and steals when it is done,
// so a thread that the system has set aside delays nobody.
type pool struct {
	workers []*worker
	shares  []share

	job          job
	items, grain int
	pending      atomic.Int64
	panicked     atomic.Pointer[any]
	closed       atomic.Bool
}

// A share is a range of tasks: the next in the high half of a word, the end in
// the low half.
type share struct {
	tasks  atomic.Uint64
	asleep atomic.Bool
	wake   chan struct{}
	_      [104]byte // keeps shares on separate cache lines
}

// spinFor outlasts the gap between two training steps.
const spinFor = 300 * time.Microsecond

func newPool(workers []*worker) *pool {
	p := &pool{workers: workers, shares: make([]share, len(workers))}
	for id := 1; id < len(workers); id++ {
		p.shares[id].wake = make(chan struct{}, 1)
		go p.help(id)
	}
	return p
}

// run divides items into tasks of grain items and returns when all are done.
func (p *pool) run(j job, items, grain int) {
	threads := len(p.workers)
	if threads == 1 || items <= grain {
		for from := 0; from < items; from += grain {
			j.run(p.workers[0], from, min(from+grain, items))
		}
		return
	}
	tasks := (items + grain - 1) / grain
	p.job, p.items, p.grain = j, items, grain
	p.pending.Store(int64(tasks))
	for id := range p.shares {
		first, end := (id*tasks+threads-1)/threads, ((id+1)*tasks+threads-1)/threads
		p.shares[id].tasks.Store(uint64(first)<<32 | uint64(end))
	}
	p.wakeHelpers()
	p.work(0)
	for spins := 1; p.pending.Load() > 0; spins++ {
		if spins%(1<<16) == 0 {
			runtime.Gosched()
		}
	}
	if cause := p.panicked.Swap(nil); cause != nil {
		panic(*cause)
	}
}

// work runs the thread's own tasks from the front, then others' from the back,
// and reports whether it found any.
func (p *pool) work(id int) (found bool) {
	for i := range p.shares {
		s := &p.shares[(id+i)%len(p.shares)]
		for {
			tasks := s.tasks.Load()
			next, end := tasks>>32, tasks&(1<<32-1)
			if next >= end {
				break
			}
			task, rest := next, tasks+1<<32
			if i > 0 {
				task, rest = end-1, tasks-1
			}
			if s.tasks.CompareAndSwap(tasks, rest) {
				p.runTask(id, int(task))
				found = true
			}
		}
	}
	return found
}

// runTask hands a panic to the calling thread, where it can be recovered.
func (p *pool) runTask(id, task int) {
	defer func() {
		if recovered := recover(); recovered != nil {
			cause := recovered
			p.panicked.Store(&cause)
		}
		p.pending.Add(-1)
	}()
	p.job.run(p.workers[id], task*p.grain, min((task+1)*p.grain, p.items))
}

func (p *pool) help(id int) {
	s := &p.shares[id]
	var idleSince time.Time
	for spins := 1; !p.closed.Load(); spins++ {
		switch {
		case p.work(id):
			idleSince = time.Time{}
		case spins%256 != 0:
		case idleSince.IsZero():
			idleSince = time.Now()
		case time.Since(idleSince) > spinFor:
			s.asleep.Store(true)
			if !p.work(id) && !p.closed.Load() {
				<-s.wake
			}
			s.asleep.Store(false)
			idleSince = time.Time{}
		}
	}
}

func (p *pool) wakeHelpers() {
	for id := 1; id < len(p.shares); id++ {
		if s := &p.shares[id]; s.asleep.Load() {
			select {
			case s.wake <- struct{}{}:
			default:
			}
		}
	}
}

func (p *pool) close() {
	p.closed.Store(true)
	p.wakeHelpers()
}
