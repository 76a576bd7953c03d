package dates

// lend shares what only one end of a range says: "8 to 10 pm", "the 3rd to the 5th of May".
func (p *parser) lend(a, b *moment) {
	if b.whole.from != a.whole.to+1 || !p.is(a.whole.to, rangeWords) {
		return
	}
	if a.clock != nil && b.clock != nil && a.zone == nil {
		a.zone = b.zone
	}
	if a.clock != nil && a.clock.either && a.part == nil && b.clock != nil && b.date == nil {
		if ends, doubt := b.clock.readings(b.part, Settings{}); !doubt {
			const half = 12 * hourSeconds
			// It is the latest such time before the end.
			a.clock.seconds = (ends[0] - ((ends[0]-a.clock.seconds)%half+half)%half + daySeconds) % daySeconds
			a.clock.either, a.weak = false, false
		}
	}
	if a.date == nil || b.date == nil || a.date.written == nil || b.date.written == nil {
		return
	}
	switch first, last := *a.date.written, *b.date.written; {
	case first.Day > last.Day || first.swappable || last.swappable:
	case first.Month == 0 && last.Month != 0:
		last.Day = first.Day
		*a.date = last.date()
	case first.Month != 0 && last.Month == 0:
		first.Day = last.Day
		*b.date = first.date()
	}
}

// lendDay offers each time that stands alone the day that was last named before it, or
// else the first after it: "tomorrow with Sam at 6pm".
func lendDay(moments []*moment) {
	var lender *moment
	lends := func(m *moment) bool { return m.date != nil && !m.date.weak && m.offset == nil }
	for _, m := range moments {
		if lends(m) && m.clock == nil {
			lender = m
			break
		}
	}
	for _, m := range moments {
		if lends(m) {
			lender = m
		} else if m.date == nil && m.clock != nil && m.offset == nil {
			m.lender = lender
		}
	}
}
