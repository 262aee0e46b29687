package kernel

import (
	"strings"
	"sync"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/testhook"
	"github.com/tilemat/tilemat/shaders/lib"
)

// library maps each folder of lib/ to its declarations, by name.
var library = sync.OnceValue(func() map[string]map[string]string {
	folders := map[string]map[string]string{}
	// The files are compiled in, so reading them cannot fail.
	entries, _ := lib.Files.ReadDir(".")
	for _, folder := range entries {
		declarations := map[string]string{}
		files, _ := lib.Files.ReadDir(folder.Name())
		for _, file := range files {
			text, _ := lib.Files.ReadFile(folder.Name() + "/" + file.Name())
			splitDeclarations(string(text), declarations)
		}
		folders[folder.Name()] = declarations
	}
	return folders
})

// splitDeclarations files each function, constant and struct of text under its
// name. A declaration starts in the first column.
func splitDeclarations(text string, into map[string]string) {
	// The declarations are parts of one string, which has no blank lines and no comments between them.
	var kept strings.Builder
	kept.Grow(len(text))
	name, start := "", 0
	for line := range strings.Lines(text) {
		switch keyword, rest, _ := strings.Cut(line, " "); {
		case keyword == "fn" || keyword == "const" || keyword == "struct":
			into[name] += kept.String()[start:]
			name, start = rest[:wordEnd(rest, 0)], kept.Len()
		case strings.HasPrefix(line, "//") || strings.TrimSpace(line) == "":
			continue
		}
		kept.WriteString(line)
	}
	into[name] += kept.String()[start:]
}

func isWordByte(c byte) bool {
	return c == '_' || c >= '0' && c <= '9' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z'
}

func wordEnd(text string, i int) int {
	for i < len(text) && isWordByte(text[i]) {
		i++
	}
	return i
}

// typeNames are the Compute types as kernels spell them, in driver's order.
var typeNames = [...]string{"f32", "f64", "c64", "c128", "i32"}

// TypeName returns the name by which kernels know the Compute type of t.
func TypeName(t driver.DType) string { return typeNames[t.Compute()] }

func typeNamed(name string) (driver.DType, bool) {
	for t, n := range typeNames {
		if n == name {
			return driver.DType(t), true
		}
	}
	return 0, false
}

// concrete returns the WGSL type that holds a value of t.
func (p *Planner) concrete(t driver.DType) string {
	if p.Emulated(t) {
		if t.IsComplex() {
			return "vec4u"
		}
		return "vec2u"
	}
	return [...]string{"f32", "f64", "vec2f", "vec2<f64>", "i32"}[t.Compute()]
}

// folders returns where to look for the functions of t, the most specific first.
func (p *Planner) folders(t driver.DType) []string {
	switch {
	case t.IsComplex() && p.Emulated(t):
		return []string{"softcomplex", "complex128", "complex", "any"}
	case t.IsComplex():
		return []string{t.String(), "complex", "any"}
	case t == driver.Int32:
		return []string{"int32", "any"}
	case p.Emulated(t):
		return []string{"softfloat", "float64", "real", "any"}
	case p.Lang == OpenCL && (t == driver.Float64 || !testhook.AvoidOpenCLBuiltins):
		return []string{"opencl", t.String(), "hardware", "real", "any"}
	}
	return []string{t.String(), "hardware", "real", "any"}
}

// linker makes generic text concrete, and gathers what it refers to.
type linker struct {
	k *definition
	// accessors holds the functions of each of k's operands.
	accessors []map[string]string
	// seen has the names that are declared already, and linked the text that was added for them.
	seen   map[string]bool
	linked strings.Builder
	// packedDot is set once the text uses WGSL's optional dot product of bytes.
	packedDot bool
}

func newLinker(k *definition, body string) (*linker, error) {
	l := &linker{k: k, seen: map[string]bool{}}
	for i := range k.operands {
		functions, err := k.operandAccessors(&k.operands[i])
		if err != nil {
			return nil, err
		}
		l.accessors = append(l.accessors, functions)
	}
	own := map[string]string{}
	splitDeclarations(body, own)
	for name := range own {
		l.seen[qualify(name, k.elem)] = true
	}
	return l, nil
}

// qualify turns T_name and R_name into the names for the type t.
func qualify(word string, t driver.DType) string {
	switch {
	case strings.HasPrefix(word, "T_"):
		return TypeName(t) + word[1:]
	case strings.HasPrefix(word, "R_"):
		return TypeName(t.Real()) + word[1:]
	}
	return word
}

// resolve returns text with T standing for t, and links in all that it names.
func (l *linker) resolve(text string, t driver.DType) string {
	var b strings.Builder
	b.Grow(len(text) + len(text)/8) // concrete names are longer
	for i := 0; i < len(text); {
		end := wordEnd(text, i)
		switch {
		case strings.HasPrefix(text[i:], "//"):
			comment, _, _ := strings.Cut(text[i:], "\n")
			end = i + len(comment)
			b.WriteString(comment)
		case end == i || i > 0 && text[i-1] == '.':
			end = max(end, i+1)
			b.WriteString(text[i:end])
		default:
			b.WriteString(l.word(text[i:end], t))
		}
		i = end
	}
	return b.String()
}

// word returns the concrete form of one word, and links in its declaration on first use.
func (l *linker) word(word string, t driver.DType) string {
	p := l.k.p
	switch word {
	case "T":
		return p.concrete(t)
	case "R":
		return p.concrete(t.Real())
	case "T4":
		word = "T_four"
	case "dot4I8Packed":
		l.packedDot = true
	}
	if named, ok := typeNamed(word); ok {
		return p.concrete(named)
	}
	word = qualify(word, t)
	owner, member, _ := strings.Cut(word, "_")
	if named, ok := typeNamed(owner); ok && member == "four" && p.Vectors(named) {
		return "vec4<" + owner + ">"
	}
	if !l.seen[word] {
		l.seen[word] = true
		if text, elem := l.find(word, owner, member); text != "" {
			text = l.resolve(text, elem)
			l.linked.WriteString(text + "\n")
		}
	}
	return word
}

// find returns the declaration of word, which is owner_member, and the type
// that T stands for in it.
func (l *linker) find(word, owner, member string) (string, driver.DType) {
	k := l.k
	for i := range k.operands {
		if o := &k.operands[i]; o.name == owner {
			return l.accessors[i][word], o.elem.Compute()
		}
	}
	for _, s := range k.scalars {
		if s.name == owner && member == "value" {
			return scalarAccessor(s), s.elem
		}
	}
	if t, ok := typeNamed(owner); ok {
		for _, folder := range k.p.folders(t) {
			if text := library()[folder]["T_"+member]; text != "" {
				return text, t
			}
		}
	}
	// What belongs to no type is unique, but that OpenCL may have a better version.
	if text := library()["opencl"][word]; text != "" && k.p.Lang == OpenCL && !testhook.AvoidOpenCLBuiltins {
		return text, k.elem
	}
	for folder, declarations := range library() {
		if text := declarations[word]; text != "" && folder != "opencl" {
			return text, k.elem
		}
	}
	return "", k.elem
}
