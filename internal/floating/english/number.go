package english

import (
	"strconv"
	"strings"
	"time"
)

const (
	cardinals = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen " +
		"sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"
	ordinals = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth " +
		"fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth thirtieth fortieth fiftieth " +
		"sixtieth seventieth eightieth ninetieth"
	weekdays = "sunday monday tuesday wednesday thursday friday saturday"
	months   = "january february march april may june july august september october november december"
)

// readNumberWord reads one token: "83,006", "50k", "three", "third" or "3rd".
func readNumberWord(text string) (value float64, class Class, ok bool) {
	class = Cardinal
	i := position(text, cardinals)
	if i < 0 {
		i, class = position(text, ordinals), Ordinal
	}
	if i >= 0 {
		return float64(max(i, 10*(i-18))), class, true
	}
	numeral := strings.TrimRight(text, "stndrhk")
	if digits := strings.TrimPrefix(numeral, "-"); digits == "" || strings.Trim(digits, "0123456789,.") != "" {
		return 0, 0, false
	}
	value, err := strconv.ParseFloat(strings.ReplaceAll(numeral, ",", ""), 64)
	switch suffix := text[len(numeral):]; suffix {
	case "":
		return value, Cardinal, err == nil
	case "k":
		return 1000 * value, Cardinal, err == nil
	default:
		return value, Ordinal, err == nil && In(suffix, "st nd rd th")
	}
}

// Number reads the number that starts at token i, such as "twenty-first" or
// "2 thousand". Its length in tokens is 0 if there is none.
func Number(tokens []Token, i int) (value float64, class Class, length int) {
	value, class, ok := readNumberWord(At(tokens, i).Text)
	if !ok {
		return 0, 0, 0
	}
	end := i + 1
	if class == Cardinal && strings.HasSuffix(tokens[i].Text, "ty") {
		next := end
		if At(tokens, next).Text == "-" {
			next++
		}
		if units, unitClass, ok := readNumberWord(At(tokens, next).Text); ok && units < 10 && !IsNumeral(tokens[next]) {
			value, class, end = value+units, unitClass, next+1
		}
	}
	for class == Cardinal {
		scale := position(At(tokens, end).Text, "hundred thousand million billion")
		if scale < 0 {
			break
		}
		value, end = value*[...]float64{1e2, 1e3, 1e6, 1e9}[scale], end+1
	}
	return value, class, end - i
}

// IsNumeral reports whether a token has a digit.
func IsNumeral(token Token) bool { return strings.ContainsAny(token.Text, "0123456789") }

// Clock reads the time of day that starts at token i, such as "15:00", "3 pm"
// or "noon", as minutes after midnight. Its length is 0 if there is none.
func Clock(tokens []Token, i int) (minutes, length int) {
	text := At(tokens, i).Text
	if at := position(text, "midnight noon"); at >= 0 {
		return at * 12 * 60, 1
	}
	length = 1
	marker := Letters(At(tokens, i+1).Text)
	switch {
	case endsIn(text, "am", "pm"):
		text, marker = text[:len(text)-2], text[len(text)-2:]
	case In(marker, "am pm oclock"):
		length = 2
	case marker == "o" && At(tokens, i+2).Text == "clock":
		length = 3
	case !strings.Contains(text, ":"):
		return 0, 0
	default:
		marker = ""
	}
	hourText, minuteText, _ := strings.Cut(text, ":")
	hour, class, ok := readNumberWord(hourText)
	minute, err := strconv.Atoi("0" + minuteText)
	if !ok || class != Cardinal || err != nil || hour < 0 || hour > 23 || minute > 59 {
		return 0, 0
	}
	if half := position(marker, "am pm"); half >= 0 {
		hour = float64(int(hour)%12 + 12*half)
	}
	return int(hour)*60 + minute, length
}

// Date is a date as far as it was stated; other fields are 0.
type Date struct{ Year, Month, Day int }

// ReadDate reads the date that starts at token i: "2016-11-09", "November
// 9th, 2016" or "9 Nov". Its length is 0 if there is none.
func ReadDate(tokens []Token, i int) (date Date, length int) {
	if text := At(tokens, i).Text; len(text) == len(time.DateOnly) {
		if t, err := time.Parse(time.DateOnly, text); err == nil {
			return Date{t.Year(), int(t.Month()), t.Day()}, 1
		}
	}
	day, _, n := Number(tokens, i)
	end := i + n
	if n > 0 && At(tokens, end).Text == "of" {
		end++
	}
	date.Month = month(At(tokens, end).Text)
	end++
	if n == 0 {
		day, _, n = Number(tokens, end)
		end += n
	}
	if date.Month == 0 || day < 1 || day > 31 {
		return Date{}, 0
	}
	date.Day = int(day)
	next := end
	if At(tokens, next).Text == "," {
		next++
	}
	if year, err := strconv.Atoi(At(tokens, next).Text); err == nil && year >= 1000 && year <= 9999 {
		date.Year, end = year, next+1
	}
	return date, end - i
}

func month(text string) int {
	return 1 + max(position(text, months), position(text, "jan feb mar apr may jun jul aug sep oct nov dec"))
}

// Weekday reads the name of a day of the week.
func Weekday(token Token) (time.Weekday, bool) {
	day := max(position(token.Lemma, weekdays), position(token.Text, "sun mon tue wed thu fri sat"))
	return time.Weekday(day), day >= 0
}
