package account

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/purport/purport/internal/files/tensorfile"
)

// stored is the part of a ledger that is kept as JSON. Lists with an entry for each symbol
// start with that of nothing.
type stored struct {
	Symbols []string `json:"symbols"`
	// Masses has how many words stand for each symbol, and Floors the least support that is usual for it.
	Masses []float32 `json:"masses"`
	Floors []float32 `json:"floors"`
	// Rates has the findings of each kind that a new example can be expected to bring.
	Rates [kinds]float64 `json:"rates"`
	// Unseen estimates the share of new examples that have a symbol which none had.
	Unseen  float64 `json:"unseen"`
	Letters string  `json:"letters"`
	// Seen has, sorted, the hashes of the pairs of words and of the pairings.
	Seen []uint32 `json:"-"`
}

const (
	settingsKey, termsKey = "ledger", "ledger_terms"
	// Each term is a row of its count and its number of links, a row of 0 and its companion, and
	// then a row of weight and symbol for each link.
	linksName, seenName = "ledger.links", "ledger.seen"
)

// Store adds a ledger that Learn made to a file.
func (l *Ledger) Store(f *tensorfile.File) error {
	keys := slices.Sorted(maps.Keys(l.entries))
	var rows []float32
	for _, key := range keys {
		e := l.entries[key]
		rows = append(rows, e.count, float32(len(e.links)), 0, float32(e.companion))
		for _, k := range e.links {
			rows = append(rows, k.weight, float32(k.symbol))
		}
	}
	settings, errSettings := json.Marshal(l.stored)
	seen, errSeen := binary.Append(nil, binary.LittleEndian, l.Seen)
	f.Metadata[settingsKey], f.Metadata[termsKey] = string(settings), strings.Join(keys, "\n")
	f.Tensors = append(f.Tensors, tensorfile.Tensor{Name: linksName, Rows: len(rows) / 2, Cols: 2, Data: rows})
	f.Bytes = append(f.Bytes, tensorfile.ByteTensor{Name: seenName, Rows: len(l.Seen), Cols: 4, Data: tensorfile.Signed(seen)})
	return errors.Join(errSettings, errSeen)
}

var errDamaged = errors.New("its ledger of words is damaged")

// Stored returns the ledger that Store added to a file, or nil if it has none.
func Stored(f *tensorfile.File) (*Ledger, error) {
	settings, found := f.Metadata[settingsKey]
	if !found {
		return nil, nil
	}
	l, links, seen := new(Ledger), f.Tensors.Find(linksName), f.Bytes.Find(seenName)
	if json.Unmarshal([]byte(settings), &l.stored) != nil || links == nil || seen == nil || !l.valid() {
		return nil, errDamaged
	}
	l.Seen = make([]uint32, len(seen.Data)/4)
	if _, err := binary.Decode(tensorfile.Unsigned(seen.Data), binary.LittleEndian, l.Seen); err != nil {
		return nil, errDamaged
	}
	l.symbols = make(map[string]int32, len(l.Symbols))
	for i, symbol := range l.Symbols {
		l.symbols[symbol] = int32(i + 1)
	}
	keys, rows := strings.Split(f.Metadata[termsKey], "\n"), links.Data
	l.entries = make(map[string]entry, len(keys))
	all := make([]link, 0, len(rows)/2)
	for _, key := range keys {
		if key == "" || len(rows) < 4 || !(rows[1] >= 0 && 2*float64(rows[1]) <= float64(len(rows)-4)) {
			return nil, errDamaged
		}
		count, first, end := rows[0], len(all), 4+2*int(rows[1])
		for row := range slices.Chunk(rows[2:end], 2) {
			if !(row[1] >= 0 && float64(row[1]) < float64(len(l.Masses))) {
				return nil, errDamaged
			}
			all = append(all, link{int32(row[1]), row[0]})
		}
		l.entries[key], rows = entry{count, slices.Clip(all[first+1:]), all[first].symbol}, rows[end:]
	}
	return l, nil
}

func (s *stored) valid() bool {
	const mostLetters = 1024
	return len(s.Masses) == len(s.Symbols)+1 && len(s.Floors) == len(s.Masses) && slices.Min(s.Masses) > 0 &&
		s.Unseen >= 0 && s.Unseen < 1 && !math.Signbit(slices.Min(s.Rates[:])) && len(s.Letters) <= mostLetters
}
