package geoquery

import "slices"

// apply computes a function of one thing: a measure, "capital" or "high_point".
// A state's elevations are those of its highest and lowest points.
func apply(name string, v value) []value {
	switch {
	case v.thing == nil:
		return nil
	case name == "capital" && v.capital != nil:
		return []value{{thing: v.capital}}
	case name == "high_point" && v.summit != nil:
		return []value{{thing: v.summit}}
	case name == "elevation" && v.summit != nil:
		return []value{{number: v.summit.measures[name]}, {number: v.nadir.measures[name]}}
	}
	if number, defined := v.measures[name]; defined {
		return []value{{number: number}}
	}
	return nil
}

// property returns the predicate of one argument with a name, or nil.
func property(name string) func(*thing) bool {
	switch name {
	case "state", "city", "river", "lake", "place":
		return func(t *thing) bool { return t.kind == name }
	case "town":
		return property("city")
	case "capital":
		return func(t *thing) bool { return t.isCapital }
	case "mountain":
		return func(t *thing) bool { return t.isMountain }
	case "major":
		return (*thing).isMajor
	}
	return nil
}

// relation returns the predicate of two arguments with a name, or nil.
func relation(name string) func(a, b value) bool {
	switch name {
	case "equals":
		return func(a, b value) bool { return a == b }
	case ">":
		return func(a, b value) bool { return a.thing == nil && b.thing == nil && a.number > b.number }
	case "<":
		return func(a, b value) bool { return a.thing == nil && b.thing == nil && a.number < b.number }
	case "loc", "in":
		return func(a, b value) bool { return a.thing != nil && slices.Contains(a.within, b.thing) }
	case "next_to":
		return func(a, b value) bool { return a.thing != nil && slices.Contains(a.borders, b.thing) }
	case "named":
		return func(a, b value) bool { return a.thing != nil && b.thing != nil && a.name == b.name }
	}
	if name != "capital" && name != "high_point" && !isMeasure(name) {
		return nil
	}
	return func(a, b value) bool { return slices.Contains(apply(name, a), b) }
}
