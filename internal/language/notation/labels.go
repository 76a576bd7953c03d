package notation

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// labelSyntax takes a whole form for one atom, as in "Refund (partial)".
type labelSyntax struct{}

func (labelSyntax) Kind() Kind { return Label }

// Recognises is false, for only a whole data set shows that its forms are labels.
func (labelSyntax) Recognises(string) bool { return false }

func (labelSyntax) HasProse() bool { return false }

func (labelSyntax) Learn([]string) Habits { return Habits{} }

func (labelSyntax) Parse(form string) ([]string, error) {
	switch label := strings.TrimSpace(form); {
	case label == "":
		return nil, errors.New("the form is empty")
	case label == Open || label == Close:
		return nil, fmt.Errorf("a label cannot be just %q; add a word", label)
	case len(label) > MaxLabelBytes:
		return nil, fmt.Errorf("the label has %d bytes, and the limit is %d; shorten it", len(label), MaxLabelBytes)
	default:
		return []string{label}, nil
	}
}

func (labelSyntax) Print(trees []Tree, _ *Habits) string {
	var atoms []string
	for _, symbol := range AppendSymbols(nil, trees) {
		if symbol != Open && symbol != Close {
			atoms = append(atoms, symbol)
		}
	}
	return strings.Join(atoms, " ")
}

// structure matches a bracket that prose would not have: one that starts the form,
// clings to a name, stands before a space or lies in another. It also matches a
// second line.
var structure = regexp.MustCompile(`^[()[{]|[\pL\pN_][([{]|\w（|[([{]\s|[([{][^)\]}]*[([{]|\n`)

// HasStructure reports whether a form is written like a tree or a call.
func HasStructure(form string) bool { return structure.MatchString(strings.TrimSpace(form)) }

// MayBeLabels reports whether the forms could come from a set of labels. One of
// them, such as "[none]", may have structure, if that is well formed.
func MayBeLabels(forms []string) bool {
	var exception string
	for _, form := range forms {
		label, err := labelSyntax{}.Parse(form)
		if err != nil {
			return false
		}
		if label[0] == exception || !HasStructure(form) {
			continue
		}
		if _, err := DetectSyntax(label).Parse(form); err != nil || exception != "" {
			return false
		}
		exception = label[0]
	}
	return true
}
