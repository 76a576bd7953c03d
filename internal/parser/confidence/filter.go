package confidence

// A key is the hash of something that training saw. Model files depend on how
// keys are made and where a filter keeps them.
type key uint64

// The first key of each kind of thing.
const (
	wordPair key = iota + 1
	symbolBag
	wholeForm
	nameAfter
	nameBetween
	nameBefore
)

// with returns the key of the same thing followed by some ids. It is SplitMix64's mixer.
func (k key) with(ids ...int32) key {
	for _, id := range ids {
		k = k*0x9e3779b97f4a7c15 + key(uint32(id))
		k = (k ^ k>>30) * 0xbf58476d1ce4e5b9
		k = (k ^ k>>27) * 0x94d049bb133111eb
		k ^= k >> 31
	}
	return k
}

// A filter is a Bloom filter. It needs no building when a model is loaded, and
// takes about 1 absent key in 400 for present.
type filter []byte

const (
	bytesPerKey = 2
	probes      = 4
)

func newFilter(keys []key) filter {
	f := make(filter, bytesPerKey*len(keys)+8)
	for _, k := range keys {
		for probe := range uint64(probes) {
			index, mask := f.bit(k, probe)
			f[index] |= mask
		}
	}
	return f
}

func (f filter) bit(k key, probe uint64) (index uint64, mask byte) {
	bit := (uint64(uint32(k)) + probe*uint64(k>>32|1)) % uint64(8*len(f))
	return bit / 8, 1 << (bit % 8)
}

func (f filter) has(k key) bool {
	for probe := range uint64(probes) {
		if index, mask := f.bit(k, probe); f[index]&mask == 0 {
			return false
		}
	}
	return true
}
