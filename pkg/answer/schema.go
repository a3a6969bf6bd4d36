package answer

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/google/jsonschema-go/jsonschema"
)

// shape reads one type of answer, whose object has the given key.
type shape[T any] struct {
	key    string
	schema func() (*jsonschema.Resolved, error)
}

func shapeOf[T any](key string) shape[T] {
	return shape[T]{key, sync.OnceValues(func() (*jsonschema.Resolved, error) {
		schema, err := jsonschema.For[T](nil)
		if err != nil {
			return nil, err
		}
		return schema.Resolve(nil)
	})}
}

func (s shape[T]) find(text string) (answer T, err error) {
	found, err := objects(text, s.key)
	if err != nil {
		return answer, err
	}
	return s.decode(found[len(found)-1])
}

func (s shape[T]) decode(object string) (answer T, err error) {
	if err := json.Unmarshal([]byte(object), new(json.RawMessage)); err != nil {
		near := object
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			near = object[:min(int(syntax.Offset), len(object))]
		}
		return answer, fmt.Errorf("the JSON is not valid: %w, at the end of %q; send strict JSON, with no comments or trailing commas",
			err, near[max(0, len(near)-60):])
	}
	value, err := readValue(json.NewDecoder(strings.NewReader(object)))
	if err != nil {
		return answer, err
	}
	schema, err := s.schema()
	if err != nil {
		return answer, err
	}
	if err := schema.Validate(value); err != nil {
		return answer, explain(err)
	}
	data, err := json.Marshal(value)
	if err != nil {
		return answer, err
	}
	err = json.Unmarshal(data, &answer)
	return answer, err
}

// readValue reads valid JSON. A null member counts as absent, and a repeated key is an error, not an override.
func readValue(decoder *json.Decoder) (any, error) {
	token, err := decoder.Token()
	if _, nested := token.(json.Delim); !nested {
		return token, err
	}
	isObject := token == json.Delim('{')
	list, members, seen := []any{}, map[string]any{}, map[string]bool{}
	for decoder.More() {
		var key string
		if isObject {
			name, _ := decoder.Token()
			if key, _ = name.(string); seen[key] {
				return nil, fmt.Errorf("one object has the key %.60q twice; give it once", key)
			}
			seen[key] = true
		}
		switch value, err := readValue(decoder); {
		case err != nil:
			return nil, err
		case !isObject:
			list = append(list, value)
		case value != nil:
			members[key] = value
		}
	}
	if _, err = decoder.Token(); isObject {
		return members, err
	}
	return list, err
}

// explain keeps the innermost place and the cause of the validator's long message.
func explain(err error) error {
	place := "root"
	for inner := errors.Unwrap(err); inner != nil; err, inner = inner, errors.Unwrap(inner) {
		if rest, found := strings.CutPrefix(err.Error(), "validating "); found {
			place, _, _ = strings.Cut(rest, ": ")
		}
	}
	place = strings.TrimPrefix(strings.NewReplacer("/properties/", ".", "/items", "[]").Replace(place), ".")
	cause := err.Error()
	if len(cause) > 300 {
		cause = strings.ToValidUTF8(cause[:150]+" ... "+cause[len(cause)-150:], "")
	}
	return fmt.Errorf("the JSON has the wrong shape at %s: %s; use exactly the keys and types that were asked for", place, cause)
}

// faults collects what is wrong, so that one repair can mend it all.
type faults []error

const maxFaults = 12

func (f *faults) add(format string, args ...any) {
	if len(*f) < maxFaults {
		*f = append(*f, fmt.Errorf(format, args...))
	}
}

func (f *faults) err() error { return errors.Join(*f...) }

// line trims a one-line value and checks it.
func (f *faults) line(what string, text *string) {
	*text = strings.TrimSpace(*text)
	if *text == "" || utf8.RuneCountInString(*text) > MaxTitle || strings.ContainsFunc(*text, breaksLine) {
		f.add("%s must be one line of 1 to %d characters", what, MaxTitle)
	}
}

func breaksLine(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) }

// prose trims a longer value and checks it.
func (f *faults) prose(what string, text *string, required bool) {
	*text = strings.TrimSpace(strings.ReplaceAll(*text, "\x00", ""))
	if required && *text == "" {
		f.add("%s is empty; write it", what)
	} else if utf8.RuneCountInString(*text) > MaxText {
		f.add("%s is longer than %d characters; shorten it", what, MaxText)
	}
}
