// Package world describes an application to the floating parser: the types of
// its entities, its methods, and the state that they change.
package world

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// MaxParams is the greatest number of parameters that a method may have. A later
// release may raise it.
const MaxParams = 3

// Type is the type of a property or parameter: one of the constants below,
// the name of an enumeration or entity type, or "[]" before any of these.
//
// In Go, a value of an enumeration is an [Enum], an entity is an [*Entity], a
// list of entities is a []*Entity and any other list is a []any. Every
// property may also be nil.
type Type string

// The primitive types, and the Go types of their values.
const (
	String Type = "string" // string
	Int    Type = "int"    // int
	Float  Type = "float"  // float64
	Bool   Type = "bool"   // bool
	Time   Type = "time"   // time.Time
)

// Element returns T and true for the type []T, and otherwise t and false.
func (t Type) Element() (Type, bool) {
	element, isList := strings.CutPrefix(string(t), "[]")
	return Type(element), isList
}

func (t Type) primitive() bool {
	return t == String || t == Int || t == Float || t == Bool || t == Time
}

// Fields gives the type of each property.
type Fields map[string]Type

// Application is all that the parser knows of a program. It reads the names
// of types, properties and methods as English words: "sizeInBytes" is "size
// in bytes". An Application must not change once it is in use.
type Application struct {
	Name     string
	Root     Fields            // the application's own properties
	Entities map[Type]Fields   // the properties of each entity type
	Enums    map[Type][]string // the constants of each enumeration
	Methods  []Method
	// Limits holds the least and greatest value of numeric properties, under
	// names such as "Lamp.brightness", or "volume" for one of the root.
	Limits map[string][2]float64
}

// Method is something that a user can ask for.
type Method struct {
	Name string
	// Phrases are a few words for the method, such as "turn on".
	Phrases []string
	// Params may have any type but a list of times or booleans. A list stands
	// for a non-empty set.
	Params []Type
	// Run changes the state under root, or returns an error if the call is
	// not allowed. The parser tries many calls on copies of the state, perhaps
	// from several goroutines, so Run must touch nothing else. Without Run, the
	// parser names the call and gives no new state.
	Run func(root Props, args []any) error

	requires []requirement // from a description file
}

// Validate reports the first mistake in the description.
func (a *Application) Validate() error {
	if a == nil || a.Name == "" {
		return errors.New("the application has no name")
	}
	if err := a.validate(); err != nil {
		return fmt.Errorf("application %s: %w", a.Name, err)
	}
	return nil
}

func (a *Application) validate() error {
	if err := a.validateFields("the root", a.Root); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(a.Entities)) {
		if err := a.validateTypeName(name); err != nil {
			return err
		}
		if err := a.validateFields(string(name), a.Entities[name]); err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(a.Limits)) {
		if err := a.validateLimits(name); err != nil {
			return err
		}
	}
	named := map[string]bool{"": true}
	for i, method := range a.Methods {
		if named[method.Name] {
			return fmt.Errorf("method %d needs a name of its own, not %q", i+1, method.Name)
		}
		named[method.Name] = true
		if err := a.validateMethod(method); err != nil {
			return fmt.Errorf("method %s: %w", method.Name, err)
		}
	}
	return nil
}

func (a *Application) validateTypeName(name Type) error {
	if _, isEnum := a.Enums[name]; isEnum || name.primitive() {
		return fmt.Errorf("two types are named %s; rename the entity type", name)
	}
	return nil
}

func (a *Application) validateLimits(name string) error {
	t := a.Root[name]
	if owner, property, found := strings.Cut(name, "."); found {
		t = a.Entities[Type(owner)][property]
	}
	if t != Int && t != Float {
		return fmt.Errorf("%q has limits but is no numeric property; write it as Type.property", name)
	}
	if limits := a.Limits[name]; limits[0] <= limits[1] {
		return nil
	}
	return fmt.Errorf("the limits of %s are out of order; give the least first", name)
}

func (a *Application) validateFields(owner string, fields Fields) error {
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if element, _ := fields[name].Element(); !a.declares(element) {
			return fmt.Errorf("property %s of %s has the unknown type %q; declare it in Entities or Enums", name, owner, fields[name])
		}
	}
	return nil
}

func (a *Application) validateMethod(method Method) error {
	if len(method.Params) > MaxParams {
		return fmt.Errorf("it has %d parameters, and the limit is %d", len(method.Params), MaxParams)
	}
	for _, param := range method.Params {
		element, isList := param.Element()
		if !a.declares(element) {
			return fmt.Errorf("a parameter has the unknown type %q; declare it in Entities or Enums", param)
		}
		if isList && (element == Time || element == Bool) {
			return fmt.Errorf("a parameter cannot have the type %s; use %s", param, element)
		}
	}
	return nil
}

func (a *Application) isEntity(t Type) bool {
	_, found := a.Entities[t]
	return found
}

func (a *Application) declares(t Type) bool {
	_, isEnum := a.Enums[t]
	return t.primitive() || isEnum || a.isEntity(t)
}
