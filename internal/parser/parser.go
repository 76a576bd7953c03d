// Package parser is the trained parser behind package model: networks, the
// pipeline and vocabularies round them, decoding, and the model file. Training
// and teaching reach a model's insides through it.
package parser

import (
	"sync"

	"github.com/purport/purport/internal/device"
	"github.com/purport/purport/internal/device/open"
	"github.com/purport/purport/internal/network"
)

// A Parser never changes, and is safe for concurrent use.
//
// Package model's Model is this type under another name, so it must have no
// exported or embedded field.
type Parser struct {
	contents *Contents
	engine   *engine
	// A view has the parser that it was made from, and what it does to sentences.
	base     *Parser
	rewriter Rewriter
}

// An engine is the networks on their device, and the sessions that run them.
type engine struct {
	members []*network.Frozen
	shared  sync.Map // see Shared

	mutex  sync.Mutex // guards the rest
	device device.Device
	idle   []*session
}

// New puts contents, which must not change afterwards, on the named device.
func New(contents *Contents, deviceName string) (*Parser, error) {
	d, err := open.Device(deviceName, open.Options{Threads: 1, Precision: contents.Decoding.Precision})
	if err != nil {
		return nil, err
	}
	return newOn(contents, d)
}

// With returns a parser of other contents on the same hardware. Close it first.
func (p *Parser) With(contents *Contents) (*Parser, error) { return newOn(contents, p.Fork()) }

func newOn(contents *Contents, d device.Device) (*Parser, error) {
	e := &engine{device: d}
	for _, weights := range contents.Members {
		frozen, err := contents.Architecture.Freeze(d, weights)
		if err != nil {
			d.Close()
			return nil, err
		}
		e.members = append(e.members, frozen)
	}
	return &Parser{contents: contents, engine: e}, nil
}

// Contents returns what the parser is made of. It must not be changed.
func (p *Parser) Contents() *Contents { return p.contents }

// Members returns the networks of the ensemble, usually one.
func (p *Parser) Members() []*network.Frozen { return p.engine.members }

// Fork returns a device that can read the members' weights. The caller closes it.
func (p *Parser) Fork() device.Device {
	p.engine.mutex.Lock()
	defer p.engine.mutex.Unlock()
	return p.engine.device.Fork()
}

// Close releases the device. No parse may be under way, or follow. A view
// releases only what it does not share with its base.
func (p *Parser) Close() {
	if p.base != nil && p.base.engine == p.engine {
		return
	}
	p.engine.mutex.Lock()
	defer p.engine.mutex.Unlock()
	for _, s := range p.engine.idle {
		s.device.Close()
	}
	p.engine.idle = nil
	p.engine.device.Close()
}

// acquire returns a session that no other goroutine uses, until release.
func (p *Parser) acquire() *session {
	e := p.engine
	e.mutex.Lock()
	if last := len(e.idle) - 1; last >= 0 {
		s := e.idle[last]
		e.idle = e.idle[:last]
		e.mutex.Unlock()
		return s
	}
	e.mutex.Unlock()
	return newSession(p.Fork(), e.members)
}

func (p *Parser) release(s *session) {
	p.engine.mutex.Lock()
	defer p.engine.mutex.Unlock()
	p.engine.idle = append(p.engine.idle, s)
}
