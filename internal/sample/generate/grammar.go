package main

import (
	"log"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
)

var (
	choicePattern = regexp.MustCompile(`\{[^}]*\}`)
	slotPattern   = regexp.MustCompile(`\$([a-z]+)[0-9]?`)
)

// rule is one meaning and the ways to say it.
type rule struct {
	form     string // empty for a number
	name     bool   // from the lexicon
	wordings []string
}

// grammar lists each category's rules, each as often as its weight.
type grammar map[string][]*rule

func readGrammar(text, lexicon string) grammar {
	g := grammar{}
	var current *rule
	for i, line := range strings.Split(text, "\n") {
		fields := strings.Fields(line)
		switch {
		case len(fields) == 0 || line[0] == '#':
		case line[0] == '\t' && current != nil:
			current.wordings = append(current.wordings, line[1:])
		default:
			weight, err := strconv.Atoi(fields[min(1, len(fields)-1)])
			if err != nil || len(fields) < 2 {
				log.Fatalf("grammar.txt:%d: a rule starts with its category and weight", i+1)
			}
			current = &rule{form: strings.Join(fields[2:], " ")}
			for range weight {
				g[fields[0]] = append(g[fields[0]], current)
			}
		}
	}
	for line := range strings.Lines(lexicon) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		g[fields[2]] = append(g[fields[2]], &rule{form: fields[1], name: true, wordings: fields[:1]})
	}
	return g
}

// phrase is a sentence, or a part of one, with its meaning.
type phrase struct {
	words, form string
	outline     string // the words, with a type for each name and number
}

// drawer draws one sentence.
type drawer struct {
	grammar
	*dealer
	heldOut bool            // whether the wordings kept out of training may be used
	used    map[string]bool // names and numbers, of which none may come twice
}

func (d drawer) draw(category string) phrase {
	r := d.grammar[category][d.deal(category, len(d.grammar[category]))]
	wording, heldOut := strings.CutPrefix(d.pick(r.wordings), "? ")
	for heldOut && !d.heldOut {
		wording, heldOut = strings.CutPrefix(d.pick(r.wordings), "? ")
	}
	wording = choicePattern.ReplaceAllStringFunc(wording, func(choices string) string {
		return d.pick(strings.Split(strings.Trim(choices, "{}"), "|"))
	})
	wording = strings.Join(strings.Fields(wording), " ")
	if r.name || r.form == "" {
		return d.leaf(category, wording, r.form)
	}

	parts := map[string]phrase{}
	for _, slot := range slotPattern.FindAllStringSubmatch(wording, -1) {
		parts[slot[0]] = d.draw(slot[1])
	}
	return phrase{
		words:   slotPattern.ReplaceAllStringFunc(wording, func(slot string) string { return parts[slot].words }),
		form:    slotPattern.ReplaceAllStringFunc(r.form, func(slot string) string { return parts[slot].form }),
		outline: slotPattern.ReplaceAllStringFunc(wording, func(slot string) string { return parts[slot].outline }),
	}
}

// leaf returns a name or number, or another if the sentence has it already.
func (d drawer) leaf(category, words, form string) phrase {
	if form == "" {
		form = words
	}
	if d.used[form] {
		return d.draw(category)
	}
	d.used[form] = true
	return phrase{words, form, "<" + category + ">"}
}

// dealer makes each choice from a shuffled deck of its own, so that rare
// wordings get their share of a small sample.
type dealer struct {
	random *rand.Rand
	decks  map[string][]int
}

func (d *dealer) deal(deck string, size int) int {
	cards := d.decks[deck]
	if len(cards) == 0 {
		cards = d.random.Perm(size)
	}
	d.decks[deck] = cards[1:]
	return cards[0]
}

func (d *dealer) pick(choices []string) string {
	return choices[d.deal(strings.Join(choices, "|"), len(choices))]
}
