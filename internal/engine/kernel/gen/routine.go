package main

import (
	"math"
	"slices"
)

// A routine applies the same arithmetic to every element of some arrays.
type routine struct {
	name      string // of its field in kernel.Set
	signature string
	count     string // the parameter that gives the number of elements
	// strides, if given, repeats the sweep "rows" times, and names the
	// parameter by which each array advances between rows, unless it stays.
	strides map[string]string
	body    func(p *program)
}

// emit writes the routine and returns the function's name.
func (r routine) emit(m machine) string {
	name, parameters := m.output().function(r.name, r.signature)
	p := &program{machine: m, parameters: parameters, count: parameters[r.count], arrays: map[array]general{}}
	r.body(p)
	if p.reduction != nil {
		m.constant(accumulator, math.Float32bits(p.reduction.identity))
	}
	if r.strides == nil {
		m.sweep(p.count, p.emit)
	} else {
		stride := m.output().newGeneral()
		m.repeat(loadArgument(m, parameters["rows"]), func() {
			m.sweep(p.count, p.emit)
			for _, a := range p.order {
				if name, advances := r.strides[a.name]; advances {
					m.argument(stride, parameters[name])
					m.offset(p.arrays[a], p.arrays[a], stride)
				}
			}
		})
	}
	if p.reduction != nil {
		m.result(p.reduction.op, accumulator, accumulator+1, parameters["ret"])
	}
	m.ret()
	return name
}

// accumulator is the register that a reduction lives in.
const accumulator vector = 0

// A program is the body of a sweep: straight-line code on values, which get
// their registers once it is known where each is used last.
type program struct {
	machine
	parameters map[string]parameter
	count      parameter
	arrays     map[array]general
	order      []array
	steps      []*value
	reduction  *reduction
}

// An array is a slice parameter, or one of its parts of count elements each.
type array struct {
	name string
	part int
}

type reduction struct {
	op       operation
	identity float32
}

// A value is the result of one step.
type value struct {
	*program
	operands []*value
	write    func(dst vector, operands []vector, tail bool)
	inPlace  bool // the result replaces the first operand
	lastUse  *value
	register vector
}

func (p *program) step(write func(dst vector, operands []vector, tail bool), operands ...*value) *value {
	v := &value{program: p, operands: operands, write: write}
	for _, operand := range operands {
		operand.lastUse = v
	}
	p.steps = append(p.steps, v)
	return v
}

// emit allocates registers and writes the steps.
func (p *program) emit(tail bool) {
	busy := make([]bool, p.output().vectors)
	busy[accumulator] = true
	for _, v := range p.steps {
		var operands []vector
		for _, operand := range v.operands {
			operands = append(operands, operand.register)
		}
		v.register = vector(slices.Index(busy, false))
		if v.inPlace && v.operands[0].lastUse == v {
			v.register = operands[0]
		} else if v.inPlace {
			p.move(v.register, operands[0])
		}
		v.write(v.register, operands, tail)
		for _, operand := range v.operands {
			busy[operand.register] = operand.lastUse != v
		}
		busy[v.register] = v.lastUse != nil
	}
}

// pointer returns the register of an array, setting it up on first use.
func (p *program) pointer(a array) general {
	if _, ok := p.arrays[a]; !ok {
		if a.part == 0 {
			p.arrays[a] = loadArgument(p.machine, p.parameters[a.name])
		} else {
			before := p.pointer(array{a.name, a.part - 1})
			p.arrays[a] = loadArgument(p.machine, p.count)
			p.offset(p.arrays[a], before, p.arrays[a])
		}
		p.order = append(p.order, a)
	}
	return p.arrays[a]
}

func (p *program) read(name string) *value { return p.readPart(name, 0) }

func (p *program) readPart(name string, part int) *value {
	pointer := p.pointer(array{name, part})
	return p.step(func(dst vector, _ []vector, tail bool) { p.load(dst, pointer, tail) })
}

// A farArray has more parts than there are registers to point at them.
type farArray struct {
	*program
	first, at, stride general
}

func (p *program) far(name, stride string) farArray {
	return farArray{p, p.pointer(array{name, 0}), p.output().newGeneral(), loadArgument(p.machine, p.parameters[stride])}
}

func (a farArray) read(part int) *value {
	return a.step(func(dst vector, _ []vector, tail bool) {
		a.offsetTimes(a.at, a.first, a.stride, part)
		a.load(dst, a.at, tail)
	})
}

func (a farArray) write(part int, v *value) {
	a.step(func(_ vector, in []vector, tail bool) {
		a.offsetTimes(a.at, a.first, a.stride, part)
		a.store(a.at, in[0], tail)
	}, v)
}

// fetch asks the cache for what lies some words further on.
func (p *program) fetch(name string, words int) {
	pointer := p.pointer(array{name, 0})
	p.step(func(vector, []vector, bool) { p.prefetch(pointer, words) })
}

func (p *program) readAhead(name string, words int) *value {
	p.fetch(name, words)
	return p.read(name)
}

func (p *program) word(bits uint32) *value {
	return p.step(func(dst vector, _ []vector, _ bool) { p.constant(dst, bits) })
}

func (p *program) number(x float32) *value { return p.word(math.Float32bits(x)) }

func (p *program) given(name string) *value {
	return p.step(func(dst vector, _ []vector, _ bool) { p.scalar(dst, p.parameters[name]) })
}

func (p *program) index() *value {
	return p.step(func(dst vector, _ []vector, _ bool) { p.position(dst) })
}

func (v *value) into(name string) *value { return v.intoPart(name, 0) }

func (v *value) intoPart(name string, part int) *value {
	pointer := v.pointer(array{name, part})
	v.step(func(_ vector, in []vector, tail bool) { v.store(pointer, in[0], tail) }, v)
	return v
}

// reduce makes the routine return op over all elements of v.
func (v *value) reduce(op operation, identity float32) {
	v.reduction = &reduction{op, identity}
	v.step(func(spare vector, in []vector, tail bool) {
		if !tail {
			v.binary(op, accumulator, accumulator, in[0])
			return
		}
		v.binary(op, spare, accumulator, in[0])
		v.keep(accumulator, spare, tail)
	}, v)
}

func (v *value) apply(op operation) *value {
	return v.step(func(dst vector, in []vector, _ bool) { v.unary(op, dst, in[0]) }, v)
}

func (v *value) with(op operation, w *value) *value {
	return v.step(func(dst vector, in []vector, _ bool) { v.binary(op, dst, in[0], in[1]) }, v, w)
}

func (v *value) shifted(op operation, bits int) *value {
	return v.step(func(dst vector, in []vector, _ bool) { v.shift(op, dst, in[0], bits) }, v)
}

func (v *value) plus(w *value) *value  { return v.with(addFloat, w) }
func (v *value) minus(w *value) *value { return v.with(subtractFloat, w) }
func (v *value) times(w *value) *value { return v.with(multiplyFloat, w) }
func (v *value) over(w *value) *value  { return v.with(divideFloat, w) }

// plusProduct returns v + a × b, rounded once.
func (v *value) plusProduct(a, b *value) *value {
	sum := v.step(func(dst vector, in []vector, _ bool) { v.multiplyAdd(dst, in[1], in[2]) }, v, a, b)
	sum.inPlace = true
	return sum
}

// clamped limits v to a range. NaN stays NaN.
func (v *value) clamped(low, high *value) *value {
	return high.with(minFloat, low.with(maxFloat, v))
}
