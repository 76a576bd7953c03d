package main

import (
	"fmt"
	"slices"
	"strings"
)

type (
	general string // a general-purpose register
	vector  int    // the number of a vector register
)

// An operation works on each 32-bit lane of its vectors.
type operation int

const (
	addFloat operation = iota
	subtractFloat
	multiplyFloat
	divideFloat
	maxFloat // NaN in the second operand gives NaN, here and in minFloat
	minFloat
	squareRoot
	intToFloat
	addInt
	multiplyInt
	and
	or
	xor
	shiftLeft
	shiftRight
)

// A machine writes the instructions of one instruction set. Offsets and
// strides count 32-bit words.
type machine interface {
	output() *assembly
	ret()

	argument(dst general, p parameter)
	offset(dst, base, words general)                 // dst = base + words
	offsetTimes(dst, base, words general, times int) // dst = base + times × words; dst is neither
	advance(pointer general, words int)
	// repeat runs body count times, at least once, and destroys count.
	repeat(count general, body func())
	// sweep runs body on each vector of count elements. In the tail, load,
	// store and keep touch only elements that exist.
	sweep(count parameter, body func(tail bool))

	load(dst vector, array general, tail bool)
	store(array general, src vector, tail bool)
	prefetch(array general, wordsAhead int)
	keep(dst, src vector, tail bool)
	position(dst vector) // the index of each element in the sweep

	loadAt(dst vector, pointer general, words int)
	prefetchAt(pointer general, words int)
	storeAt(pointer general, words int, src vector)
	// broadcast loads the word at pointer + times × stride; times is 0, 1 or 2.
	broadcast(dst vector, pointer, stride general, times int)
	broadcastAt(dst vector, pointer general, words int)
	constant(dst vector, bits uint32)
	scalar(dst vector, p parameter)

	move(dst, src vector)
	unary(op operation, dst, a vector)
	binary(op operation, dst, a, b vector)
	shift(op operation, dst, a vector, bits int)
	multiplyAdd(sum, a, b vector)
	// result returns the sum or the maximum of v's lanes.
	result(op operation, v, spare vector, p parameter)
}

// assembly is the output for one instruction set, and that set's geometry.
type assembly struct {
	name, arch   string
	lanes        int // words in a vector
	vectors      int // vector registers that routines may use
	generals     []general
	tileRows     int // rows in the largest tile of a product
	panelVectors int // its width

	text, declarations strings.Builder
	constants          []uint32
	labels, taken      int
}

func (a *assembly) output() *assembly { return a }

func (a *assembly) emit(format string, args ...any) {
	fmt.Fprintf(&a.text, "\t"+format+"\n", args...)
}

func (a *assembly) newLabel(purpose string) string {
	a.labels++
	return fmt.Sprint(purpose, a.labels)
}

func (a *assembly) place(label string) { fmt.Fprintf(&a.text, "\n%s:\n", label) }

// newGeneral returns a register that the current function has not used yet.
func (a *assembly) newGeneral() general {
	a.taken++
	return a.generals[a.taken-1]
}

// constantOffset returns where bits lies in the pool, in bytes. The pool
// starts with the lane numbers.
func (a *assembly) constantOffset(bits uint32) int {
	for len(a.constants) < a.lanes {
		a.constants = append(a.constants, uint32(len(a.constants)))
	}
	if !slices.Contains(a.constants, bits) {
		a.constants = append(a.constants, bits)
	}
	return 4 * slices.Index(a.constants, bits)
}

func (a *assembly) constantPool() string {
	var pool strings.Builder
	for i, bits := range a.constants {
		fmt.Fprintf(&pool, "\nDATA pool<>+%d(SB)/4, $0x%08x", 4*i, bits)
	}
	fmt.Fprintf(&pool, "\nGLOBL pool<>(SB), RODATA|NOPTR, $%d\n", 4*len(a.constants))
	return pool.String()
}

// A parameter is one argument of a function, as assembly addresses it.
type parameter string

// function starts a function with a Go signature such as
// "(dst, src []float32, by float32) float32". It returns the function's name
// and its parameters: "x" for a slice's base or a scalar, "len(x)" and "ret".
func (a *assembly) function(name, signature string) (string, map[string]parameter) {
	name = strings.ToLower(name[:1]) + name[1:] + a.name
	list, result, _ := strings.Cut(signature[1:], ")")
	parameters := map[string]parameter{}
	size := 0
	declare := func(key, symbol string, bytes int) {
		size = (size + bytes - 1) / bytes * bytes
		parameters[key] = parameter(fmt.Sprintf("%s+%d(FP)", symbol, size))
		size += bytes
	}
	var untyped []string
	for field := range strings.SplitSeq(list, ", ") {
		fieldName, kind, typed := strings.Cut(field, " ")
		if untyped = append(untyped, fieldName); !typed {
			continue
		}
		for _, p := range untyped {
			switch kind {
			case "[]float32":
				declare(p, p+"_base", 8)
				declare("len("+p+")", p+"_len", 8)
				size += 8
			case "int":
				declare(p, p, 8)
			default:
				declare(p, p, 4)
			}
		}
		untyped = nil
	}
	if result != "" {
		size = (size + 7) / 8 * 8
		declare("ret", "ret", 4)
	}
	a.labels, a.taken = 0, 0
	fmt.Fprintf(&a.declarations, "//go:noescape\nfunc %s%s\n\n", name, signature)
	fmt.Fprintf(&a.text, "\n// func %s%s\nTEXT ·%s(SB), NOSPLIT, $0-%d\n", name, signature, name, size)
	return name, parameters
}

// loadArgument returns a new register that holds p.
func loadArgument(m machine, p parameter) general {
	if p == "" {
		panic("no such parameter")
	}
	register := m.output().newGeneral()
	m.argument(register, p)
	return register
}
