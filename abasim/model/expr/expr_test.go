package expr_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"abasim.example/abasim/mailbox"
	"abasim.example/abasim/model/expr"
)

var values = map[string]string{
	"010 + 0630": "640", "1e3 + .5 + 2.": "1002.5", "90s": "1.5", "1h30m": "90", "1h30min": "90", "2d": "2880",
	"1.5h": "90", "600ms": "0.01", "06:30": "390", "6:30:30": "390.5", "24:00": "1440", "lékař + let + matches": "10",
	"'it''s'": "it's", `"van" == kind`: "true", "1\u00a0+ 2": "3",

	"1 + 2 * 3 - 4 / 8": "6.5", "2 ** 3 ** 2": "512", "-2 ** 2": "-4", "2 ** -1": "0.5", "-x": "-2", "1 + -x": "-1",
	"7 % 3": "1", "-1 % 3": "2", "5.5 % x": "1.5", "-3 % 3": "0", "10 - 3 - 2": "5", "1 + 2 ± 0": "3", "1 +- 0 < 2": "true",

	"not x == 3": "true", "not busy or x == 2": "true", "not (busy or x == 2)": "false", "not not busy": "true",
	"true or false and false": "true", "x < 2": "false", "x <= 2": "true", "x > 2": "false", "x >= 2": "true",
	"1 < x": "true", "3 <= x": "false", "x in xs": "true", "x not in xs": "false", "not x in [x + 1]": "true",
	"x + 1 not in [3] or busy": "true", "fee == none": "true", "fee != 0": "true", "answer == 3": "false",
	"[x, 1] == [2, 1]": "true", "0 * -1 == x - 2": "true", "kind in ['car', 'van']": "true",

	"when(x > 1, 'many', none)": "many", "when(zero > 0, 1 / zero, 5)": "5", "when(busy, 1, 1 / zero)": "1",
	"last != none and now >= last": "false", "fee == none or fee > 3": "true", "choice([x, 1 / zero], [1, 0])": "2",

	"min(3, x, 4)": "2", "max(xs)": "3", "sum([x, x, 1])": "5", "sum([])": "0", "choice(range(x - 1))": "0", "len(range(x))": "2", "range(x)": "[0, 1]",
	"range(1e12)[x]": "2", "xs[x]": "2", "[[1, 2], [3]][x - 1][0]": "3", "[1, x,]": "[1, 2]", "abs(-x)": "2", "floor(-0.5)": "-1",
	"ceil(-0.5)": "0", "round(2.5)": "3", "sqrt(x * 8)": "4", "log(1)": "0", "pow(x, 3)": "8", "sin(0) + cos(0)": "1",
	"randint(x, x)": "2", "chance(x / 2)": "true", "choice([x])": "2", "choice(xs, [0, 0, x, 0])": "2",
	"empirical([x, x], [1])": "2", "truncnormal(x, 0)": "2", "binomial(x, 1)": "2",
}

func TestValues(t *testing.T) {
	for text, want := range values {
		got, mistake := newModel().run(text)
		if assert.Nil(t, mistake, text) {
			assert.Equal(t, want, got, text)
		}
	}
}

func TestTheClock(t *testing.T) {
	for text, want := range map[string]string{
		"now": "1830", "day": "1", "time_of_day": "390", "next(07:00)": "30", "next(06:30)": "1440", "next(06:00)": "1410",
		"next(24:00)": "1050", "next(00:00)": "1050",
	} {
		m := newModel()
		m.now = mailbox.Day + 390*mailbox.Minute
		got, mistake := m.run(text)
		require.Nil(t, mistake, text)
		assert.Equal(t, want, got, text)
	}
}

// mistakes has a ^ before the place of each mistake, and then words that its message or suggestion must have.
var mistakes = map[string]string{
	"^!busy": "not busy", "x > 1 ^? 2 : 3": "when(", "busy ^&& busy": "`and`", "busy ^|| busy": "`or`", "x ^= 1": "`==`",
	"0^,5": "`0.5`", "1 < x ^< 3": "a < b and b < c", "x == 1 ^== busy": "chained", "^1_000": "`1000`", "^0x10": "decimal",
	"5 ^min": "`5min`", "^2x": "`*`", "^1h30": "largest first", "^30m1h": "largest first", "^6:5": "24-hour", "^06:61": "24-hour",
	"^1.2.3": "one decimal point", "^1e999": "too large", "5^%": "0.05", "x ^+/- 1": "±", "x ^− 1": "minus", "^‘a’": "plain single",
	"^'a": "closing quote", "min^(1, 2": "never closed", "1^)": "no matching", "[1^)": "no matching", "x ^+": "missing after",
	"^* 2": "missing before", "^": "missing", "1 + ^not busy": "brackets", "x ^x": "operator is missing", "x^..3": "range(n)",
	"xs[1^:x]": "time of day", "x ^@": "U+0040", "x.y^()": "function's name", "truncnormal(1, 2, min ^= 0)": "without their names",
	"x ^if busy else 1": "when(", "busy ^AND busy": "small letters", "x.^(": "follow the dot", "(^)": "missing before",

	"1 + ^buzy": "`busy`", "^null": "`none`", "^True": "`true`", "kind == ^truck": "'truck'", "^exp": "exp(mean)",
	"^exponential(2)": "exp(mean)", "^unifrom(1, 2)": "`uniform`", "^now()": "without brackets", "^exp(0,5)": "decimal mark",
	"^kind + 1": "is text", "1 + ^busy": "when(busy, 1, 0)", "^x and busy": "x > 0", "kind ^== 1": "never equals",
	"when(busy, 1, ^'a')": "one case", "^xs + 1": "xs[0]", "xs.^size": "len(xs)", "^x[0]": "a list", "gap(^x)": "exp(1 / rate)",
	"when(true, 1, ^nope)": "unknown name", "sum(^['a'])": "each a number",

	"1 ^/ zero": "division by zero", "1 ^/ (x - 2)": "division by zero", "x ^% 0": "division by zero", "^fee + 1": "`fee` is none",
	"1 < ^fee": "fee != none", "^fee > 1": "is none", "^fee ** 0": "is none", "^last + 1": "is none", "^answer * 2": "is text",
	"not ^answer": "true or false", "len(^answer)": "a list", "xs[^4]": "from 0 to 3", "xs[^x / 4]": "whole number", "xs[^-x]": "no item -2",
	"^sqrt(-x)": "no value for -2", "^log(0)": "no value", "10 ^** 400": "no finite value", "1e308 ^* x": "no finite value",
	"^min([])": "empty", "^sum(1e308, 1e308, x)": "no finite value", "^range(1.5)": "whole n", "sum(^range(x * 1e6))": "at most", "^next(25:00)": "24:00",
	"^exp(-x)": "mean of 0 or more", "^5 ± -1": "0 or more", "^uniform(x, 1)": "min <= max", "^chance(30)": "0 to 1",
	"^choice(xs, [1, 2])": "4 values and 2 weights", "^choice([])": "nothing to choose", "^empirical(xs, xs)": "one more bound",
}

func TestMistakesAreExplainedAtTheirColumn(t *testing.T) {
	for marked, words := range mistakes {
		_, mistake := newModel().run(strings.Replace(marked, "^", "", 1))
		if assert.NotNil(t, mistake, marked) {
			assert.Equal(t, strings.Index(marked, "^")+1, mistake.Column, marked)
			assert.Contains(t, mistake.Error(), words, marked)
		}
	}
}

func TestLimits(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("(", depth) + "x" + strings.Repeat(")", depth) }
	for text, want := range map[string]string{
		nested(expr.MaxNesting): "2", strings.Repeat("x + ", 2499) + "x": "5000", strings.Repeat("not ", 4998) + "busy": "true",
	} {
		got, mistake := newModel().run(text)
		require.Nil(t, mistake)
		assert.Equal(t, want, got)
	}
	for _, text := range []string{nested(expr.MaxNesting + 1), strings.Repeat("-", 1e6) + "1"} {
		_, mistake := newModel().run(text)
		require.NotNil(t, mistake)
		assert.Contains(t, mistake.Message, "at most")
	}
}

func TestAConstantWithNoValueWaitsForTheRunWhereItIsGuarded(t *testing.T) {
	m := newModel()
	_, mistake := m.compile("exp(1 / zero) + x", expr.Number)
	require.NotNil(t, mistake)

	m.guarded = true
	x, mistake := m.compile("exp(1 / zero) + x", expr.Number)
	require.Nil(t, mistake)
	assert.Contains(t, expr.Try(func() { x.Number()(m.start()) }).Message, "division by zero")
}

func TestFoldingDropsEffectsButNotPlaces(t *testing.T) {
	m := newModel()
	x, mistake := m.compile("when(last == none, x, now + exp(1)) + exp(1)", expr.Number)
	require.Nil(t, mistake)
	assert.Equal(t, 2, m.places)
	_, readsClock := x.Effects.Find(expr.ReadsClock)
	assert.False(t, readsClock)
	draw, _ := x.Effects.Find(expr.Draws)
	assert.Equal(t, 39, draw.Tree.Pos.Column)
}

func TestConstantsNeedNoKernel(t *testing.T) {
	compiler := expr.Compiler{Unit: mailbox.Hour}
	tree, _ := expr.Parse("[sum([90min, 1]), ['a', 'b'][1], 'a' in ['b'], none, range(2)]", columnOf)
	k, mistake := compiler.Evaluate(tree, newModel(), expr.List)
	require.Nil(t, mistake)
	assert.Equal(t, "[2.5, 'b', false, none, [0, 1]]", k.String())

	tree, _ = expr.Parse("1 + now", columnOf)
	_, mistake = compiler.Evaluate(tree, newModel(), expr.Number)
	assert.Contains(t, mistake.Message, "`now` changes")
}

func TestEvaluatingDoesNotAllocate(t *testing.T) {
	for _, text := range []string{
		"x in [1, x]", "max([x, 1]) + [x, 1][0]", "choice([x, 1], [x, 1])", "choice(xs, range(x * 2))", "empirical([0, x], [x])",
		"gamma(x, x) + poisson(x) + (x ± 1)", "when(kind == 'van', next(06:30), len(range(x)))",
	} {
		m := newModel()
		x, mistake := m.compile(text, expr.Any)
		require.Nil(t, mistake, text)
		value, e := x.Value(), m.start()
		assert.Zero(t, testing.AllocsPerRun(10, func() { value(e) }), text)
	}
}

// randomNumber writes an expression in which # stands for the number 2.
func randomNumber(r *rand.Rand, depth int) string {
	if depth == 0 {
		return []string{"#", "#", "0", "3", "0.5", "-1"}[r.IntN(6)]
	}
	forms := []string{
		"(%s + %s)", "(%s - %s)", "(%s * %s)", "(%s / %s)", "(%s %% %s)", "pow(%s, %s)", "min(%s, %s)", "sum([%s, %s])", "[1, %s][%s]",
		"when(%s < %s, 1, #)", "when(%s >= %s, 1, 0)", "when(%s == %s, #, 0)", "when(%s > 0 and not %s <= 1, 1, 0)", "(%s ± %s)",
	}
	return fmt.Sprintf(forms[r.IntN(len(forms))], randomNumber(r, r.IntN(depth)), randomNumber(r, r.IntN(depth)))
}

func TestFoldingChangesNoValue(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		text := randomNumber(r, 4)
		folded, early := newModel().run(strings.ReplaceAll(text, "#", "2"))
		worked, late := newModel().run(strings.ReplaceAll(text, "#", "x"))
		require.Equal(t, early == nil, late == nil, text)
		require.Equal(t, folded, worked, text)
	}
}

// FuzzExpression checks that no text panics, and that a tree's own spelling means the same.
func FuzzExpression(f *testing.F) {
	for text := range values {
		f.Add(text)
	}
	for marked := range mistakes {
		f.Add(strings.Replace(marked, "^", "", 1))
	}
	f.Fuzz(func(t *testing.T, text string) {
		value, mistake := newModel().run(text)
		if mistake != nil {
			require.NotEmpty(t, mistake.Message)
			require.NotContains(t, mistake.Message, "cannot be read from here on")
			return
		}
		tree, _ := expr.Parse(text, columnOf)
		again, mistake := newModel().run(tree.String())
		if mistake == nil || !strings.Contains(mistake.Message, "at most") {
			require.Nil(t, mistake)
			require.Equal(t, value, again)
		}
	})
}
