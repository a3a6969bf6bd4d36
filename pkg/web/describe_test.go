package web

import (
	"cmp"
	"encoding"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	"pawl/pkg/patch"
	"pawl/pkg/task"
)

// object is a JSON object of the OpenAPI file.
type object = map[string]any

// describer derives, from the routes' Go types, the OpenAPI file and the types that the browser's code is checked against.
type describer struct {
	types   map[string]reflect.Type
	schemas object
	scripts map[string]string
}

func allRoutes() []route { return slices.Concat(routes(), sessionRoutes(nil)) }

func describe() (openAPI, typeScript string) {
	d := describer{map[string]reflect.Type{}, object{}, map[string]string{}}
	paths, gets, posts := map[string]object{}, "", ""
	for _, rt := range allRoutes() {
		if paths[rt.path] == nil {
			paths[rt.path] = object{}
		}
		paths[rt.path][strings.ToLower(rt.method)] = d.operation(rt)
		if _, out := d.shape(rt.out); rt.method == http.MethodGet {
			gets += fmt.Sprintf("  %q: %s;\n", rt.path, out)
		} else {
			_, in := d.shape(rt.in)
			posts += fmt.Sprintf("  %q: { in: %s; out: %s };\n", rt.path, in, out)
		}
	}
	failure, _ := d.shape(reflect.TypeFor[problem]())
	typeScript = "// Written by `go test ./pkg/web -run OpenAPI -update`.\n\nexport interface Gets {\n" + gets + "}\n\nexport interface Posts {\n" + posts + "}\n\n"
	for _, name := range slices.Sorted(maps.Keys(d.scripts)) {
		typeScript += fmt.Sprintf("export type %s = %s;\n", name, d.scripts[name])
	}
	return fmt.Sprintf(document, lines(paths), compact(content("application/json", failure)), lines(d.schemas)), typeScript
}

const document = `{
  "openapi": "3.1.0",
  "info": {"title": "Pawl", "version": "1", "description": "The API of pawl serve."},
  "servers": [{"url": "/api/v1"}],
  "security": [{"token": []}, {"session": []}],
  "paths": {
%s
  },
  "components": {
    "securitySchemes": {
      "token": {"type": "http", "scheme": "bearer", "description": "From pawl token create."},
      "session": {"type": "apiKey", "in": "header", "name": "X-CSRF-Token", "description": "From /login, together with the cookie that it sets."}
    },
    "responses": {
      "Failure": {"description": "400 wrong request, 401 not signed in, 403 cross-site, 404 no such thing, 409 stale or busy, 413 body over 1 MiB, 421 unknown host name, 422 could not be done, 429 too many wrong passwords, 503 faulty configuration.", "content": %s}
    },
    "schemas": {
%s
    }
  }
}
`

func compact(value any) []byte {
	data, _ := json.Marshal(value)
	return data
}

// lines writes an object's members one to a line, so that a change shows as a small diff.
func lines[V any](members map[string]V) string {
	var list []string
	for _, name := range slices.Sorted(maps.Keys(members)) {
		list = append(list, fmt.Sprintf("      %q: %s", name, compact(members[name])))
	}
	return strings.Join(list, ",\n")
}

func content(kind string, schema object) object { return object{kind: object{"schema": schema}} }

var pathParam = regexp.MustCompile(`{(\w+)}`)

func (d describer) operation(rt route) object {
	params := []object{}
	for _, match := range pathParam.FindAllStringSubmatch(rt.path, -1) {
		params = append(params, object{"name": match[1], "in": "path", "required": true, "schema": object{"type": "string"}})
	}
	for _, p := range rt.query {
		params = append(params, object{"name": p.name, "in": "query", "description": p.about, "schema": object{"type": p.kind}})
	}
	out, _ := d.shape(rt.out)
	done := object{"description": "Done.", "content": content("application/json", out)}
	if rt.path == "/events" {
		done = object{"description": "The data of each unnamed event is an Event.", "content": content("text/event-stream", object{"type": "string"})}
	}
	op := object{"summary": rt.summary, "parameters": params, "responses": object{"200": done, "default": object{"$ref": "#/components/responses/Failure"}}}
	if rt.in != nil && rt.in != reflect.TypeFor[none]() {
		in, _ := d.shape(rt.in)
		op["requestBody"] = object{"required": true, "content": content("application/json", in)}
	}
	if rt.path == "/login" {
		op["security"] = []object{}
	}
	return op
}

var enums = map[reflect.Type]any{
	reflect.TypeFor[task.State]():       task.States,
	reflect.TypeFor[task.Mode]():        task.Modes,
	reflect.TypeFor[task.EventKind]():   []task.EventKind{task.EventState, task.EventStep, task.EventFailed, task.EventNote, task.EventAsk},
	reflect.TypeFor[task.Supervision](): []task.Supervision{task.SuperviseAll, task.SuperviseCommands},
	reflect.TypeFor[task.ToolKind]():    []task.ToolKind{task.ToolRead, task.ToolEdit, task.ToolCommand, task.ToolQuestion, task.ToolOther},
	reflect.TypeFor[patch.Kind]():       []patch.Kind{patch.Context, patch.Added, patch.Removed, patch.Hunk, patch.Note},
}

// shape returns a type's JSON Schema and its TypeScript.
func (d describer) shape(t reflect.Type) (object, string) {
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[json.RawMessage]():
		return object{"type": "object"}, "object"
	case t == reflect.TypeFor[time.Time]():
		return object{"type": "string", "format": "date-time"}, "string"
	case enums[t] != nil || kind == reflect.Struct:
		return d.named(t)
	case kind == reflect.Pointer:
		schema, script := d.shape(t.Elem())
		return object{"anyOf": []object{schema, {"type": "null"}}}, script + " | null"
	case kind == reflect.String || t.Implements(reflect.TypeFor[encoding.TextMarshaler]()):
		return object{"type": "string"}, "string"
	case kind == reflect.Slice:
		schema, script := d.shape(t.Elem())
		return object{"type": []string{"array", "null"}, "items": schema}, script + "[] | null"
	case kind == reflect.Map:
		schema, script := d.shape(t.Elem())
		return object{"type": "object", "additionalProperties": schema}, "Record<string, " + script + ">"
	case kind == reflect.Bool:
		return object{"type": "boolean"}, "boolean"
	case kind == reflect.Float64:
		return object{"type": "number"}, "number"
	}
	return object{"type": "integer"}, "number"
}

func (d describer) named(t reflect.Type) (object, string) {
	name := strings.ToUpper(t.Name()[:1]) + t.Name()[1:]
	switch known := d.types[name]; {
	case known != nil && known != t:
		panic(fmt.Sprintf("%s and %s would have one name in the OpenAPI file", known, t))
	case known == nil && enums[t] != nil:
		d.types[name], d.schemas[name] = t, object{"type": "string", "enum": enums[t]}
		d.scripts[name] = strings.ReplaceAll(strings.Trim(string(compact(enums[t])), "[]"), ",", " | ")
	case known == nil:
		d.types[name] = t
		d.schemas[name], d.scripts[name] = d.members(t)
	}
	return object{"$ref": "#/components/schemas/" + name}, name
}

func (d describer) members(t reflect.Type) (object, string) {
	properties, required, script := object{}, []string{}, "{"
	for _, field := range fieldsOf(t) {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "-" || !field.IsExported() {
			continue
		}
		name = cmp.Or(name, field.Name)
		schema, member := d.shape(field.Type)
		if properties[name] = schema; options == "" {
			required = append(required, name)
			script += fmt.Sprintf(" %s: %s;", name, member)
		} else {
			script += fmt.Sprintf(" %s?: %s;", name, strings.TrimSuffix(member, " | null"))
		}
	}
	return object{"type": "object", "properties": properties, "required": required, "additionalProperties": false}, script + " }"
}

// fieldsOf spreads out embedded structs, as JSON does.
func fieldsOf(t reflect.Type) (fields []reflect.StructField) {
	for field := range t.Fields() {
		if field.Anonymous && field.Tag.Get("json") == "" {
			fields = append(fields, fieldsOf(field.Type)...)
		} else {
			fields = append(fields, field)
		}
	}
	return fields
}
