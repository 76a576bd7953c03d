package english

import (
	"slices"
	"strings"
	"unicode"
)

// Classes of verbs that the parser reasons about. A verb with its particle is
// joined by an underscore.
const (
	Raise = "raise increase add boost bump hike up extend lengthen grow restock replenish brighten increment " +
		"top_up turn_up put_up mark_up crank_up go_up bring_up move_up push_up"
	Lower = "lower decrease reduce cut drop subtract deduct slash trim shorten shave knock discount dim decrement dock " +
		"turn_down mark_down take_off go_down bring_down move_down take_away"
	Discard = Remove + " bin toss ditch dump axe chuck junk nuke scratch strike nix withdraw retire void kill lose pull discontinue " +
		"take_off take_out take_down take_away throw_out throw_away call_off cross_out kick_out rip_out"
	Postpone = "postpone delay defer snooze extend push_back put_off move_back put_back set_back push_out"
	// Light verbs say little without the words that follow them.
	Light = Change + " " + Move + " mark flag report swap stick pop get go take let record log note list label do use apply register consider correct fix reset"
)

// synonyms holds words that an embedding would confuse with their opposites, or
// would not find alike. They also serve where there is no encoder.
var synonyms = [...]string{
	Discard, Raise, Lower, Postpone,
	"turn_on switch_on power_on power_up put_on flip_on fire_up start_up light_up enable activate start",
	"turn_off switch_off shut_off shut_down power_off power_down put_out turn_out flip_off cut_off disable deactivate kill cut stop",
	"start begin launch kick_off run", "stop halt end terminate abort", "pause suspend hold freeze",
	"resume continue unpause restart reactivate unfreeze reinstate", "restore recover undelete bring_back reinstate",
	"finish complete done wrap_up tick_off check_off cross_off tick close resolve close_out", "close shut", "lock secure bolt",
	"approve accept authorise authorize okay sign_off", "reject decline deny refuse turn_down",
	"assign give hand allocate delegate reassign hand_over pass transfer put handle cover take_over", "lend loan borrow check_out rent hire_out issue give",
	"return give_back bring_back hand_back check_in hand_in put_back take_back", "reserve book hold set_aside put_aside",
	"enrol enroll register sign_up join add put book stick pop", "send ship dispatch mail post send_out send_off forward",
	"pay settle pay_off", "refund reimburse pay_back", "rename retitle relabel call name", "reschedule move shift push rebook",
	"archive shelve file_away put_away", "mute silence hush quiet", "hide conceal", "show reveal unhide", "ban block bar",
	"repair fix mend service", "copy duplicate clone", "buy purchase order", "fire dismiss sack terminate lay_off let_go",
	"charge recharge", "clean wash scrub", "fill refill load fill_up", "empty unload drain", "tag label",
}

// alikeNouns are the names that one quantity or role goes by.
var alikeNouns = [...]string{
	"price cost fee fare rate worth charge", "salary wage pay earn income", "weight weigh mass", "duration length last run long minute",
	"stock quantity inventory copy left remain", "rating star score", "age old", "total amount worth owe balance",
	"person guest seat capacity participant attendee party headcount", "directory folder", "manager boss supervisor report",
	"status state", "position role job", "floor storey story", "kind type category sort", "color colour", "name title", "due deadline", "temperature temp",
}

func classesOf(classes []string, word string) []string {
	return slices.DeleteFunc(slices.Clone(classes), func(class string) bool { return !In(word, class) })
}

// Synonyms returns the classes of verbs that hold a lemma, or one with its particle.
func Synonyms(verb string) []string { return classesOf(synonyms[:], verb) }

// AlikeNouns returns the classes of nouns that hold a lemma.
func AlikeNouns(lemma string) []string { return classesOf(alikeNouns[:], lemma) }

var opposites = [...]string{"on off", "open closed", "clean dirty", "full empty", "public private", "online offline", "enable disabled", "visible hidden"}

// Opposes reports whether a word is the opposite of an adjective's lemma.
func Opposes(word, lemma string) bool {
	return word != lemma && slices.ContainsFunc(opposites[:], func(pair string) bool { return In(word, pair) && In(lemma, pair) })
}

// Reverses reports whether one word is the other with a negative prefix.
func Reverses(a, b string) bool {
	if len(a) < len(b) {
		a, b = b, a
	}
	prefix, found := strings.CutSuffix(a, b)
	return found && In(strings.TrimSuffix(prefix, "-"), "un in im de dis non")
}

var irregular = map[string]string{
	"paid": "pay", "unpaid": "unpay", "lent": "lend", "sent": "send", "sold": "sell", "bought": "buy", "brought": "bring", "fed": "feed",
	"held": "hold", "hid": "hide", "hidden": "hide", "froze": "freeze", "frozen": "freeze", "gave": "give", "given": "give",
	"took": "take", "taken": "take", "made": "make", "got": "get", "wrote": "write", "written": "write", "threw": "throw",
	"thrown": "throw", "withdrew": "withdraw", "withdrawn": "withdraw", "people": "person", "children": "child",
	"cancelled": "cancel", "cancelling": "cancel", "enrolled": "enroll", "enrol": "enroll", "added": "add", "adding": "add",
	"postponed": "postpone", "restored": "restore", "aged": "age", "used": "use", "owed": "owe", "owing": "owe", "movies": "movie",
	"rating": "rating", "ratings": "rating", "rated": "rating", // not a rate
}

// gluedUnits may follow a number without a space.
const gluedUnits = "g kg cm km kb mb gb min mins hr hrs sec ml lb lbs x"

// Regularize gives irregular forms their lemmas, parts "5kg", and makes the endings
// of "I'd" and "we're" function words. The published parser reads tokens without it.
func Regularize(tokens []Token) []Token {
	var regular []Token
	for i, token := range tokens {
		if lemma, found := irregular[token.Text]; found {
			token.Lemma = lemma
		}
		if n := len(regular); i > 1 && tokens[i-1].Text == "'" && !tokens[i-1].Spaced && !token.Spaced && In(token.Text, "d m re ve ll") {
			regular[n-1] = Token{Raw: "'" + token.Raw, Text: "'" + token.Text, Lemma: "'" + token.Text, Part: Function}
			continue
		}
		if amount := strings.TrimRightFunc(token.Text, unicode.IsLetter); IsNumeral(token) && In(token.Text[len(amount):], gluedUnits) {
			regular = append(regular, newToken(amount, token.Spaced))
			token = newToken(token.Text[len(amount):], false)
		}
		regular = append(regular, token)
	}
	return regular
}
