package english

import (
	"slices"
	"strings"
)

// The senses that common words share. Each is named by its first lemma.
const (
	Remove = "remove delete erase cancel drop discard eliminate dismiss clear trash scrap wipe purge rid destroy"
	Create = "create add make new open start build insert form"
	Move   = "move put place transfer shift send relocate drag bring"
	Change = "change set update make modify alter edit adjust switch turn assign give replace increase decrease raise lower reduce"
	Start  = "beginning begin start top first front head up above before"
	End    = "end bottom last final back tail down below under after"
)

// Senses returns the senses that a token can have.
func Senses(token Token) []string {
	var senses []string
	for _, sense := range [...]string{Remove, Create, Move, Change, Start, End} {
		if In(token.Lemma, sense) {
			senses = append(senses, sense)
		}
	}
	return senses
}

// SenseName returns the first word of a list.
func SenseName(list string) string {
	name, _, _ := strings.Cut(list, " ")
	return name
}

// The nouns of each scale.
const (
	Size     = "size area volume capacity seat"
	Length   = "length duration distance minute page hour night day runtime"
	Height   = "height altitude elevation depth"
	Weight   = "weight mass kg gram"
	Price    = "price cost fee fare rent total amount"
	Speed    = "speed pace"
	Heat     = "temperature degree"
	Age      = "age"
	Moment   = "time date year"
	Measures = Size + " " + Length + " " + Height + " " + Weight + " " + Price + " " + Speed + " " + Heat + " " + Age
)

// Degree is one meaning of a scalar adjective.
type Degree struct {
	Scale string // empty if any will do
	More  bool   // it points up the scale
}

var adjectives = [...]struct {
	Degree
	words string
}{
	{Degree{Size, true}, "large big huge wide"}, {Degree{Size, false}, "small little tiny narrow"},
	{Degree{Length, true}, "long far"}, {Degree{Length, false}, "short brief near close"},
	{Degree{Height, true}, "tall deep"}, {Degree{Height, false}, "short shallow"},
	{Degree{Weight, true}, "heavy"}, {Degree{Weight, false}, "light"},
	{Degree{Price, true}, "expensive costly pricey dear"}, {Degree{Price, false}, "cheap"},
	{Degree{Speed, true}, "fast quick"}, {Degree{Speed, false}, "slow"},
	{Degree{Heat, true}, "hot warm"}, {Degree{Heat, false}, "cold cool"},
	{Degree{"brightness", true}, "bright"}, {Degree{"brightness", false}, "dim dark"},
	{Degree{"volume", true}, "loud"}, {Degree{"volume", false}, "quiet"},
	{Degree{"popularity play view like vote sale", true}, "popular"},
	{Degree{Age, true}, "old"}, {Degree{Age, false}, "young new"},
	{Degree{Moment, true}, "late recent new"}, {Degree{Moment, false}, "early old soon"},
	{Degree{"", true}, "high great most more maximum max best better"}, {Degree{"", false}, "low few least less minimum min worst worse"},
}

// Degrees returns the meanings of an adjective such as "big", "bigger" or
// "biggest", and whether it has one of those endings.
func Degrees(word string) (degrees []Degree, inflected bool) {
	forms := []string{word}
	for _, suffix := range [...]string{"est", "er"} {
		if stem, found := strings.CutSuffix(word, suffix); found && len(stem) > 2 {
			short := stem[:len(stem)-1]
			forms, inflected = []string{word, stem, stem + "e", short, short + "y", short + "ey"}, true
		}
	}
	for _, adjective := range adjectives {
		if slices.ContainsFunc(forms, func(form string) bool { return In(form, adjective.words) }) {
			degrees = append(degrees, adjective.Degree)
		}
	}
	return degrees, inflected || In(word, "most least more less maximum minimum max min best worst")
}
