package server

import (
	"context"
	"sync"
)

// activeUsers has the users with work on their lessons under way. Each takes one place
// in the queue however many requests they send, so that none can fill it.
type activeUsers struct {
	queue  semaphore
	mutex  sync.Mutex
	byName map[string]*activeUser
}

type activeUser struct {
	requests int
	writer   semaphore
}

// enter admits one more piece of a user's work, which must leave.
func (a *activeUsers) enter(user string) (u *activeUser, leave func(), err error) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if u = a.byName[user]; u == nil {
		if err := a.queue.try(); err != nil {
			return nil, nil, err
		}
		u = &activeUser{writer: make(semaphore, 1)}
		a.byName[user] = u
	} else if u.requests == cap(a.queue) {
		return nil, nil, errBusy
	}
	u.requests++
	return u, func() {
		a.mutex.Lock()
		defer a.mutex.Unlock()
		if u.requests--; u.requests == 0 {
			delete(a.byName, user)
			a.queue.release()
		}
	}, nil
}

// lock admits a change to a user's lessons, and waits until it is the only one.
func (a *activeUsers) lock(ctx context.Context, user string) (unlock func(), err error) {
	u, leave, err := a.enter(user)
	if err != nil {
		return nil, err
	}
	if err := u.writer.acquire(ctx); err != nil {
		leave()
		return nil, err
	}
	return func() {
		u.writer.release()
		leave()
	}, nil
}
