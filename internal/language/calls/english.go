package calls

import (
	"slices"
	"strings"

	"github.com/purport/purport/internal/language/schema"
	"github.com/purport/purport/internal/language/text"
)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var (
	// joiners may stand between two commands, or two values of one slot.
	joiners      = setOf("and then also plus afterwards &")
	objections   = setOf("no nope actually sorry wait oops rather instead not make change")
	prepositions = setOf("in at from near around by to called named")
	determiners  = setOf("the a an my our some")
	negators     = setOf("no not non without never don't dont doesn't isn't can't cannot shouldn't won't off disable")
	agreements   = setOf("yes yeah yep yup sure ok okay correct right true")
	refusals     = setOf("no nope nah false")
	// withdrawals end a request, if only function words go with them.
	withdrawals  = setOf("no nope nah cancel stop never mind nevermind forget abort quit")
	additions    = setOf("also too add another plus well")
	switchingOn  = setOf("on enable enabled activate")
	switchingOff = setOf("off disable disabled deactivate")
	// switchNames name a boolean that the words above set, and proseNames a text that is a sentence itself.
	switchNames = setOf("on enable enabled active state status power value")
	proseNames  = setOf("subject message body text note query content description comment")
	proseLeads  = setOf("for about regarding saying")
	// functionWords are no value by themselves.
	functionWords = setOf(`a about actually after again all also am an and any anything are around as at be been before but by can
		could did do does don't fine for from get give go going good great had has have he hello help her here hey hi him his how i i'd
		i'll i'm i've if in instead into is it it's its just know let let's like look looking make may maybe me might much my near need no not
		of oh ok okay on one or our out please prefer rather say she should so some something sorry sure than thank thanks that that's
		the their them then there these they this those to try until up us use very want wanna was we we'll we're well were what what's
		when where which who will wish with would yeah yes you your`)
)

// IsFunctionWord reports whether a normalised English word names nothing.
func IsFunctionWord(word string) bool { return functionWords[word] }

// JoinsNames reports whether a normalised English word may lack a capital inside a name.
func JoinsNames(word string) bool { return word == "of" || word == "&" || word == "the" }

// Introduces reports whether a word comes after a preposition, as a name often does.
func (s *Sentence) Introduces(word int) bool { return word > 0 && prepositions[s.Tokens[word-1].Word] }

// Lead returns the word before another, past any determiners and prepositions, or "".
func (s *Sentence) Lead(word int) string {
	for ; word > 0 && !s.Pauses(word); word-- {
		if before := s.Tokens[word-1].Word; !determiners[before] && !prepositions[before] && before != "for" && before != "about" {
			return before
		}
	}
	return ""
}

// ProseStart returns the word at which a slot's message, query or the like may start, or 0.
func (s *Sentence) ProseStart(slot *schema.Slot) int {
	if !isNamed(slot, proseNames) {
		return 0
	}
	return 1 + slices.IndexFunc(s.Tokens[:len(s.Tokens)-1], func(t text.Token) bool { return proseLeads[t.Word] })
}

func (s *Sentence) has(words map[string]bool) bool {
	return slices.ContainsFunc(s.Tokens, func(t text.Token) bool { return words[t.Word] })
}

func isNamed(slot *schema.Slot, names map[string]bool) bool {
	words := strings.Fields(text.InWords(slot.Name))
	return len(words) > 0 && names[words[len(words)-1]]
}
