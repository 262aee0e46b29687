package clc

import (
	"fmt"
	"strings"
)

// uniform lists the built-ins whose arguments and result have one type, with
// their C names for floats and for integers. The last few exist only in OpenCL.
var uniform = map[string][2]string{
	"abs": {"fabs", "abs"}, "min": {"fmin", "min"}, "max": {"fmax", "max"}, "clamp": {"clamp", "clamp"},
	"countLeadingZeros": {"", "clz"}, "countOneBits": {"", "popcount"},
	"round": {"rint"}, "inverseSqrt": {"rsqrt"}, "mul_hi": {"", "mul_hi"},
}

func init() {
	for _, name := range strings.Fields(`fma floor ceil trunc sign sqrt exp exp2 log log2 pow
		sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh expm1 log1p hypot`) {
		uniform[name] = [2]string{name}
	}
}

const packedDot = `static inline int dot4I8Packed(uint a, uint b) {
#ifdef __NV_CL_C_VERSION
  int sum;
  asm("dp4a.s32.s32 %0, %1, %2, 0;" : "=r"(sum) : "r"(a), "r"(b));
  return sum;
#else
  const int4 products = convert_int4(as_char4(a)) * convert_int4(as_char4(b));
  return products.x + products.y + products.z + products.w;
#endif
}`

const uniformLoad = `static inline __attribute__((always_inline))
%[1]s uniform_load_%[1]s(local %[1]s *from) {
  barrier(CLK_LOCAL_MEM_FENCE);
  const %[1]s v = *from;
  barrier(CLK_LOCAL_MEM_FENCE);
  return v;
}`

func (t *translator) builtin(name string, arguments []value) value {
	call := func(c string, k, result kind) value {
		return value{code: c + "(" + join(arguments, func(int) kind { return k }) + ")", kind: result}
	}
	switch name {
	case "workgroupBarrier":
		return value{code: "barrier(CLK_LOCAL_MEM_FENCE)"}
	case "storageBarrier":
		return value{code: "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)"}
	}
	if len(arguments) == 0 {
		t.failf("unknown function %s", name)
	}
	first := arguments[0].kind
	first.pointer = false
	switch name {
	case "select":
		k := concrete(arguments[:2])
		return value{arguments[2].operand() + " ? " + arguments[1].as(k).operand() + " : " + arguments[0].as(k).operand(), k, true}
	case "all", "any":
		if first.width == 0 {
			return arguments[0]
		}
		return call(name, first, first.element())
	case "dot":
		return call(name, first, first.element())
	case "ldexp":
		return call(name, kind{}, first)
	case "dot4I8Packed":
		t.provide(packedDot)
		return call(name, kind{scalar: "u32"}, kind{scalar: "i32"})
	case "workgroupUniformLoad":
		t.provide(fmt.Sprintf(uniformLoad, first.c()))
		return call("uniform_load_"+first.c(), first, first)
	case "atomicLoad":
		return value{"*" + arguments[0].operand(), first, true}
	case "atomicStore":
		return call("atomic_xchg", first, kind{})
	case "atomicAdd", "atomicSub", "atomicMin", "atomicMax", "atomicAnd", "atomicOr", "atomicXor":
		return call("atomic_"+strings.ToLower(name[len("atomic"):]), first, first)
	}
	k := concrete(arguments)
	c := uniform[name][1]
	if k.float() {
		c = uniform[name][0]
	}
	if c == "" {
		t.failf("unknown function %s of %s", name, k.c())
	}
	if c == "abs" {
		// C's is unsigned.
		return value{code: "as_" + k.c() + "(" + call(c, k, k).code + ")", kind: k}
	}
	return call(c, k, k)
}

// concrete returns the type that arguments share, once none is abstract.
func concrete(arguments []value) kind { return value{kind: common(arguments...)}.as(kind{}).kind }
