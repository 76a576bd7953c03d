package wordclass

import (
	"slices"
	"strings"
	"sync"
)

// Fillers and courtesies. The openers are such only before all other words, and the closers
// only after them.
const (
	anywhere = `please, pls, plz, pretty please, please and thank you, kindly, thanks, thanks a lot, thanks a bunch, thanks a million, thanks so much,
		thanks very much, thanks in advance, many thanks, thank you, thank you very much, thank you so much, thank you kindly, thx, ty, cheers, ta,
		much appreciated, appreciate it, much obliged, for me, for us, um, umm, uh, uhh, uhm, er, err, erm, hmm, hm, ah, oh, ugh, lol,
		if you can, if you could, if you would, if you will, if you please, if you don't mind, if you wouldn't mind, if possible,
		if you'd be so kind, if that's ok, if that's okay, if that's alright, if it's not too much trouble, if it's no trouble,
		when you can, when you get a chance, when you get the chance, when you get a sec, when you get a second, when you get a moment,
		when you get a minute, when you have a moment, when you have a sec, when you have a second, when you have a minute, when you're ready,
		now, right now, right away, straight away, at the moment, currently, just, quickly, real quick, asap, actually, basically, maybe, perhaps,
		possibly, by any chance, you know, i mean, i guess, by the way, btw, mate, buddy, can you, could you, would you, will you, can u, could u,
		go ahead and, be a dear, be a love, do me a favour, do me a favor`
	openers = `hey, hey there, hi, hi there, hiya, hello, hello there, yo, oi, ok, okay, ok cool, ok great, ok then, so, well, right, right then, alright,
		all right, yes, yeah, yep, great, sorry, sorry to bother you, pardon me, excuse me, good morning, good afternoon, good evening, listen, look,
		like, and, also, anyway, let's, lets, quick question, quick one, one more thing, one last thing, you know what, tell you what,
		out of curiosity, out of interest, just curious, just wondering, just checking, i was wondering, i was wondering if, i wonder, i wonder if,
		tell me, tell me if, tell me whether, let me know whether, remind me whether, any idea, any idea if, check if, check whether, see if,
		see whether, i'd like to know, i want to know, assistant, computer`
	closers = `or not, ok, okay, yeah, alright, then, again, at all, i think, i suppose, love, dear, pal, man, dude, friend, my friend, that would be great,
		that'd be great, would be great, you're a star`
	// A request is a run of these that opens a sentence, speaks to "you", and has one of the second list.
	requestWords = `i i'd i'm you you'd you're u it it'd that do is there are be so as to if whether any way a able good kind nice great grateful
		lovely enough much really very possibly possible obliged appreciate think reckon suppose happen hoping wondering was like love may`
	requestMarks = "can could would will you'd mind chance know ask want need like appreciate able"
)

type place int

const (
	inside place = iota
	first
	last
)

type phrase struct {
	words []string
	place place
}

// phrases has them by their first word, the longest first.
var phrases = sync.OnceValue(func() map[string][]phrase {
	all := map[string][]phrase{}
	for at, list := range []string{inside: anywhere, first: openers, last: closers} {
		for text := range strings.SplitSeq(list, ",") {
			words := strings.Fields(text)
			all[words[0]] = append(all[words[0]], phrase{words, place(at)})
		}
	}
	for _, alike := range all {
		slices.SortStableFunc(alike, func(a, b phrase) int { return len(b.words) - len(a.words) })
	}
	return all
})

// requests has the words of a request, and whether each is a mark.
var requests = sync.OnceValue(func() map[string]bool {
	all := map[string]bool{}
	for word := range strings.FieldsSeq(requestWords + " " + requestMarks) {
		all[word] = slices.Contains(strings.Fields(requestMarks), word)
	}
	return all
})

// A Run is the words from one up to another.
type Run struct {
	From, To int
	// Opener says that its words mean something else later in a sentence, as "and" does.
	Opener bool
}

// Courtesies returns the fillers and courtesies among some normalised words, in order.
func Courtesies(words []string) (runs []Run) {
	opening := true
	for i := 0; i < len(words); i++ {
		length := phraseAt(words[i:], opening)
		if opening {
			length = max(length, requestAt(words[i:]))
		}
		if opening = opening && length > 0; length > 0 {
			runs = append(runs, Run{i, i + length, opening && phraseAt(words[i:], false) == 0})
			i += length - 1
		}
	}
	return runs
}

// phraseAt returns the length of the phrase that some words start with, or 0.
func phraseAt(words []string, opening bool) int {
	for _, p := range phrases()[words[0]] {
		n := len(p.words)
		if slices.Equal(p.words, words[:min(n, len(words))]) &&
			(p.place == inside || p.place == first && opening || p.place == last && (n == len(words) || phraseAt(words[n:], false) == len(words)-n)) {
			return n
		}
	}
	return 0
}

// requestAt returns the length of the "would you be good enough to" that some words start with, or 0.
func requestAt(words []string) (length int) {
	marked, addressed := false, false
	for i, word := range words {
		mark, ok := requests()[word]
		if !ok {
			break
		}
		marked, addressed = marked || mark, addressed || strings.HasPrefix(word, "you") || word == "u"
		// It ends where the request itself can start.
		if marked && addressed && (mark || slices.Contains([]string{"you", "u", "to", "if", "whether", "kind"}, word)) {
			length = i + 1
		}
	}
	return length
}

// IsWord reports whether a word is of a closed class, or starts a courtesy.
func IsWord(word string) bool { return Of(word) != Content || phrases()[word] != nil }
