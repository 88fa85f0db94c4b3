package source

import (
	"regexp"
	"sort"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	encodings "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
	"gopkg.in/yaml.v3"

	"abasim.example/abasim/model/diag"
)

// decode turns a file's bytes into text with plain line ends. Bytes that are no text become U+FFFD.
func decode(data []byte) string {
	decoder := transform.Chain(encodings.BOMOverride(encodings.UTF8.NewDecoder()), norm.NFC)
	text, _, _ := transform.Bytes(decoder, data) // these decoders replace what they cannot read, and never fail
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text))
}

// checkCharacters refuses characters that YAML would misread or report at the wrong line, and blanks the lines
// that hold only white space.
func (p *parser) checkCharacters() bool {
	before := p.errs.Reports()
	for i, line := range p.lines {
		at := func(offset int) diag.Pos { return p.pos(i+1, utf8.RuneCountInString(line[:offset])+1) }
		if offset := strings.IndexFunc(line, isNotText); offset >= 0 {
			r, _ := utf8.DecodeRuneInString(line[offset:])
			if p.lines[0] == "abasim snapshot" {
				p.errs.Add(p.pos(1, 1), "this is a snapshot, not a model").Suggest("go on from it with `abasim run --resume FILE`")
			} else if r == utf8.RuneError || r == 0 {
				p.errs.Add(at(offset), "this is not UTF-8 text").Suggest("save the file as UTF-8")
			} else {
				p.errs.Add(at(offset), "the control character %U cannot be in a model", r).Suggest("delete it")
			}
			return false
		}
		content := strings.TrimLeftFunc(line, isBlank)
		if content == "" || content[0] == '#' && !strings.HasPrefix(line, strings.Repeat(" ", len(line)-len(content))) {
			p.lines[i] = ""
		} else if offset, r := oddSpace(line); offset >= 0 {
			p.errs.Add(at(offset), "%s (%U) stands where YAML needs an ordinary space", spaceName(r), r).
				Suggest("replace it with a space")
		}
	}
	return p.errs.Reports() == before
}

func isNotText(r rune) bool {
	return r == utf8.RuneError || r != '\t' && unicode.IsControl(r) || r == '\u2028' || r == '\u2029'
}

func isBlank(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' }

// oddSpace finds a blank other than a space or tab in a line's indent, or after its dashes or first key.
func oddSpace(line string) (offset int, found rune) {
	inKey, afterKey := false, false
	for i, r := range line {
		switch {
		case r > unicode.MaxASCII && isBlank(r) && !inKey:
			return i, r
		case afterKey:
			return -1, 0
		case r == ':':
			inKey, afterKey = false, true
		case r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r):
			inKey = true
		case inKey || r != ' ' && r != '-':
			return -1, 0
		}
	}
	return -1, 0
}

func spaceName(r rune) string {
	if r == '\u00a0' || r == '\u202f' {
		return "a no-break space"
	}
	return "an unusual space"
}

func (p *parser) explainTag(at diag.Pos, written string) {
	d := p.errs.Add(at, "YAML reads a value that begins with `!` as a tag")
	if rest := strings.TrimLeft(written, "! "); !strings.HasPrefix(written, "!!") && rest != "" {
		operand, _, _ := strings.Cut(rest, " #")
		d.Suggest("write `not %s`", strings.TrimRight(operand, "} "))
	} else {
		d.Suggest("a model needs no tags; put text in single quotes")
	}
}

// openBrackets counts those that a plain scalar opens, less those that it closes.
func openBrackets(y *yaml.Node) int {
	if y.Kind != yaml.ScalarNode || y.Style != 0 {
		return 0
	}
	return strings.Count(y.Value, "(") - strings.Count(y.Value, ")")
}

func (p *parser) explainSplitCall(first *yaml.Node) {
	p.errs.Add(p.pos(first.Line, first.Column), "YAML splits this expression at its comma, because it stands inside {…} or […]").
		Suggest("put the expression in double quotes, or write it in block style, on a line of its own")
}

// splitItem reports a call that YAML has cut in two inside […].
func (p *parser) splitItem(y *yaml.Node) bool {
	for i, part := range y.Content[:max(len(y.Content)-1, 0)] {
		if part.Kind == yaml.MappingNode && len(part.Content) == 2 && y.Content[i+1].Kind == yaml.ScalarNode {
			part = part.Content[1] // as in [let: x = f(1, 2)]
		}
		if openBrackets(part) > 0 {
			p.explainSplitCall(part)
			return true
		}
	}
	return false
}

// splitValue reports a call or a decimal comma that YAML has cut up inside {…}. rest are the keys and values that
// follow the value. It returns how many of those are pieces of it.
func (p *parser) splitValue(value *yaml.Node, rest []*yaml.Node) (pieces int) {
	isPiece := func() bool {
		if pieces == len(rest) || !isEmpty(rest[pieces+1]) {
			return false
		}
		key := rest[pieces]
		return !strings.HasPrefix(p.textFrom(key.Line, key.Column), key.Value+":")
	}
	for open := openBrackets(value); open > 0 && isPiece(); pieces += 2 {
		open += openBrackets(rest[pieces])
	}
	if pieces > 0 {
		p.explainSplitCall(value)
		return pieces
	}
	for value.Kind == yaml.ScalarNode && value.Style == 0 && isPiece() && rest[pieces].Value != "" && unicode.IsDigit(rune(rest[pieces].Value[0])) {
		pieces += 2
	}
	if pieces > 0 {
		p.errs.Add(p.pos(value.Line, value.Column), "YAML splits `%s,%s` at its comma", value.Value, rest[0].Value).
			Suggest("write numbers with a decimal point and no separators")
	}
	return pieces
}

// explain reports a syntax error. The library often names the line where the enclosing block began, so the
// line is found as the end of the shortest beginning of the file that fails in the same way. The library has
// read up to the line with the index last, which is seldom far beyond.
func (p *parser) explain(err error, last int) {
	problem, from := strings.TrimPrefix(err.Error(), "yaml: "), 0
	if m := regexp.MustCompile(`^line (\d+): (.*)`).FindStringSubmatch(problem); m != nil {
		from, _ = strconv.Atoi(m[1])
		from, problem = min(max(from-1, 0), last), m[2]
	}
	failsAlike := func(end int) bool {
		_, again := readDocuments(&lineReader{lines: append(p.lines[:end+1:end+1], "")})
		return again != nil && again.Error() == err.Error()
	}
	const usualLookahead = 4
	if near := last - usualLookahead; near > from && !failsAlike(near) {
		from = near + 1
	}
	index := from + sort.Search(last-from, func(i int) bool { return failsAlike(from + i) })
	line := p.lines[index]
	content := strings.TrimLeft(line, " \t-")
	indent := line[:len(line)-len(content)]
	if tab := strings.IndexByte(indent, '\t'); tab >= 0 {
		p.errs.Add(p.pos(index+1, tab+1), "a tab cannot indent YAML").Suggest("indent with spaces")
		return
	}
	if strings.Contains(problem, "max depth") {
		p.count(p.pos(index+1, 1), 0, MaxDepth+1)
		return
	}
	p.errs.Add(p.pos(index+1, len(indent)+1), "this is not valid YAML: %s", problem).Suggestion = syntaxHint(content, problem)
}

// syntaxHint guesses what the writer of a line meant.
func syntaxHint(line, problem string) string {
	line, _, _ = strings.Cut(line, " #")
	_, value, _ := strings.Cut(line, ": ")
	matches := func(pattern, text string) bool { return regexp.MustCompile(pattern).MatchString(text) }
	switch {
	case matches(`\?.*:`, line):
		return "write `when(condition, a, b)` in place of `condition ? a : b`"
	case matches(`[{,].*\w\[`, line), matches(`^\[.*\w\[`, value):
		return "inside {…} or […], put an expression that has brackets in double quotes"
	case strings.Contains(problem, "unknown anchor"):
		return "an alias `*name` needs an anchor `&name` above it"
	case strings.Contains(problem, "',' or"):
		return "close each { and [, and separate the items with commas"
	case matches(`^['"\[(%@*>|-]`, strings.TrimSpace(value)):
		return "close each quote, and put an expression that begins with a quote, bracket or sign in double quotes"
	case strings.Contains(value, ": ") && !strings.Contains(value, "{"):
		return "write one key a line, and put a value that contains `: ` in quotes"
	}
	return "line up the keys of one mapping, and the dashes of one list; each key needs a colon and a space"
}
