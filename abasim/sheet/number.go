package sheet

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"

	"abasim.example/abasim/mailbox"
)

// mark is what is known about the decimal mark. Zero, or point and comma together, is no knowledge.
type mark uint8

const (
	point mark = 1 << iota
	comma
	likelyPoint // 1.234 is a fraction, and 1,234 is ambiguous
	likelyComma // the other way round
)

var (
	errNotNumber = errors.New("is not a number")
	errAmbiguous = errors.New("is ambiguous")
)

// parseNumber reads a number with either decimal mark and optional thousands separators.
// known matters only for the likes of 1.234, which can be read both ways.
func parseNumber(text string, known mark) (float64, error) {
	if isDigits(strings.TrimPrefix(text, "-")) { // tested first, as an error is costly
		if n, err := strconv.ParseInt(text, 10, 64); err == nil {
			return float64(n), nil
		}
	}
	if percent, ok := strings.CutSuffix(text, "%"); ok && !strings.HasSuffix(percent, "%") {
		x, err := parseNumber(strings.TrimSpace(percent), known)
		return x / 100, err
	}
	withPoint, isPoint := readWith(text, '.', ',')
	withComma, isComma := readWith(text, ',', '.')
	switch {
	case !isPoint && !isComma:
		return 0, errNotNumber
	case !isPoint:
		return withComma, nil
	case !isComma || withPoint == withComma || known == point || known == likelyPoint && strings.Contains(text, "."):
		return withPoint, nil
	case known == comma || known == likelyComma && strings.Contains(text, ","):
		return withComma, nil
	}
	return 0, fmt.Errorf("%w: write %s for a whole number or %s0 for a fraction",
		errAmbiguous, strings.NewReplacer(".", "", ",", "").Replace(text), text)
}

func isDigits(text string) bool {
	return !strings.ContainsFunc(text, func(c rune) bool { return c < '0' || c > '9' })
}

// shownMark returns the decimal mark of a number that can be read in only one way.
func shownMark(text string) mark {
	_, isPoint := readWith(text, '.', ',')
	_, isComma := readWith(text, ',', '.')
	switch {
	case isPoint == isComma:
		return 0
	case isPoint:
		return point
	}
	return comma
}

// readWith reads a number under one convention. Thousands come in groups of three, after a first that is not 0.
func readWith(text string, decimal, thousands rune) (float64, bool) {
	plain := make([]byte, 0, 32)
	digits, grouped, whole := 0, false, true
	for _, c := range text {
		switch {
		case '0' <= c && c <= '9':
			digits++
		case c == thousands || c == '\'' || c == '’' || unicode.Is(unicode.Zs, c):
			if !whole || digits == 0 || digits > 3 || grouped && digits < 3 || !grouped && plain[len(plain)-digits] == '0' {
				return 0, false
			}
			digits, grouped = 0, true
			continue
		case c == decimal || c == 'e' || c == 'E':
			if whole && grouped && digits != 3 {
				return 0, false
			}
			whole = false
			if c == decimal {
				c = '.'
			}
		case c == '−':
			c = '-'
		case c != '-' && c != '+':
			return 0, false
		}
		plain = append(plain, byte(c))
	}
	if whole && grouped && digits != 3 {
		return 0, false
	}
	x, err := strconv.ParseFloat(string(plain), 64)
	return x, err == nil
}

// parseTime reads 6:30, 06:30:00, 6:30 PM or 36:00 as the time since midnight, and 90s, 5min, 1h30m or 2d as a span.
func parseTime(text string) (mailbox.Time, bool) {
	if text == "" || text[0] < '0' || text[0] > '9' {
		return 0, false
	}
	text = strings.Join(strings.Fields(text), "")
	if strings.Contains(text, ":") {
		return parseClock(strings.ToLower(text))
	}
	if strings.HasSuffix(text, "m") && !strings.Contains(text, "h") {
		return 0, false // as likely metres as minutes
	}
	text = strings.Replace(text, "min", "m", 1)
	if days, ok := strings.CutSuffix(text, "d"); ok {
		span, err := time.ParseDuration(days + "h")
		return 24 * mailbox.Time(span.Microseconds()), err == nil
	}
	span, err := time.ParseDuration(text)
	return mailbox.Time(span.Microseconds()), err == nil
}

func parseClock(text string) (mailbox.Time, bool) {
	text, morning := strings.CutSuffix(text, "am")
	text, afternoon := strings.CutSuffix(text, "pm")
	parts := strings.Split(text, ":")
	hours, err := strconv.ParseUint(parts[0], 10, 24)
	if err != nil || len(parts) > 3 || (morning || afternoon) && (hours < 1 || hours > 12) {
		return 0, false
	}
	if morning || afternoon {
		hours %= 12
	}
	if afternoon {
		hours += 12
	}
	total, unit := mailbox.Time(hours)*mailbox.Hour, mailbox.Minute
	for _, part := range parts[1:] {
		x, err := strconv.ParseFloat(strings.Replace(part, ",", ".", 1), 64)
		if err != nil || len(part) < 2 || !(x >= 0 && x < 60) || unit == mailbox.Minute && x != math.Trunc(x) {
			return 0, false
		}
		total, unit = total+unit.Times(x), mailbox.Second
	}
	return total, true
}

func isNumeric(text string) bool {
	_, isTime := parseTime(text)
	_, err := parseNumber(text, point)
	return isTime || err == nil
}
