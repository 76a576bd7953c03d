// Package induction finds a lexicon in examples that came with none, for the families
// of constants that behave like names: there are many, and each comes and goes with a
// phrase of the sentence. Constants seen once are left out. They teach the model to
// copy the names that no list has.
package induction

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/corpus"
	"github.com/purport/purport/internal/language/lexicon"
	"github.com/purport/purport/internal/language/notation"
	"github.com/purport/purport/internal/language/text"
)

const (
	minFamilySize  = 5    // names, for a family to be open
	maxPhraseWords = 8    // enough for a name in a script without spaces
	minPrecision   = 0.7  // of a phrase's sentences, the share that have its constant
	minLikeness    = 0.45 // of a phrase to its constant
	// A constant in a larger share of the examples than this is learned well as a
	// word, and often decides other parts of the form.
	maxConstantShare = 0.25
)

// constant is a leaf that might be a name, and the samples whose form has it.
type constant struct {
	written, kind string
	words         string // its own, joined by spaces
	samples       []int
}

// inducer holds what is counted over all samples.
type inducer struct {
	samples []corpus.Sample
	// withPhrase lists the samples whose sentence has a phrase, and withWords
	// those whose form has a constant, of any family, that starts with these words.
	withPhrase, withWords map[string][]int
}

// Lexicon returns nil if no family of constants behaves like names.
func Lexicon(n *notation.Notation, samples []corpus.Sample) *data.Lexicon {
	in := inducer{samples: samples, withWords: map[string][]int{}}
	byFamily := in.gatherConstants(n)
	var names []data.Name
	uses := map[data.Name]int{}
	for _, family := range slices.Sorted(maps.Keys(byFamily)) {
		if len(byFamily[family]) < minFamilySize {
			continue
		}
		var found []data.Name
		var total, explained, distinct, open int
		for _, c := range byFamily[family] {
			total += len(c.samples)
			if len(c.samples) < 2 || len(c.samples) > max(int(maxConstantShare*float64(len(samples))), 20) {
				continue
			}
			phrases, covered := in.phrasesFor(c)
			open += len(c.samples)
			if len(phrases) > 0 {
				explained, distinct = explained+covered, distinct+1
			}
			for _, phrase := range phrases {
				name := data.Name{Phrase: phrase, Constant: c.written, Type: c.kind}
				found, uses[name] = append(found, name), len(c.samples)
			}
		}
		if distinct >= minFamilySize && 2*explained >= total && 3*explained >= 2*open {
			names = append(names, found...)
		}
	}
	if len(names) == 0 {
		return nil
	}
	slices.SortStableFunc(names, func(a, b data.Name) int { return uses[b] - uses[a] })
	induced := new(data.Lexicon)
	lexicon.Of(induced).Reserve(len(names))
	for _, name := range names {
		_ = lexicon.Of(induced).Add(name.Phrase, name.Constant, name.Type) // a phrase that it refuses simply stays as words
	}
	return induced
}

// gatherConstants returns the leaves of each family, and fills withWords.
func (in *inducer) gatherConstants(n *notation.Notation) map[string][]*constant {
	byFamily, known := map[string][]*constant{}, map[[2]string]*constant{}
	for at, s := range in.samples {
		for i, atom := range notation.Leaves(s.Symbols) {
			around, body := n.Split(atom)
			if body == "" || strings.ContainsAny(atom[:1], text.Digits+"$-") || strings.Trim(body, text.Digits+".:") == "" {
				continue // numbers and variables
			}
			place := s.Slot(i)
			family := notation.Families(around, place)[0]
			// In state('ohio') and river('ohio'), only the operator tells the two apart.
			whole := around.IsString() && place.Index == 1 && place.Head != "" && s.Symbols[i+1] == notation.Close
			if whole {
				family += " alone"
			}
			c := known[[2]string{family, atom}]
			if c == nil {
				c = &constant{written: atom, kind: kindOf(around, place), words: strings.Join(text.NameWords(body), " ")}
				if whole {
					c.written = n.Print(s.Symbols[i-2 : i+2])
				}
				known[[2]string{family, atom}], byFamily[family] = c, append(byFamily[family], c)
			}
			c.samples = appendOnce(c.samples, at)
			for end := len(c.words); end > 0; end = strings.LastIndexByte(c.words[:end], ' ') {
				in.withWords[c.words[:end]] = appendOnce(in.withWords[c.words[:end]], at)
			}
		}
	}
	return byFamily
}

// kindOf names the type of an induced constant.
func kindOf(around notation.Affixes, at notation.Slot) string {
	kind := at.Head
	if around.IsType() {
		kind = around.Prefix + around.Suffix
	} else if at.Label() != "" {
		kind = at.Label()
	}
	return cmp.Or(strings.Trim(kind, `'".:`), "name")
}

// appendOnce adds to an ascending list.
func appendOnce(list []int, item int) []int {
	if len(list) > 0 && list[len(list)-1] == item {
		return list
	}
	return append(list, item)
}

// phrasesFor returns the phrases that stand for a constant, and how many of its
// samples have one: its own words, then whatever keeps it company in the rest.
func (in *inducer) phrasesFor(c *constant) (phrases []string, covered int) {
	if in.withPhrase == nil {
		in.indexPhrases()
	}
	rest := slices.Clone(c.samples)
	take := func(phrase string) {
		phrases = append(phrases, phrase)
		rest = slices.DeleteFunc(rest, func(at int) bool { return contains(in.withPhrase[phrase], at) })
	}
	if shared(in.withPhrase[c.words], rest) > 0 && in.precision(c.words, c) >= minPrecision {
		take(c.words)
	}
	for len(rest) > 0 {
		phrase := in.companion(c, rest)
		if phrase == "" {
			break
		}
		take(phrase)
	}
	return phrases, len(c.samples) - len(rest)
}

func (in *inducer) indexPhrases() {
	in.withPhrase = map[string][]int{}
	for at, s := range in.samples {
		eachPhrase(s.Tokens, func(phrase string) { in.withPhrase[phrase] = appendOnce(in.withPhrase[phrase], at) })
	}
}

// eachPhrase visits each run of up to maxPhraseWords words. The phrases are
// slices of one string, and so cost no memory of their own.
func eachPhrase(tokens []text.Token, visit func(phrase string)) {
	words := make([]string, len(tokens))
	for i, token := range tokens {
		words[i] = token.Word
	}
	rest := strings.Join(words, " ")
	for i, first := range words {
		end := -1
		for _, word := range words[i:min(i+maxPhraseWords, len(words))] {
			end += 1 + len(word)
			visit(rest[:end])
		}
		rest = rest[min(len(first)+1, len(rest)):]
	}
}

// precision is the share of a phrase's sentences whose form has the constant.
func (in *inducer) precision(phrase string, c *constant) float64 {
	words := c.words
	if strings.HasPrefix(words, phrase+" ") {
		words = phrase // "ohio" is a fair name for ohio_river, though more often for ohio
	}
	return float64(shared(in.withPhrase[phrase], in.withWords[words])) / float64(len(in.withPhrase[phrase]))
}

// companion returns the phrase that best marks a constant in the given samples,
// or "". One that looks like the constant, as "georgias" and "neu mexiko" do,
// needs little evidence. Any other must be its steady company, free of the
// question's common words, and a single word unless it is in another script.
func (in *inducer) companion(c *constant, samples []int) string {
	counts := map[string][]int{}
	for _, at := range samples {
		eachPhrase(in.samples[at].Tokens, func(phrase string) { counts[phrase] = appendOnce(counts[phrase], at) })
	}
	isRare := func(word string) bool {
		return len(in.withPhrase[word]) <= max(len(in.samples)/10, 2*len(in.withWords[c.words]))
	}
	best, most, bestFit := "", 1, -1.0
	for phrase, found := range counts {
		if len(found) < most {
			continue
		}
		first, _, _ := strings.Cut(phrase, " ")
		last, spaces := phrase[strings.LastIndexByte(phrase, ' ')+1:], strings.Count(phrase, " ")
		steady := len(found) >= min(3, len(c.samples)) && isRare(first) && isRare(last)
		fit := likeness(phrase, c.words)
		switch {
		case !isLatin(phrase) && isLatin(c.words):
			if fit = float64(len(phrase)); !steady || in.precision(phrase, c) < 0.9 {
				continue
			}
		case fit >= minLikeness && spaces <= strings.Count(c.words, " "):
			if in.precision(phrase, c) < minPrecision {
				continue
			}
		default:
			with := in.withPhrase[phrase]
			if !steady || len(found) < 2 || spaces > 0 || 10*shared(with, c.samples) < 9*len(with) {
				continue
			}
			fit = -1 / float64(len(phrase)) // of equals, the longer word says more
		}
		if cmp.Or(len(found)-most, cmp.Compare(fit, bestFit), strings.Compare(best, phrase)) > 0 {
			best, most, bestFit = phrase, len(found), fit
		}
	}
	return best
}

// isLatin reports whether a phrase has no letter of another script.
func isLatin(phrase string) bool {
	return !strings.ContainsFunc(phrase, func(r rune) bool { return r > unicode.MaxASCII && !unicode.Is(unicode.Latin, r) })
}

// likeness is the Dice coefficient of the pairs of adjacent bytes in two phrases.
func likeness(a, b string) float64 {
	common := 0
	for i := 0; i+2 <= len(a); i++ {
		if strings.Contains(b, a[i:i+2]) {
			common++
		}
	}
	return 2 * float64(min(common, len(b)-1)) / float64(max(len(a)+len(b)-2, 1))
}

func contains(ascending []int, item int) bool {
	_, found := slices.BinarySearch(ascending, item)
	return found
}

// shared counts the items of a that the ascending b has too.
func shared(a, b []int) int {
	count := 0
	for _, item := range a {
		if contains(b, item) {
			count++
		}
	}
	return count
}
