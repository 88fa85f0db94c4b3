package expr

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// spreadStandIn is the parser's operator that binds between a sum and a comparison, as ± does.
const spreadStandIn = ".."

var comparisonSigns = []string{"==", "!=", "<", "<=", ">", ">=", "in"}

// rewriter writes tokens in the parser's own language, where every operand is the name x, so that none is taken
// for one of its keywords. On the way it refuses what that language has and ours has not.
type rewriter struct {
	*lexer
	text strings.Builder
	// written holds the tokens, and starts says where each begins in text.
	written []token
	starts  []int
	levels  []level
}

// level is the whole expression, or what stands inside a bracket.
type level struct {
	opener token
	// takesCommas is true of a call and a list.
	takesCommas bool
	// negations counts the brackets added after `not`, which the parser would bind tighter than a comparison.
	negations int
	compared  bool
}

func (r *rewriter) tokenAt(offset int) token {
	i, exact := slices.BinarySearch(r.starts, offset)
	if !exact {
		i--
	}
	return r.written[max(i, 0)]
}

func (r *rewriter) refuse(t token, message, suggestion string) {
	refuse(r.place(t.offset), message, suggestion)
}

func (r *rewriter) rewrite(tokens []token) {
	var before token
	for i, t := range tokens {
		var after token
		if i+1 < len(tokens) {
			after = tokens[i+1]
		}
		var text string
		if before.endsValue() || before.text == "not" && t.text == "in" && i > 1 && tokens[i-2].endsValue() {
			text = r.afterValue(before, t, after)
		} else {
			text = r.beforeValue(before, t)
		}
		r.written, r.starts = append(r.written, t), append(r.starts, r.text.Len())
		r.text.WriteString(text + " ")
		before = t
	}
	if !before.endsValue() {
		r.refuse(before, "a value is missing after `"+before.text+"`", r.percentAdvice())
	}
	if len(r.levels) > 1 {
		r.refuse(r.level().opener, "this `"+r.level().opener.text+"` is never closed",
			"inside `{ }` or `[ ]` YAML splits at commas, so put the expression in double quotes")
	}
	r.text.WriteString(r.endClause())
}

func (r *rewriter) level() *level { return &r.levels[len(r.levels)-1] }

// beforeValue rewrites a token that stands where a value must begin.
func (r *rewriter) beforeValue(before, t token) string {
	switch {
	case t.leaf != nil && (before.text != "." || t.leaf.Form == Name):
		return "x"
	case before.text == ".":
		r.refuse(t, "a name must follow the dot", "")
	case t.text == "(" || t.text == "[":
		return r.open(t, t.text == "[")
	case t.text == "-" || t.text == "+":
		return t.text
	case t.text == "not" && slices.Contains([]string{"", "(", "[", ",", "and", "or", "not"}, before.text):
		r.level().negations++
		return "not ("
	case t.text == "not":
		r.refuse(t, "`not` cannot follow `"+before.text+"`", "put it in brackets: `(not x)`")
	case (t.text == ")" || t.text == "]") && r.level().takesCommas && slices.Contains([]string{"(", "[", ","}, before.text):
		return r.close(t)
	}
	r.refuse(t, "a value is missing before `"+t.text+"`", r.percentAdvice())
	return ""
}

// percentAdvice says what to write if what has been read ends in a percentage.
func (r *rewriter) percentAdvice() string {
	n := len(r.written)
	if n < 2 || r.written[n-1].text != "%" {
		return ""
	}
	percent := r.written[n-2].text
	share, err := strconv.ParseFloat(percent+"e-2", 64)
	if err != nil {
		percent, share = "5", 0.05
	}
	return fmt.Sprintf("`%%` gives a remainder; write a share such as %s%% as `%v`", percent, share)
}

// afterValue rewrites a token that follows a complete value.
func (r *rewriter) afterValue(before, t, after token) string {
	switch {
	case t.leaf != nil || t.text == "not" && after.text != "in":
		r.refuse(t, fmt.Sprintf("an operator is missing between `%s` and `%s`", before.text, t.text), juxtaposed(before, t))
	case t.text == "(":
		if n := len(r.written); before.leaf == nil || before.leaf.Form != Name || n > 1 && r.written[n-2].text == "." {
			r.refuse(t, "only a function's name can stand before `(`", "write functions as in `len(x)`, and products with `*`")
		}
		return r.open(t, true)
	case t.text == "[":
		return r.open(t, false)
	case t.text == ")" || t.text == "]":
		return r.close(t)
	case t.text == "," && !r.level().takesCommas:
		advice := "write a list in `[ ]`"
		if isDigit(before.text, 0) && isDigit(after.text, 0) {
			advice = fmt.Sprintf("write decimals with a point (`%[1]s.%[2]s`), and thousands with no mark", before.text, after.text)
		}
		r.refuse(t, "a comma cannot stand here", advice)
	case t.text == "," || t.text == "and" || t.text == "or":
		return r.endClause() + t.text
	case t.text == "±" || t.text == "+-":
		return spreadStandIn
	case slices.Contains(assignmentSigns, t.text):
		advice := "compare with `==`; to change a value, use a `set` or `let` step"
		if r.level().takesCommas {
			advice = "compare with `==`; a function takes its values in order, without their names"
		}
		r.refuse(t, "`"+t.text+"` cannot stand inside an expression", advice)
	case slices.Contains(comparisonSigns, t.text):
		if r.level().compared {
			r.refuse(t, "comparisons cannot be chained", "join them with `and`, as in `a < b and b < c`")
		}
		r.level().compared = true
	}
	return t.text
}

// juxtaposed guesses what two values in a row were meant to say.
func juxtaposed(first, second token) string {
	_, isUnit := timeUnits[second.text]
	switch {
	case isDigit(first.text, 0) && isUnit:
		return "write the unit without a space: `" + first.text + second.text + "`"
	case slices.Contains([]string{"AND", "OR", "IN"}, second.text) || first.text == "NOT":
		return "write `and`, `or`, `not` and `in` in small letters"
	case first.text == "if" || second.text == "if":
		return "write `when(condition, a, b)`"
	case second.text == "is":
		return "compare with `==` or `!=`"
	case isDigit(first.text, 0) && isDigit(second.text, 0):
		return "write a number or a time without spaces"
	case isDigit(first.text, 0):
		return unitsAdvice
	}
	return "if this is text, put it in single quotes"
}

func (r *rewriter) open(t token, takesCommas bool) string {
	if len(r.levels) > MaxNesting {
		r.refuse(t, fmt.Sprintf("brackets can be nested at most %d deep", MaxNesting), "split the expression with params or `let`")
	}
	r.levels = append(r.levels, level{opener: t, takesCommas: takesCommas})
	return t.text
}

func (r *rewriter) close(t token) string {
	if pair := r.level().opener.text + t.text; pair != "()" && pair != "[]" {
		r.refuse(t, "this `"+t.text+"` has no matching opening bracket", "")
	}
	text := r.endClause() + t.text
	r.levels = r.levels[:len(r.levels)-1]
	return text
}

// endClause closes what lasts until the next `and`, `or`, comma or closing bracket.
func (r *rewriter) endClause() string {
	l := r.level()
	closers := strings.Repeat(")", l.negations)
	l.negations, l.compared = 0, false
	return closers
}
