package kb

import (
	"fmt"
	"strconv"
	"time"

	"github.com/purport/purport/floating/world"
)

// The sorts of nodes, beside world.String, world.Bool and the application's own
// types. The mark keeps them apart from the latter.
const (
	Number  world.Type = "#number"
	Date    world.Type = "#date"
	Clock   world.Type = "#clock"
	Weekday world.Type = "#weekday"
	Instant world.Type = "#instant"
	Mixed   world.Type = "#mixed" // of a set or relation with nodes of several sorts
)

// Node is an entity or a value.
type Node struct {
	Sort   world.Type
	Text   string  // an entity's ID, or how a value other than a number is written
	Number float64 // the place of an ordered value
}

// Ordered reports whether nodes of a sort can be compared by their Number.
func Ordered(sort world.Type) bool {
	return sort == Number || sort == Date || sort == Clock || sort == Instant
}

// NodeOf returns the node of an entity or primitive of type t. That of a time
// serves as an argument; the graph has its facets.
func NodeOf(value any, t world.Type) Node {
	switch v := value.(type) {
	case *world.Entity:
		return Node{Sort: v.Type, Text: v.ID}
	case int:
		return NumberNode(float64(v))
	case float64:
		return NumberNode(v)
	case time.Time:
		return Node{Sort: world.Time, Text: v.Format(time.RFC3339)}
	default:
		return Node{Sort: t, Text: fmt.Sprint(v)}
	}
}

// NumberNode returns the node of a number.
func NumberNode(number float64) Node { return Node{Sort: Number, Number: number} }

// DateNode returns the node of a date, whose Number reads as YYYYMMDD.
func DateNode(year, month, day int) Node {
	return Node{Date, fmt.Sprintf("%04d-%02d-%02d", year, month, day), float64(year*10000 + month*100 + day)}
}

// ClockNode returns the node of a time of day.
func ClockNode(minutes int) Node {
	return Node{Clock, fmt.Sprintf("%02d:%02d", minutes/60, minutes%60), float64(minutes)}
}

// WeekdayNode returns the node of a day of the week.
func WeekdayNode(day time.Weekday) Node { return Node{Sort: Weekday, Text: day.String()} }

// String writes the node as a constant of a logical form.
func (n Node) String() string {
	switch n.Sort {
	case world.String:
		return strconv.Quote(n.Text)
	case Number, Instant:
		return strconv.FormatFloat(n.Number, 'f', -1, 64)
	default:
		return n.Text
	}
}
