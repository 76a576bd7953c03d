package dates

import (
	"fmt"
	"strings"
	"time"
)

// NoZone is the zone of a time that was given without one. What is resolved against
// such a time has none either.
var NoZone = time.FixedZone("no zone", 0)

const zoneless = "2006-01-02T15:04:05"

// ParseNow reads a time of RFC 3339 whose offset is optional, and which may end in the
// name of a zone in square brackets, as in RFC 9557.
func ParseNow(text string) (time.Time, error) {
	stamp, name, named := strings.Cut(strings.TrimSpace(text), "[")
	zone := NoZone
	if named {
		var err error
		if zone, err = time.LoadLocation(strings.TrimSuffix(name, "]")); err != nil {
			return time.Time{}, fmt.Errorf("%.60q names no time zone; use one such as [Europe/Paris]", text)
		}
	}
	stamp = strings.ToUpper(strings.Replace(stamp, " ", "T", 1))
	if now, err := time.Parse(time.RFC3339, stamp); err == nil {
		if _, offset := now.Zone(); !named {
			zone = time.FixedZone("", offset)
		}
		return now.In(zone), nil
	}
	now, err := time.ParseInLocation(zoneless, stamp, zone)
	if err != nil {
		return now, fmt.Errorf("%.60q is no time; write it as 2027-01-04T09:30:00, and add +01:00 or [Europe/Paris] for a zone", text)
	}
	return now, nil
}

// FormatNow is the inverse of ParseNow.
func FormatNow(now time.Time) string {
	if zone := now.Location(); zone != NoZone && strings.Contains(zone.String(), "/") {
		return Format(now) + "[" + zone.String() + "]"
	}
	return Format(now)
}
