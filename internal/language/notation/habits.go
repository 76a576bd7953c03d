package notation

import "strings"

// Habits is how one data set spaces and quotes its forms.
type Habits struct {
	// Spaces says, for two groups of tokens, whether a space lies between them.
	Spaces map[string]bool `json:"spaces,omitempty"`
	// Padded decides for the pairs that Spaces lacks.
	Padded bool `json:"padded,omitempty"`
	// Escape is how a string holds its own quotation mark.
	Escape Escape `json:"escape,omitempty"`
}

// spacingGroup names the tokens that are spaced alike: each mark and operator is
// its own group, and atoms share one.
func spacingGroup(token string) string {
	switch {
	case token == "":
		return "atom"
	case strings.Trim(token, "()[]{},;"+comparison) == "":
		return token
	case token[0] == '.' && len(token) > 1:
		return "method"
	}
	return "atom"
}

func (a *alphabet) Learn(forms []string) Habits {
	spaced, escapes := map[[2]string]int{}, map[Escape]int{}
	var tokens []token
	for _, form := range forms {
		tokens, _ = a.lex(tokens[:0], form, false) // Parse reports what is wrong
		for i, t := range tokens {
			if i > 0 && t.spaced {
				spaced[[2]string{spacingGroup(tokens[i-1].text), spacingGroup(t.text)}]++
			} else if i > 0 {
				spaced[[2]string{spacingGroup(tokens[i-1].text), spacingGroup(t.text)}]--
			}
			if escape, ok := escapeIn(t.text); ok && !a.prose {
				escapes[escape]++
			}
		}
	}
	h, padding := Habits{Spaces: map[string]bool{}}, 0
	for pair, votes := range spaced {
		h.Spaces[pair[0]+" "+pair[1]] = votes > 0
		if pair[1] == ")" || pair[1] == "]" {
			padding += votes
		}
	}
	h.Padded = padding > 0
	for _, escape := range []Escape{Doubled, Unescaped} {
		if escapes[escape] > escapes[h.Escape] {
			h.Escape = escape
		}
	}
	return h
}

// printer joins tokens with the spaces that habits call for.
type printer struct {
	*alphabet
	habits   *Habits
	out      []byte
	previous string // the group of the last token
}

func (p *printer) token(text string) {
	group := spacingGroup(text)
	if p.previous != "" && p.spaced(p.previous, group) {
		p.out = append(p.out, ' ')
	}
	p.out, p.previous = append(p.out, text...), group
}

func (p *printer) spaced(left, right string) bool {
	leftIsMark, rightIsMark := strings.Contains(p.marks, left), strings.Contains(p.marks, right)
	if !leftIsMark && !rightIsMark && strings.ContainsAny(left, p.operators) == strings.ContainsAny(right, p.operators) {
		return true // they would run together
	}
	if spaced, seen := p.habits.Spaces[left+" "+right]; seen {
		return spaced
	}
	tight := p.closerOf(left) != "" || p.isCloser(right) || len(right) == 1 && strings.Contains(p.clinging, right)
	return p.habits.Padded || !tight
}
