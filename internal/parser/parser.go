// Package parser is the trained parser behind package model: networks, the
// pipeline and vocabularies round them, decoding, and the model file. Training
// and teaching reach a model's insides through it.
package parser

import (
	"sync"

	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/engine/device/open"
	"github.com/purport/purport/internal/engine/graph"
	"github.com/purport/purport/internal/parser/pretrained"
)

// A Parser never changes, and is safe for concurrent use.
type Parser struct {
	contents *Contents
	engine   *engine
	// A view has the parser that it was made from, and what it does to sentences.
	base     *Parser
	rewriter Rewriter
	amended  *Amendment
	pause    pretrained.Pause
}

// An engine is the networks on their device, and the sessions that run them.
type engine struct {
	members  []*graph.Frozen
	reader   *pretrained.Reader
	borrowed bool     // whether the reader is another engine's
	shared   sync.Map // see Shared

	mutex  sync.Mutex // guards the rest
	device device.Device
	idle   []*session
}

// New puts contents, which must not change afterwards, on the named device.
func New(contents *Contents, deviceName string) (*Parser, error) {
	precision := contents.Decoding.Precision
	if precision == device.Int8 { // that is for the search alone; teaching must see small changes
		precision = device.BFloat16
	}
	d, err := open.Device(deviceName, open.Options{Threads: 1, Precision: precision})
	if err != nil {
		return nil, err
	}
	return newOn(contents, d, nil)
}

// With returns a parser of other networks on the same hardware. Close it first.
func (p *Parser) With(contents *Contents) (*Parser, error) {
	return newOn(contents, p.Fork(), p.engine.reader)
}

func newOn(contents *Contents, d device.Device, reader *pretrained.Reader) (_ *Parser, err error) {
	e := &engine{device: d, reader: reader, borrowed: reader != nil}
	defer func() {
		if err != nil {
			e.close()
		}
	}()
	if contents.Pretrained != nil && reader == nil {
		if e.reader, err = contents.Pretrained.On(d.Fork()); err != nil {
			return nil, err
		}
	}
	for _, weights := range contents.Members {
		frozen, err := graph.Freeze(d, weights)
		if err != nil {
			return nil, err
		}
		frozen.Blocks = contents.Decoding.Precision == device.Int8
		e.members = append(e.members, frozen)
	}
	return &Parser{contents: contents, engine: e}, nil
}

// Contents returns what the parser is made of. It must not be changed.
func (p *Parser) Contents() *Contents { return p.contents }

// Members returns the networks of the ensemble, usually one.
func (p *Parser) Members() []*graph.Frozen { return p.engine.members }

// DeviceName describes the hardware and the kernels in use.
func (p *Parser) DeviceName() string { return p.engine.device.Name() }

// Fork returns a device that can read the members' weights. The caller closes it.
func (p *Parser) Fork() device.Device {
	p.engine.mutex.Lock()
	defer p.engine.mutex.Unlock()
	return p.engine.device.Fork()
}

// Close releases the device. No parse may be under way, or follow. A view
// releases only what it does not share with its base.
func (p *Parser) Close() {
	if p.base == nil || p.base.engine != p.engine {
		p.engine.close()
	}
}

func (e *engine) close() {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	for _, s := range e.idle {
		s.device.Close()
	}
	if !e.borrowed {
		e.reader.Close()
	}
	e.idle = nil
	e.device.Close()
}
