package discover

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v3"
)

const (
	// Aliases let a few lines of YAML stand for billions of values, or for themselves.
	maxTreeValues   = 50_000
	maxTreeDepth    = 32
	maxJSONBrackets = 10_000

	causeTooMany = "the file nests too deeply or expands to too many values, so it was not read."
)

// tree is a YAML or JSON value in the file's order. A scalar keeps its text as
// written, so that the password 0123 does not become 83.
type tree struct {
	// key is empty for an item of a list.
	key, text string
	children  []tree
}

// get returns the last child with the key, or the zero tree.
func (t tree) get(key string) tree {
	for _, child := range slices.Backward(t.children) {
		if child.key == key {
			return child
		}
	}
	return tree{}
}

// keys lists each key of a mapping once.
func (t tree) keys() []string {
	var keys []string
	seen := map[string]bool{}
	for _, child := range t.children {
		if !seen[child.key] {
			keys, seen[child.key] = append(keys, child.key), true
		}
	}
	return keys
}

// overlay joins mappings so that a later one's keys win.
func overlay(layers ...tree) tree {
	var joined tree
	for _, layer := range layers {
		joined.children = append(joined.children, layer.children...)
	}
	return joined
}

// items reads a setting that is either one value or a list.
func (t tree) items() []tree {
	if t.text != "" {
		return []tree{t}
	}
	return t.children
}

// yamlDocuments parses text, which came from file. The parser's own message would quote it.
func (p *project) yamlDocuments(file, text string) []tree {
	var documents []tree
	builder := treeBuilder{valuesLeft: maxTreeValues}
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return documents
		case err != nil:
			line := 1
			_, _ = fmt.Sscanf(err.Error(), "yaml: line %d:", &line) // The first line is not named.
			p.report(file, "the file is not valid YAML near line %d. Correct it.", line)
			return nil
		}
		for _, root := range document.Content {
			documents = append(documents, builder.build(root, 0))
		}
		if builder.valuesLeft < 0 {
			p.report(file, causeTooMany)
			return nil
		}
	}
}

type treeBuilder struct{ valuesLeft int }

func (b *treeBuilder) build(node *yaml.Node, depth int) tree {
	if b.valuesLeft--; b.valuesLeft < 0 || depth > maxTreeDepth {
		b.valuesLeft = -1
		return tree{}
	}
	var built tree
	switch node.Kind {
	case yaml.AliasNode:
		return b.build(node.Alias, depth+1)
	case yaml.MappingNode:
		built.children = b.entries(node, depth)
	case yaml.SequenceNode:
		for _, item := range node.Content {
			built.children = append(built.children, b.build(item, depth+1))
		}
	default:
		if node.Tag != "!!null" {
			built.text = node.Value
		}
	}
	return built
}

// entries puts what << merges in before a mapping's own entries, which thereby win.
func (b *treeBuilder) entries(mapping *yaml.Node, depth int) []tree {
	var merged, own []tree
	for pair := range slices.Chunk(mapping.Content, 2) {
		value := b.build(pair[1], depth+1)
		switch {
		case pair[0].Tag != "!!merge":
			value.key = pair[0].Value
			own = append(own, value)
		case pair[1].Kind == yaml.SequenceNode:
			for _, parent := range slices.Backward(value.children) {
				merged = append(merged, parent.children...)
			}
		default:
			merged = append(merged, value.children...)
		}
	}
	return append(merged, own...)
}

// jsonTree reads JSON that may have comments and trailing commas.
func (p *project) jsonTree(file string) tree {
	text := p.text(file)
	if strings.TrimSpace(text) == "" {
		return tree{}
	}
	// The parser recurses without a limit, and a stack overflow would end the process.
	if strings.Count(text, "[")+strings.Count(text, "{") > maxJSONBrackets {
		p.report(file, causeTooMany)
		return tree{}
	}
	// The parser wants a closing comment to end in a line break.
	value, err := hujson.Parse([]byte(text + "\n"))
	if err != nil {
		p.report(file, "the file is not valid JSON. Correct it.")
	}
	return fromJSON(value, 0)
}

func fromJSON(value hujson.Value, depth int) tree {
	var built tree
	if depth > maxTreeDepth {
		return built
	}
	switch value := value.Value.(type) {
	case hujson.Literal:
		if value.Kind() != 'n' {
			built.text = value.String()
		}
	case *hujson.Array:
		for _, item := range value.Elements {
			built.children = append(built.children, fromJSON(item, depth+1))
		}
	case *hujson.Object:
		for _, member := range value.Members {
			child := fromJSON(member.Value, depth+1)
			child.key = fromJSON(member.Name, depth).text
			built.children = append(built.children, child)
		}
	}
	return built
}
