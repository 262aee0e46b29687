package clc

import (
	"regexp"
	"strings"
	"sync"
)

// takenWords are names that WGSL leaves free and OpenCL C 1.2 does not.
var takenWords = strings.Fields(
	// Keywords and types.
	`asm auto complex constant do enum extern generic global goto imaginary inline kernel local pipe private
	read_only read_write register restrict signed sizeof static typedef typeof union unsigned void volatile write_only
	event_t intptr_t ptrdiff_t sampler_t size_t uintptr_t ` +
		// Macros.
		`HUGE_VAL HUGE_VALF INFINITY MAXFLOAT NAN NULL ` +
		// Built-in functions, apart from those in builtins.go and in takenPattern.
		`abs_diff acospi add_sat all any asinpi atan2pi atanpi barrier bitselect cbrt copysign cospi cross degrees
	distance dot erf erfc exp10 fdim fmod fract frexp hadd ilogb isequal isfinite isgreater isgreaterequal isinf isless
	islessequal islessgreater isnan isnormal isnotequal isordered isunordered ldexp length lgamma lgamma_r log10 logb
	mad mad24 mad_hi mad_sat maxmag mem_fence minmag mix modf mul24 nan nextafter normalize pown powr prefetch printf
	radians read_mem_fence remainder remquo rhadd rootn rotate round select shuffle shuffle2 signbit sincos sinpi
	smoothstep step sub_sat tanpi tgamma upsample vec_step wait_group_events write_mem_fence ` +
		// What this package writes.
		`parameters tilemat_main`)

// takenPattern matches the families of such names.
var takenPattern = regexp.MustCompile(`^(` + strings.Join([]string{
	`(bool|u?char|u?short|u?int|u?long|half|float|double|quad)[0-9x]*`,
	`image[123]d\w*_t`,
	`(CL|CLK|cl|M|FP|FLT|DBL|HALF|[SU]?CHAR|U?SHRT|U?INT|U?LONG)_\w+`,
	`(as|convert|atom|atomic|async|fast|get|native|uniform_load)_\w+`,
	`half_(cos|divide|exp|exp2|exp10|log|log2|log10|powr|recip|rsqrt|sin|sqrt|tan)`,
	`(vload|vstore|read_image|write_image)\w*`,
	`buffer[0-9]+`,
}, "|") + `)$`)

// taken holds takenWords and the functions of builtins.go.
var taken = sync.OnceValue(func() map[string]bool {
	names := map[string]bool{}
	for _, name := range takenWords {
		names[name] = true
	}
	for _, inC := range uniform {
		names[inC[0]], names[inC[1]] = true, true
	}
	return names
})

// safeName returns the C name for a name that a kernel declares. One that is
// taken gains an underscore, and so does any that it could then be confused with.
func safeName(name string) string {
	if stem := strings.TrimRight(name, "_"); taken()[stem] || takenPattern.MatchString(stem) {
		return name + "_"
	}
	return name
}
