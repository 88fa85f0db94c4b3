package source

import (
	"slices"
	"strings"
	"unicode"

	"abasim.example/abasim/model/diag"
	"abasim.example/abasim/model/grammar"
)

// conformTo checks a tree against its shape, and returns one that later stages can trust. A wrong value becomes
// Refused. A misspelt key is corrected and any other unknown key dropped, so that one slip gives one error.
func conformTo(n *Node, shape *grammar.Shape, errs *diag.List) *Node {
	return conformer{errs}.value("the model", n, shape)
}

type conformer struct{ errs *diag.List }

func (c conformer) value(owner string, n *Node, shape *grammar.Shape) *Node {
	switch {
	case n.Kind == Refused, n.Kind == Empty && shape.Empty:
		return n
	case n.Kind == Scalar && shape.Scalar && (n.IsText || strings.TrimSpace(n.Text) != ""):
		return n
	case n.Kind == Scalar && shape.Empty && !shape.Scalar && (n.Text == "null" || n.Text == "~"):
		return &Node{Pos: n.Pos}
	case n.Kind == List && shape.Items != nil:
		list := &Node{Kind: List, Pos: n.Pos, Items: make([]*Node, len(n.Items))}
		for i, item := range n.Items {
			list.Items[i] = c.value("an item of "+owner, item, shape.Items)
		}
		return list
	case n.Kind == Mapping && shape.Step:
		return c.step(n)
	case n.Kind == Mapping && shape.Items != nil && shape.Items.Step && n.Get("go") == nil:
		c.errs.Add(n.Pos, "%s needs a list of steps", owner).Suggest("begin each step with `- `")
		return refused(n.Pos)
	case listsTimes(n) && (!shape.IsMapping() || shape.Under(n.Entries[0].Key.Text) == nil):
		c.errs.Add(n.Pos, "%s cannot list times itself", owner).
			Suggest("a value that changes with time is a schedule: write `schedules: {shift: {at: %s, period: 1d}}` at the top of the file, and use `shift`", n)
		return refused(n.Pos)
	case n.Kind == Mapping && shape.IsMapping():
		return c.mapping(n, shape, nil)
	case n.Kind == Empty:
		c.errs.Add(n.Pos, "%s has no value", owner).Suggest("give it %s, or remove it", shape.Want)
		return refused(n.Pos)
	}
	d := c.errs.Add(n.Pos, "%s must be %s", owner, shape.Want)
	if key, rest, found := strings.Cut(n.Text, ":"); found && IsName(key) {
		d.Suggest("put a space after the colon: `%s: %s`", key, rest)
	} else if grammar.VerbNamed(n.Text) != nil && shape.Step {
		d.Suggest("write `%s:` with a colon", n.Text)
	}
	return refused(n.Pos)
}

// listsTimes reports whether n is a mapping whose keys are all like 06:00 or 8h.
func listsTimes(n *Node) bool {
	return len(n.Entries) > 0 && !slices.ContainsFunc(n.Keys(), func(key string) bool { return key == "" || !unicode.IsDigit(rune(key[0])) })
}

// mapping checks each entry. verb is the step's, if the mapping is one.
func (c conformer) mapping(n *Node, shape *grammar.Shape, verb *grammar.Verb) *Node {
	checked := &Node{Kind: Mapping, Pos: n.Pos, Entries: make([]Entry, 0, len(n.Entries))}
	for _, e := range n.Entries {
		key := e.Key
		if shape.Under(key.Text) == nil {
			if c.errs.Full() {
				continue
			}
			if key = c.unknown(key, n, shape, verb); key == nil {
				continue
			}
		} else if !c.wellNamed(key, shape.Naming) {
			continue
		}
		checked.Entries = append(checked.Entries, Entry{key, c.value("`"+key.Text+"`", e.Value, shape.Under(key.Text))})
	}
	return checked
}

// unknown reports a key, and returns the one that was meant if that is plain.
func (c conformer) unknown(key, in *Node, shape *grammar.Shape, verb *grammar.Verb) *Node {
	if verb != nil {
		if takers := verbsWithOption(key.Text); takers != nil {
			c.errs.Add(key.Pos, "`%s` has no option `%s`", verb.Name, key.Text).
				Suggest("it is an option of: %s", strings.Join(takers, ", "))
			return nil
		}
	}
	d := c.errs.Add(key.Pos, "unknown key `%s`", key.Text)
	switch {
	case shape == grammar.Agent && key.Text == "params":
		d.Suggest("params stand at the top of the file or in a type; give a type's params under `with`")
	case shape == grammar.Agent && grammar.File.Fixed(key.Text) != nil:
		d.Suggest("`%s` belongs at the top of the file", key.Text)
	case shape == grammar.File && grammar.Agent.Fixed(key.Text) != nil:
		d.Suggest("`%s` belongs to an agent under `agents`", key.Text)
	default:
		d.SuggestAmong(key.Text, shape.KeyNames())
		return corrected(key, in, shape.KeyNames())
	}
	return nil
}

func corrected(key, in *Node, candidates []string) *Node {
	meant := diag.Closest(key.Text, candidates)
	if meant == "" || in.Get(meant) != nil {
		return nil
	}
	return &Node{Kind: Scalar, Pos: key.Pos, Text: meant}
}

func verbsWithOption(option string) (verbs []string) {
	for _, v := range grammar.Verbs {
		if slices.ContainsFunc(v.Options, func(k grammar.Key) bool { return k.Name == option }) {
			verbs = append(verbs, v.Name)
		}
	}
	return verbs
}

func (c conformer) step(n *Node) *Node {
	var verb *grammar.Verb
	for _, e := range n.Entries {
		if found := grammar.VerbNamed(e.Key.Text); found != nil && verb != nil {
			c.errs.Add(e.Key.Pos, "a step has one verb, and this one has `%s` and `%s`", verb.Name, found.Name).
				Suggest("begin a new step with `- %s:`", found.Name)
			return refused(n.Pos)
		} else if found != nil {
			verb = found
		}
	}
	if verb != nil {
		return c.mapping(n, verb.StepShape(), verb)
	}
	for _, e := range n.Entries {
		if verbsWithOption(e.Key.Text) == nil {
			c.errs.Add(e.Key.Pos, "unknown verb `%s`", e.Key.Text).Suggestion = verbHint(e.Key.Text)
			return refused(n.Pos)
		}
	}
	c.errs.Add(n.Pos, "this step has options but no verb").
		Suggest("an option belongs to the step above it: remove the `-`, and line it up with the verb")
	return refused(n.Pos)
}

// verbHint suggests a verb for a slip, or for the word that another simulator uses.
func verbHint(word string) string {
	meant := map[string]string{
		"seize": "acquire", "advance": "hold", "delay": "hold", "sleep": "hold", "send": "notice", "call": "request",
		"return": "respond", "get": "take", "loop": "repeat", "interrupt": "break", "assign": "set",
	}[word]
	if meant == "" {
		meant = diag.Closest(word, grammar.VerbNames())
	}
	if meant == "" {
		return "the verbs are: " + strings.Join(grammar.VerbNames(), ", ")
	}
	return "did you mean `" + meant + "`?"
}

func (c conformer) wellNamed(key *Node, naming grammar.Naming) bool {
	if naming == grammar.Names && !IsName(key.Text) || naming == grammar.Labels && !IsLabel(key.Text) {
		c.errs.Add(key.Pos, "%q cannot be a name", key.Text).
			Suggest("use letters, digits and `_`, beginning with a letter")
		return false
	}
	return true
}

// IsName reports whether an expression can use text as a name.
func IsName(text string) bool {
	for i, r := range text {
		if r != '_' && !unicode.IsLetter(r) && (i == 0 || !unicode.IsDigit(r)) {
			return false
		}
	}
	return text != ""
}

// IsLabel reports whether text is a name, but for hyphens or a leading digit.
func IsLabel(text string) bool { return text != "" && IsName("_"+strings.ReplaceAll(text, "-", "_")) }
