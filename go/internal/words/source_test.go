package words

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"dsh-dbhub-live/internal/phrase"
)

// formats are those that one package's source gives to phrase.New, itself or through a function that passes them on.
type formats struct {
	formats []string
	// unreadable are the places where a format is not a constant.
	unreadable []string
}

// sourcePackage is a package's files, and the values of its constants by name.
type sourcePackage struct {
	name      string
	files     []*ast.File
	constants map[string]ast.Expr
}

// formatsInSource reads the product's source, by the packages' folders. A function passes a format on if it gives its
// parameter named format to another that does.
func formatsInSource(t *testing.T) map[string]formats {
	t.Helper()
	positions := token.NewFileSet()
	packages := parseProduct(t, positions)
	takers := map[string]int{"phrase.New": 0}
	for known := 0; known != len(takers); {
		known = len(takers)
		for _, pkg := range packages {
			pkg.eachFormat(takers, func(within *ast.FuncDecl, format ast.Expr) {
				if place := formatParameter(within, format); place >= 0 {
					takers[pkg.name+"."+within.Name.Name] = place
				}
			})
		}
	}

	found := map[string]formats{}
	for folder, pkg := range packages {
		var own formats
		pkg.eachFormat(takers, func(within *ast.FuncDecl, format ast.Expr) {
			if text, isConstant := pkg.evaluate(format); isConstant {
				own.formats = append(own.formats, text)
			} else if formatParameter(within, format) < 0 {
				own.unreadable = append(own.unreadable, positions.Position(format.Pos()).String())
			}
		})
		pkg.eachFormat(map[string]int{"phrase.Count": 1}, func(_ *ast.FuncDecl, noun ast.Expr) {
			text, isConstant := pkg.evaluate(noun)
			if !isConstant {
				own.unreadable = append(own.unreadable, positions.Position(noun.Pos()).String())
				return
			}
			for _, n := range []int{1, 2} {
				phrase.Count(n, text).Word(func(format string) string {
					own.formats = append(own.formats, format)
					return format
				})
			}
		})
		slices.Sort(own.formats)
		own.formats = slices.Compact(own.formats)
		found[folder] = own
	}
	return found
}

func parseProduct(t *testing.T, positions *token.FileSet) map[string]*sourcePackage {
	t.Helper()
	packages := map[string]*sourcePackage{}
	assert.NilError(t, filepath.WalkDir("..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(positions, path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		folder := strings.TrimPrefix(filepath.ToSlash(filepath.Dir(path)), "../")
		if packages[folder] == nil {
			packages[folder] = &sourcePackage{name: file.Name.Name, constants: map[string]ast.Expr{}}
		}
		packages[folder].add(file)
		return nil
	}))
	return packages
}

func (p *sourcePackage) add(file *ast.File) {
	p.files = append(p.files, file)
	for node := range ast.Preorder(file) {
		if declaration, ok := node.(*ast.GenDecl); ok && declaration.Tok == token.CONST {
			for _, spec := range declaration.Specs {
				for i, value := range spec.(*ast.ValueSpec).Values {
					p.constants[spec.(*ast.ValueSpec).Names[i].Name] = value
				}
			}
		}
	}
}

// eachFormat visits the argument that each call gives to one of the takers. Within is nil outside a function.
func (p *sourcePackage) eachFormat(takers map[string]int, visit func(within *ast.FuncDecl, format ast.Expr)) {
	for _, file := range p.files {
		for _, declaration := range file.Decls {
			within, _ := declaration.(*ast.FuncDecl)
			for node := range ast.Preorder(declaration) {
				if call, ok := node.(*ast.CallExpr); ok {
					if place, takes := takers[p.callee(call, file)]; takes && place < len(call.Args) {
						visit(within, call.Args[place])
					}
				}
			}
		}
	}
}

// callee names a function with its package. A method counts as one of the calling package.
func (p *sourcePackage) callee(call *ast.CallExpr, file *ast.File) string {
	switch function := call.Fun.(type) {
	case *ast.Ident:
		return p.name + "." + function.Name
	case *ast.SelectorExpr:
		qualifier, _ := function.X.(*ast.Ident)
		if qualifier != nil && slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool {
			return filepath.Base(strings.Trim(spec.Path.Value, `"`)) == qualifier.Name
		}) {
			return qualifier.Name + "." + function.Sel.Name
		}
		return p.name + "." + function.Sel.Name
	}
	return ""
}

// formatParameter returns the place of the function's parameter named format, if the argument is that, or else -1.
func formatParameter(function *ast.FuncDecl, argument ast.Expr) int {
	if name, ok := argument.(*ast.Ident); !ok || name.Name != "format" || function == nil {
		return -1
	}
	var parameters []string
	for _, field := range function.Type.Params.List {
		for _, name := range field.Names {
			parameters = append(parameters, name.Name)
		}
	}
	return slices.Index(parameters, "format")
}

func (p *sourcePackage) evaluate(expression ast.Expr) (text string, isConstant bool) {
	switch e := expression.(type) {
	case *ast.BasicLit:
		text, err := strconv.Unquote(e.Value)
		return text, err == nil
	case *ast.BinaryExpr:
		left, isLeftConstant := p.evaluate(e.X)
		right, isRightConstant := p.evaluate(e.Y)
		return left + right, isLeftConstant && isRightConstant
	case *ast.Ident:
		return p.evaluate(p.constants[e.Name])
	}
	return "", false
}
