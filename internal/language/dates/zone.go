package dates

import (
	"strconv"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // a server in a bare container has no zones of its own
)

// zone is one that was named after a time. It has an offset, a region, or both: people
// write EST all year, and then may mean New York's summer time.
type zone struct {
	fixed  *time.Location
	region string
	doubt  bool // several zones share the name
}

var regions = []struct {
	name             string
	standard, summer string  // abbreviations
	hours            float64 // of standard time
	short            string  // names that follow the region's clocks
	places           string  // the same, before "time"
}{
	{"America/New_York", "est", "edt", -5, "et eastern", "york"},
	{"America/Chicago", "cst", "cdt", -6, "ct central", "chicago"},
	{"America/Denver", "mst", "mdt", -7, "mt", "mountain denver"},
	{"America/Los_Angeles", "pst", "pdt", -8, "pt pacific", "california seattle la"},
	{"America/Anchorage", "akst", "akdt", -9, "", "alaska"},
	{"Pacific/Honolulu", "hst", "", -10, "", "hawaii"},
	{"Europe/London", "", "bst", 0, "", "london uk british"},
	{"Europe/Paris", "cet", "cest", 1, "", "paris berlin madrid rome amsterdam"},
	{"Europe/Athens", "eet", "eest", 2, "", "athens"},
	{"Europe/Moscow", "msk", "", 3, "", "moscow"},
	{"Asia/Kolkata", "ist", "", 5.5, "", "india indian"},
	{"Asia/Singapore", "sgt", "", 8, "", "singapore"},
	{"Asia/Shanghai", "hkt", "", 8, "", "china beijing shanghai"},
	{"Asia/Tokyo", "jst", "", 9, "", "japan tokyo"},
	{"Asia/Seoul", "kst", "", 9, "", "korea seoul"},
	{"Australia/Sydney", "aest", "aedt", 10, "", "sydney melbourne"},
	{"Pacific/Auckland", "nzst", "nzdt", 12, "", "auckland"},
}

// zone reads "EST", "Pacific time", "UTC+2" and the end of an ISO 8601 time.
func (p *parser) zone() (zone, bool) {
	if p.take("utc gmt zulu") || p.glued(p.at) && p.take("z") {
		offset, _ := longest(p, p.zoneOffset)
		return zone{fixed: time.FixedZone("", offset)}, !p.is(p.at, "+")
	}
	if p.is(p.at, "+") || p.is(p.at, "-") && strings.Count(p.word(p.at-1), ":") == 2 || p.is(p.at, "-") && p.is(p.at-2, "t") {
		offset, ok := p.zoneOffset()
		return zone{fixed: time.FixedZone("", offset)}, ok
	}
	if p.is(p.at+1, "york") {
		p.take("new")
	}
	word := p.word(p.at)
	p.at++
	if word == "central" && p.take("european") {
		word = "paris"
	}
	for _, r := range regions {
		z := zone{region: r.name, doubt: word == "ist"}
		switch offset := int(r.hours * hourSeconds); {
		case in(word, r.standard):
			z.fixed = time.FixedZone("", offset)
		case in(word, r.summer):
			z.fixed = time.FixedZone("", offset+hourSeconds)
		case in(word, r.short), in(word, r.places):
			return z, p.take("standard daylight summer", "time") || p.take("time") || len(word) == 2 && in(word, r.short) ||
				in(word, r.short) && (p.closes(p.at) || p.is(p.at, "on today tomorrow"))
		default:
			continue
		}
		p.take("time")
		return z, true
	}
	return zone{}, false
}

// zoneOffset reads +2, -05:00 and +0530 as seconds.
func (p *parser) zoneOffset() (int, bool) {
	sign, ok := p.pick("- +")
	hours, minutes, _ := strings.Cut(p.word(p.at), ":")
	if len(hours) == 4 && minutes == "" {
		hours, minutes = hours[:2], hours[2:]
	}
	h, err := strconv.Atoi(hours)
	m, _ := strconv.Atoi(minutes) // none are 0
	p.at++
	return (2*sign - 1) * (h*hourSeconds + m*60), ok && err == nil && h <= 14 && m < 60
}

// locations keeps the regions that were loaded, as loading reads a file.
var locations sync.Map

// at returns the instants at which the zone's clocks show a time on a day.
func (z zone) at(d time.Time, seconds int) (r readings) {
	if z.fixed != nil {
		r = onTheClock(d, seconds, z.fixed)
	}
	if region := z.location(); region != z.fixed {
		local := onTheClock(d, seconds, region)
		if len(r.all) == 0 {
			r = local
		} else if !local.all[0].Equal(r.all[0]) {
			r = readings{append(r.all, local.all...), true}
		}
	}
	r.doubt = r.doubt || z.doubt
	return r
}

// location is the region if there is one, and else the offset.
func (z zone) location() *time.Location {
	if z.region == "" {
		return z.fixed
	}
	if known, ok := locations.Load(z.region); ok {
		return known.(*time.Location)
	}
	region, err := time.LoadLocation(z.region)
	if err != nil {
		panic("dates: the table names no zone: " + z.region)
	}
	locations.Store(z.region, region)
	return region
}
