package page

import (
	"flag"
	"fmt"
	"go/token"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"dsh-dbhub-live/internal/app"
	"dsh-dbhub-live/internal/registry"
	"dsh-dbhub-live/internal/source"
)

const generated = "../../../npm/host/binary-operations.ts"

var rewrite = flag.Bool("rewrite", false, "rewrite "+generated)

func TestThePageHasTheTypesOfTheOperations(t *testing.T) {
	want := typeScript(page{app: &app.App{}}.table())
	if *rewrite {
		if err := os.WriteFile(generated, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, _ := os.ReadFile(generated); strings.ReplaceAll(string(got), "\r", "") != want {
		t.Errorf("%s is out of date. Run: go test -C go ./internal/page -rewrite", generated)
	}
}

func typeScript(operations []operation) string {
	declared := declarations{}
	var names, signatures string
	for _, op := range operations {
		names += fmt.Sprintf("  %q,\n", op.Name)
		signatures += fmt.Sprintf("  %s: { request: Partial<%s>; reply: %s };\n", op.Name, declared.name(op.request), declared.name(op.reply))
	}
	text := "// Generated from go/internal/page by `go test -C go ./internal/page -rewrite`. Do not edit.\n\n" +
		"export const binaryOperations = [\n" + names + "] as const;\n\nexport interface BinaryOperations {\n" + signatures + "}\n"
	for _, name := range slices.Sorted(maps.Keys(declared)) {
		text += "\n" + declared[name]
	}
	return text
}

// declarations holds TypeScript interfaces by name.
type declarations map[string]string

var specialTypes = map[reflect.Type]string{
	reflect.TypeFor[nothing]():         "Record<string, never>",
	reflect.TypeFor[time.Time]():       "string",
	reflect.TypeFor[source.Access]():   fmt.Sprintf("%q | %q | %q", source.ReadOnly, source.Ask, source.Write),
	reflect.TypeFor[registry.Origin](): fmt.Sprintf("%q | %q | %q", registry.Declared, registry.Stored, registry.Discovered),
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
	case reflect.Int, reflect.Int64:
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
