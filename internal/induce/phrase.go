package induce

import "context"

func (l *learner) learnPhrases(_ context.Context, pairs []*Pair) {
	for _, p := range pairs {
		for _, at := range differences(l.reword(p.New), p.Known) {
			if s := l.reword(p.New); at.New.To <= len(s.Units) && fixed(s, p.Known, at.New) && l.isNew(s.Units[at.New.From]) {
				l.phrases = append(l.phrases, phrase(s, p.Known, at))
				break
			}
		}
	}
}
