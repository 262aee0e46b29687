package opencl

import (
	"regexp"
	"slices"
	"strings"
)

// PoCL spends half of each build on reading the 18,000 lines of Clang's header of
// built-in functions. Defining that header's guard skips it, and the kernel then
// declares the few that it calls. A kernel that fails so is built in the usual way.
const skipHeader = " -D_OPENCL_H_"

// A family is a set of built-in functions with one signature, in which NAME is
// the function, T each of the types in each width, and S that type's element.
type family struct{ names, types, signature string }

var families = []family{
	{`fabs rint rsqrt floor ceil trunc sign sqrt exp exp2 expm1 log log2 log1p
		sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh`, floats, "T NAME(T)"},
	{"fmin fmax pow atan2 hypot", floats, "T NAME(T, T)"},
	{"fma", floats, "T NAME(T, T, T)"},
	{"dot", floats, "S NAME(T, T)"},
	{"ldexp", floats, "T NAME(T, intW)"},
	{"clamp", floats + " " + integers, "T NAME(T, T, T)"},
	{"min max mul_hi", integers, "T NAME(T, T)"},
	{"clz popcount", integers, "T NAME(T)"},
	{"abs", integers, "uintW NAME(T)"},
	{"all any", "int long", "int NAME(T)"},
}

const floats, integers = "float double", "int uint"

var (
	called     = regexp.MustCompile(`\w+\(`)
	conversion = regexp.MustCompile(`^convert_[a-z]+(\d*)`)
)

// declarations returns the prototypes of the built-in functions that source calls.
func declarations(source string) string {
	var out strings.Builder
	declare := func(attribute, prototype string) {
		out.WriteString("__attribute__((overloadable" + attribute + ")) " + prototype + ";\n")
	}
	out.WriteString("#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n")
	names := called.FindAllString(source, -1)
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		name = strings.TrimSuffix(name, "(")
		switch match := conversion.FindStringSubmatch(name); {
		case match != nil:
			for _, from := range strings.Fields("char ushort long " + integers + " " + floats) {
				declare(", const", strings.TrimPrefix(match[0], "convert_")+" "+name+"("+from+match[1]+")")
			}
		case name == "get_group_id" || name == "get_local_id":
			declare(", const", "size_t "+name+"(uint)")
		case name == "barrier":
			declare(", convergent", "void barrier(cl_mem_fence_flags)")
		case name == "vload_half":
			declare(", pure", "float vload_half(size_t, const half *)")
		case strings.HasPrefix(name, "atomic_"):
			for _, space := range []string{"global", "local"} {
				for _, t := range strings.Fields(integers) {
					declare("", t+" "+name+"(volatile "+space+" "+t+" *, "+t+")")
				}
			}
		}
		for _, f := range families {
			if !slices.Contains(strings.Fields(f.names), name) {
				continue
			}
			for _, t := range strings.Fields(f.types) {
				for _, width := range []string{"", "2", "3", "4"} {
					declare(", const", strings.NewReplacer("NAME", name, "T", t+width, "S", t, "W", width).Replace(f.signature))
				}
			}
		}
	}
	return out.String()
}
