package english

// Unit is a unit of measure. The zero value is none.
type Unit struct {
	Scale string  // the nouns of what it measures
	Size  float64 // in the smallest usual unit of its scale
}

// The scales that have units but no adjectives of their own.
const (
	Money    = Price + " salary wage pay budget balance"
	Duration = "duration length time timer age term period " + Postpone + " renew"
	Percent  = "percent percentage pct discount brightness"
	distance = "distance length height width depth range mileage"
)

var units = map[string]Unit{
	"$ € £ dollar buck euro pound quid usd eur gbp": {Money, 100}, "cent pence": {Money, 1},
	"% percent pct": {Percent, 1}, "° degree": {Heat, 1},
	"second sec": {Duration, 1}, "minute min": {Duration, 60}, "hour hr": {Duration, 3600}, "day night": {Duration, 86400},
	"week": {Duration, 7 * 86400}, "month": {Duration, 30 * 86400}, "year": {Duration, 360 * 86400},
	"g gram": {Weight, 1}, "kg kgs kilo kilogram": {Weight, 1e3}, "ton tonne": {Weight, 1e6},
	"cm": {distance, 1}, "meter metre": {distance, 100}, "km kilometer kilometre": {distance, 1e5}, "mile": {distance, 160934.4},
	"byte": {Size, 1}, "kb kilobyte": {Size, 1e3}, "mb megabyte": {Size, 1e6}, "gb gigabyte": {Size, 1e9},
}

// UnitOf returns the unit that a lemma or sign names.
func UnitOf(lemma string) Unit {
	for words, unit := range units {
		if In(lemma, words) {
			return unit
		}
	}
	return Unit{}
}
