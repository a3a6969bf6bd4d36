package config

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"go.yaml.in/yaml/v4"
)

// maxValues bounds the work that aliases can multiply.
const maxValues = 20_000

// field is a place for a value, with the rules that its struct tag gives: min, max, oneof, text and keys.
type field struct {
	key   string
	value reflect.Value
	rules reflect.StructTag
}

// decodeInto lays the document over target, a pointer to a struct of defaults.
// The library's own decoding will not do: it rounds, drops tags and zeroes defaults without a word.
func (d *document) decodeInto(target any) error {
	if d.root == nil {
		return nil
	}
	return d.decode(d.root, field{value: reflect.ValueOf(target).Elem()})
}

func (d *document) decode(node *yaml.Node, f field) error {
	d.lineOf[f.key] = node.Line
	if d.visited++; d.visited > maxValues {
		return &Error{d.file, node.Line, fmt.Sprintf("the file holds more than %d values", maxValues), "shorten it"}
	}
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	if node.Style&yaml.TaggedStyle != 0 || !d.isJSON && node.Kind == yaml.ScalarNode && strings.HasPrefix(d.textAt(node), "!") {
		return d.fault(f.key, "YAML drops a word that starts with !", quoteMend)
	}
	switch kind := f.value.Kind(); {
	case isNull(node) && node.Value == "~" && kind == reflect.String:
		return d.fault(f.key, "a bare ~ means no value in YAML", "write '~' for your home folder, or remove the key")
	case isNull(node):
		return nil
	case kind == reflect.Slice:
		return d.decodeList(node, f)
	case kind == reflect.Map, kind == reflect.Struct && f.value.Type() != reflect.TypeFor[WorkHours]():
		return d.decodeMapping(node, f)
	case node.Kind != yaml.ScalarNode:
		return d.fault(f.key, "takes one value, not a list or keys", "if the brackets or the colon belong to the value, "+quoteMend)
	}
	if bad := d.decodeScalar(node, f); bad != nil {
		return d.fault(f.key, bad.problem, bad.mend)
	}
	return nil
}

func (d *document) decodeList(node *yaml.Node, f field) error {
	if node.Kind != yaml.SequenceNode {
		return d.fault(f.key, "takes a list", `write [first, second], or start each item on its own line with "- "`)
	}
	f.value.Set(reflect.MakeSlice(f.value.Type(), len(node.Content), len(node.Content)))
	for i, child := range node.Content {
		item := field{fmt.Sprintf("%s[%d]", f.key, i), f.value.Index(i), f.rules}
		if repo, ok := item.value.Addr().Interface().(*Repo); ok && d.file != exampleFile {
			*repo = defaults().repo
		}
		if err := d.decode(child, item); err != nil {
			return err
		}
		if isNull(child) {
			return d.fault(item.key, "is empty", "give it a value or remove it")
		}
	}
	return nil
}

func (d *document) decodeMapping(node *yaml.Node, f field) error {
	if node.Kind != yaml.MappingNode {
		return d.fault(f.key, "expected keys with values", `write each as "key: value", with a space after the colon`)
	}
	if err := d.decodeMerges(node, f); err != nil {
		return err
	}
	seen := map[string]int{}
	for pair := range slices.Chunk(node.Content, 2) {
		name, line := pair[0].Value, pair[0].Line
		if first, repeated := seen[name]; repeated {
			return &Error{d.file, line, fmt.Sprintf("%q is already set on line %d", name, first), "keep one of the two"}
		}
		seen[name] = line
		if pair[0].Tag == "!!merge" {
			continue
		}
		child, bad := f.child(name)
		if bad != nil {
			return &Error{d.file, line, bad.problem, bad.mend}
		}
		if err := d.decode(pair[1], child); err != nil {
			return err
		}
		d.lineOf[child.key] = line
		if f.value.Kind() == reflect.Map {
			f.value.SetMapIndex(reflect.ValueOf(name), child.value)
		}
	}
	return nil
}

// decodeMerges applies "<<: *anchor", which the mapping's own keys then override.
func (d *document) decodeMerges(node *yaml.Node, f field) error {
	for pair := range slices.Chunk(node.Content, 2) {
		if pair[0].Tag == "!!merge" {
			if err := d.decode(pair[1], f); err != nil {
				return err
			}
		}
	}
	return nil
}

// child is the place for one key of a struct or a map.
func (f field) child(name string) (field, *flaw) {
	key := strings.TrimPrefix(f.key+"."+name, ".")
	if f.value.Kind() == reflect.Map {
		if f.value.IsNil() {
			f.value.Set(reflect.MakeMap(f.value.Type()))
		}
		return field{key, reflect.New(f.value.Type().Elem()).Elem(), f.rules}, checkText(f.rules.Get("keys"), name)
	}
	var known []string
	for member, value := range f.value.Fields() {
		switch tag, _, _ := strings.Cut(member.Tag.Get("yaml"), ","); tag {
		case "-":
		case name:
			return field{key, value, member.Tag}, nil
		default:
			known = append(known, tag)
		}
	}
	return field{}, &flaw{fmt.Sprintf("unknown key %q", key), suggest(name, known)}
}

// suggest names the choice that was probably meant, or else all of them.
func suggest(typed string, choices []string) string {
	typed = strings.ToLower(typed[:min(len(typed), 80)])
	best, least := "", max(2, len(typed)/3)+1
	for _, choice := range choices {
		distance := levenshtein.ComputeDistance(typed, strings.ToLower(choice))
		if len(typed) > 3 && strings.HasPrefix(choice, typed) {
			distance = min(distance, 2)
		}
		if distance < least {
			best, least = choice, distance
		}
	}
	if best != "" {
		return fmt.Sprintf("did you mean %q?", best)
	}
	return "use one of: " + strings.Join(choices, ", ")
}
