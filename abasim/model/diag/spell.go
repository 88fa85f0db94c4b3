package diag

import (
	"strings"
	"unicode"
)

// Closest returns the candidate that word is most likely a slip for, or "" if none is near. Ties go to the first.
func Closest(word string, candidates []string) string {
	const longestName = 200
	typed := []rune(strings.ToLower(word))
	if len(typed) > longestName {
		return ""
	}
	best, bound := "", min(max(len(typed)/3, 1), 3)+1
	var meant []rune
	for _, candidate := range candidates {
		if candidate == word {
			continue
		}
		meant = meant[:0]
		for _, r := range candidate {
			meant = append(meant, unicode.ToLower(r))
		}
		if d := editDistance(typed, meant, bound); d < bound && d < max(len(typed), len(meant)) {
			best, bound = candidate, d
		}
	}
	return best
}

// editDistance counts the insertions, deletions, changes and swaps of neighbours that turn a into b, up to a small bound.
func editDistance(a, b []rune, bound int) int {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	gap := max(len(a)-len(b), len(b)-len(a))
	if len(a) == 0 || len(b) == 0 || gap >= bound || bound == 1 {
		return min(max(gap, min(len(a), 1)), bound)
	}
	rest := min(editDistance(a[1:], b[1:], bound-1), editDistance(a[1:], b, bound-1), editDistance(a, b[1:], bound-1))
	if len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0] {
		rest = min(rest, editDistance(a[2:], b[2:], bound-1))
	}
	return 1 + rest
}
