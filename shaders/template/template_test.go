package template

import (
	"errors"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tilemat/tilemat/internal/driver"
)

func render(text string) (string, error) {
	files := fstest.MapFS{
		"main":  {Data: []byte(text)},
		"other": {Data: []byte("$let shared = N + 1\n$macro twice(x)\n${x}${x}\n$end\nincluded")},
		"wrong": {Data: []byte("\n\n${missing}")},
	}
	return Render(files, "main", Values{"N": 3, "wide": true, "name": "a", "a.size": 4, "b.size": 8})
}

func TestExpressions(t *testing.T) {
	for expression, want := range map[string]string{
		`N`: "3", `name`: "a", `wide`: "true", `a.size`: "4", `name.size`: "4",
		`1 + 2 * N`: "7", `(1 + 2) * N`: "9", `10 - N - 2`: "5", `17 / N % 4`: "1", `-N + 1`: "-2",
		`min(N, 2)`: "2", `max(N, 2)`: "3", `xyzw(N)`: "w", `"v${N + 1}.${name}"`: "v4.a", `"}"`: "}",
		`N < 3`: "false", `N <= 3`: "true", `N > 3`: "false", `N >= 3`: "true", `N != 3`: "false", `name == "a"`: "true",
		`!wide`: "false", `wide || wide && false`: "true", `true && N == 2`: "false", `false || wide`: "true",
		`wide ? 1 : 2`: "1", `N == 1 ? "x" : N == 3 ? "y" : "z"`: "y",
		// What does not count is not evaluated.
		`wide || missing`: "true", `!wide && 1 / 0 == 1`: "false", `wide ? 1 : missing`: "1", `!wide ? xyzw(9) : 2`: "2",
	} {
		if got, err := render("<${" + expression + "}>"); err != nil || got != "<"+want+">\n" {
			t.Errorf("%s gave %q and %v, want %s", expression, got, err, want)
		}
	}
}

func TestDirectives(t *testing.T) {
	// A semicolon stands for the end of a line.
	for text, want := range map[string]string{
		`fn f() { g(${N}u) } // ${missing};// gone;  #pragma unroll`:         "fn f() { g(3u) };  #pragma unroll;",
		`a;;$if false;b;$end;;c`:                                             "a;;c;",
		`$if wide;a;$else;b;$end`:                                            "a;",
		`$if N == 1;a;$else if N == 3;b;$else;c;$end;d`:                      "b;d;",
		`$if N == 1;a;$else if N == 2;b;$else;c;$end;d`:                      "c;d;",
		`  $for i in 1..N;  $for j in 0..i;${i}${j};  $end;  $end`:           "10;20;21;",
		`$for i in N..N;a;$end`:                                              "",
		`$for N in 0..2;${N};$end;${N}`:                                      "0;1;3;",
		`$for f in "a", "b";$let f.twice = 2 * f.size;$end;${b.twice}`:       "16;",
		`$macro m(N);$let name = N;${name};$end;$expand m(7);${name}`:        "7;a;",
		`$macro m(n);$if n > 0;${n};$expand m(n - 1);$end;$end;$expand m(2)`: "2;1;",
		`$let f(N, x) = N == 0 ? x : f(N - 1, "(${x})");${f(2, name)}${N}`:   "((a))3;",
		`$let x = 1;$for i in 0..3;$let x = 2 * x;$end;${x}`:                 "8;",
		`$include "other";$expand twice(shared)`:                             "included;44;",
	} {
		got, err := render(strings.ReplaceAll(text, ";", "\n"))
		if got = strings.ReplaceAll(got, "\n", ";"); err != nil || got != want {
			t.Errorf("%s gave %q and %v, want %q", text, got, err, want)
		}
	}
}

func TestErrorsNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		`a;${missing}`:                            "main:2: unknown name missing",
		`${name.wide}`:                            "main:1: unknown name a.wide",
		`$for i in 0..1;$end;${i}`:                "main:3: unknown name i",
		`$include "wrong"`:                        "wrong:3: unknown name missing",
		`$include "absent"`:                       "main:1: there is no file absent",
		`$include "main"`:                         "nested too deeply",
		`$macro m();$expand m();$end;$expand m()`: "nested too deeply",
		`$let f(x) = f(x) + f(x);${f(1)}`:         "nested too deeply",
		`$expand m()`:                             "unknown macro m",
		`$macro m(x);$end;$expand m()`:            "main:3: the arguments do not match m(x)",
		`x = $0`:                                  "expected ${",
		`${N`:                                     "expected }",
		`${"a}`:                                   `expected "`,
		`${N +}`:                                  "expected a name or a value",
		`${N + wide}`:                             "expected an integer",
		`${name == 1}`:                            "expected a string",
		`${N / 0}`:                                "division by zero",
		`${xyzw(4)}`:                              "no such component",
		`${min(1)}`:                               "no function min of 1 arguments",
		`$if N;$end`:                              "expected a boolean",
		`$if wide wide;$end`:                      "unexpected 'wide'",
		`;$if wide;a`:                             "main:2: $if has no $end",
		`$for i in 0..1;$else;$end`:               "$for has no $end",
		`a;$end`:                                  "main:2: $end has nothing to close",
		`$while wide`:                             "unknown directive $while",
	} {
		_, err := render(strings.ReplaceAll(text, ";", "\n"))
		if !errors.Is(err, driver.ErrCompile) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", text, err, want)
		}
	}
}
