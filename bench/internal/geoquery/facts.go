// Package geoquery answers the questions of the GEO benchmark from its
// database, by executing their logical forms or by training the floating
// parser on answers alone.
package geoquery

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// thing is a state, city, river, lake, place or the country.
type thing struct {
	constant string // as in a logical form: "austin_tx:c"
	name     string
	kind     string
	measures map[string]float64 // by the name of their function: "len"
	within   []*thing           // states, and the country
	borders  []*thing
	capital  *thing
	summit   *thing
	nadir    *thing

	isCapital, isMountain bool
}

// Database holds the facts of geobase.pl. It is safe for concurrent use.
type Database struct {
	things     []*thing
	byConstant map[string]*thing
	domains    map[string][]value // by kind
}

// The domains that are no kind of thing.
const (
	thingDomain  = "(things)"
	numberDomain = "(numbers)"
)

// Load reads geobase.pl.
func Load(path string) (*Database, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	db := &Database{byConstant: map[string]*thing{}, domains: map[string][]value{}}
	db.thing("country", "usa", "usa:co")
	fact := regexp.MustCompile(`^(\w+)\((.*)\)\.$`)
	atom := regexp.MustCompile(`'[^']*'|[-+.\w]+`)
	for number, line := range strings.Split(string(text), "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '%' {
			continue
		}
		parts := fact.FindStringSubmatch(line)
		if parts == nil || !db.add(parts[1], atom.FindAllString(parts[2], -1)) {
			return nil, fmt.Errorf("%s:%d: this is not a fact of the GEO database; get the file with 'purport data fetch geo'", path, number+1)
		}
	}
	db.complete()
	return db, nil
}

// complete derives what the facts leave implicit.
func (db *Database) complete() {
	var numbers []value
	for _, t := range db.things {
		t.deriveMeasures()
		for _, domain := range []string{thingDomain, t.kind} {
			db.domains[domain] = append(db.domains[domain], value{thing: t})
		}
		for _, measure := range t.measures {
			numbers = append(numbers, value{number: measure})
		}
	}
	slices.SortFunc(numbers, byNumber)
	db.domains[numberDomain] = slices.Compact(numbers)
	db.byConstant["new_york_city:c"] = db.byConstant["new_york_ny:c"]
}

// thing returns the thing with a constant, creating it if it is new.
func (db *Database) thing(kind, name, constant string) *thing {
	constant = strings.NewReplacer(" ", "_", ".", "").Replace(constant)
	t := db.byConstant[constant]
	if t == nil {
		t = &thing{constant: constant, name: name, kind: kind, measures: map[string]float64{}}
		if kind != "country" {
			t.within = []*thing{db.things[0]}
		}
		db.things, db.byConstant[constant] = append(db.things, t), t
	}
	return t
}

func (db *Database) state(name string) *thing { return db.thing("state", name, name+":s") }

// locate puts a thing within some states.
func (db *Database) locate(t *thing, states ...string) *thing {
	for _, name := range states {
		if state := db.state(name); !slices.Contains(t.within, state) {
			t.within = append(t.within, state)
		}
	}
	return t
}

func (db *Database) city(name, state, abbreviation string) *thing {
	return db.locate(db.thing("city", name, name+"_"+abbreviation+":c"), state)
}

// place tells apart points of one name at different heights, such as a river
// that is the lowest point of several states.
func (db *Database) place(name, suffix, state string, elevation float64) *thing {
	t := db.thing("place", name, name+suffix)
	if known, found := t.measures["elevation"]; found && known != elevation {
		t = db.thing("place", name, name+" "+state+suffix)
	}
	t.measures["elevation"] = elevation
	return db.locate(t, state)
}

// add records one fact, and reports whether it is well formed.
func (db *Database) add(predicate string, atoms []string) (ok bool) {
	arity := map[string]int{"state": 10, "city": 4, "river": 2, "lake": 2, "border": 2, "highlow": 6, "mountain": 4, "road": 1, "country": 3}
	if least, known := arity[predicate]; !known || len(atoms) < least {
		return false
	}
	for i := range atoms {
		atoms[i] = strings.Trim(atoms[i], "'")
	}
	ok = true
	number := func(i int) float64 {
		value, err := strconv.ParseFloat(atoms[i], 64)
		ok = ok && err == nil
		return value
	}
	switch name := atoms[0]; predicate {
	case "state":
		state := db.state(name)
		state.measures["population"], state.measures["area"] = number(3), number(4)
		state.capital = db.city(atoms[2], name, atoms[1])
		state.capital.isCapital = true
	case "city":
		db.city(atoms[2], name, atoms[1]).measures["population"] = number(3)
	case "river":
		db.locate(db.thing("river", name, name+" river:r"), atoms[2:]...).measures["len"] = number(1)
	case "lake":
		db.locate(db.thing("lake", name, "lake "+name+":l"), atoms[2:]...).measures["area"] = number(1)
	case "border":
		for _, neighbour := range atoms[2:] {
			db.state(name).borders = append(db.state(name).borders, db.state(neighbour))
		}
	case "highlow":
		db.state(name).summit = db.place(atoms[2], ":m", name, number(3))
		db.state(name).nadir = db.place(atoms[4], ":lo", name, number(5))
	case "mountain":
		db.place("mount "+atoms[2], ":m", name, number(3)).isMountain = true
	case "country":
		db.things[0].measures["population"], db.things[0].measures["area"] = number(1), number(2)
	}
	return ok
}

// deriveMeasures follows the benchmark's conventions for size and density.
func (t *thing) deriveMeasures() {
	for _, measure := range []string{"elevation", "len", "population", "area"} {
		if value, found := t.measures[measure]; found {
			t.measures["size"] = value
		}
	}
	if population, area := t.measures["population"], t.measures["area"]; population > 0 && area > 0 {
		t.measures["density"] = population / area
	}
}

func (t *thing) isMajor() bool {
	threshold, found := map[string]float64{"city": 150_000, "river": 750, "lake": 5000}[t.kind]
	return found && t.measures["size"] > threshold
}
