package page

import (
	"fmt"
	"go/token"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/golden"

	"dsh-dbhub-live/internal/app"
	"dsh-dbhub-live/internal/registry"
	"dsh-dbhub-live/internal/result"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/transport"
	"dsh-dbhub-live/internal/view"
)

func TestTheShimAndTheBrowserHaveTheTypesOfTheBinary(t *testing.T) {
	t.Parallel()
	generated, err := filepath.Abs("../../../npm/host/binary-operations.ts")
	assert.NilError(t, err)
	golden.Assert(t, typeScript(page{app: &app.App{}}.table()), generated)
}

func typeScript(operations []operation) string {
	declared := declarations{}
	var names, signatures string
	for _, op := range operations {
		names += fmt.Sprintf("  %q,\n", op.Name)
		request, reply := declared.name(op.request), declared.name(op.reply)
		signatures += fmt.Sprintf("  %s: { request: Partial<%s>; reply: %s };\n", op.Name, request, reply)
	}
	declared.name(reflect.TypeFor[view.View]())
	declared.name(reflect.TypeFor[transport.Question]())
	text := "// Generated from go/internal/page by `go test -C go ./internal/page -update`. Do not edit.\n\n" +
		fmt.Sprintf("export const viewVersion = %d;\n\n", view.Version) +
		"export const binaryOperations = [\n" + names + "] as const;\n\n" +
		"export interface BinaryOperations {\n" + signatures + "}\n"
	for _, name := range slices.Sorted(maps.Keys(declared)) {
		text += "\n" + declared[name]
	}
	return text
}

// declarations holds TypeScript interfaces by name.
type declarations map[string]string

var specialTypes = map[reflect.Type]string{
	reflect.TypeFor[nothing]():       "Record<string, never>",
	reflect.TypeFor[[]*string]():     "(string | null)[]",
	reflect.TypeFor[time.Time]():     "string",
	reflect.TypeFor[source.Access](): fmt.Sprintf("%q | %q | %q", source.ReadOnly, source.Ask, source.Write),
	reflect.TypeFor[result.Event]():  fmt.Sprintf("%q | %q | %q", result.Inserted, result.Updated, result.Deleted),
	reflect.TypeFor[registry.Origin](): fmt.Sprintf("%q | %q | %q",
		registry.Declared, registry.Stored, registry.Discovered),
}

func (d declarations) name(t reflect.Type) string {
	if name, ok := specialTypes[t]; ok {
		return name
	}
	switch t.Kind() {
	case reflect.String:
		return "string"
	case reflect.Bool:
		return "boolean"
	case reflect.Int, reflect.Int64, reflect.Float64:
		return "number"
	case reflect.Pointer:
		return d.name(t.Elem())
	case reflect.Slice:
		return d.name(t.Elem()) + "[]"
	}
	name, export := strings.ToUpper(t.Name()[:1])+t.Name()[1:], ""
	if token.IsExported(t.Name()) {
		export = "export "
	}
	var fields string
	for _, field := range reflect.VisibleFields(t) {
		if key, options, _ := strings.Cut(field.Tag.Get("json"), ","); key != "" && key != "-" {
			if options != "" {
				key += "?"
			}
			fields += fmt.Sprintf("  %s: %s;\n", key, d.name(field.Type))
		}
	}
	d[name] = fmt.Sprintf("%sinterface %s {\n%s}\n", export, name, fields)
	return name
}
