package docsite

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func checkoutOf(files map[string]string) fstest.MapFS {
	checkout := fstest.MapFS{}
	for name, text := range files {
		checkout[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return checkout
}

func TestManual(t *testing.T) {
	m, err := readManual(checkoutOf(map[string]string{
		"README.md": "# tilemat\n\n[early](docs/a.md)\n\n| page |\n|---|\n| [Z](docs/z.md) |\n",
		"docs/a.md": "# Unlisted\n",
		"docs/z.md": "# Last letter\r\n\r\n## `Solve`, in float64\n## Errors\n## Errors\n\n" +
			"[up](../README.md#in-go) [here](#errors) [there](a.md) [source](../examples/net) [out](https://example.org/x.md) <b>raw</b>\n\n" +
			"![chart](chart.svg)\n\n| | |\n|---|---|\n| a < b | 1 |\n\n" +
			"```js run Matrix.t\nconsole.log(1 < 2);\n```\n\n```js\nfragment(x);\n```\n",
		"docs/chart.svg": "<svg/>",
	}))
	if err != nil {
		t.Fatal(err)
	}
	var titles []string
	for _, c := range m.chapters {
		titles = append(titles, c.Title)
	}
	if want := []string{"Overview", "Last letter", "Unlisted"}; !slices.Equal(titles, want) {
		t.Errorf("chapters = %q, want %q", titles, want)
	}
	body := string(m.chapters[1].Body)
	for want, count := range map[string]int{
		`id="z/solve-in-float64"`: 1, `id="z/errors"`: 1, `id="z/errors-1"`: 1,
		`href="#readme/in-go"`: 1, `href="#z/errors"`: 1, `href="#a"`: 1, "</a> source <a": 1, `href="https://example.org/x.md"`: 1,
		`src="docs/chart.svg"`: 1, `<div class="table" tabindex="0">`: 1, "a &lt; b": 1, `href="./#v1=`: 1,
		"<b>": 0, "<th": 0,
	} {
		if got := strings.Count(body, want); got != count {
			t.Errorf("%s occurs %d times, want %d, in\n%s", want, got, count, body)
		}
	}
	if string(m.pictures["docs/chart.svg"]) != "<svg/>" {
		t.Errorf("pictures = %q", m.pictures)
	}

	api := []Declaration{{Name: "open", Kind: "function"}}
	if _, err := layOutReference(api, m.examples); err == nil || !strings.Contains(err.Error(), "Matrix.t") {
		t.Errorf("an example for a missing entry gave %v", err)
	}
}

func TestSearchFindsGoNamesInTables(t *testing.T) {
	m, err := readManual(checkoutOf(map[string]string{
		"README.md": "# a\n",
		"docs/b.md": "# Solvers\n## All\n| Go | result |\n|---|---|\n| `Solve`, `Inverse` | X; A⁻¹ |\n| no name | skipped |\n",
		namesFile:   "# Names\n| NumPy | tilemat |\n|---|---|\n| `inv` | `Inverse` |\n",
	}))
	if err != nil {
		t.Fatal(err)
	}
	rows := slices.DeleteFunc(m.entries, func(e searchEntry) bool { return e.Kind != "row" })
	want := []searchEntry{{"manual.html#b/all", "Solve, Inverse", "Solvers", "X; A⁻¹", "row", []string{"solve", "inverse", "linear system", "linear equations", "inv", "invert"}}}
	if !reflect.DeepEqual(rows, want) {
		t.Errorf("rows = %q, want %q", rows, want)
	}
}

func TestAMissingPictureNamesItsDoc(t *testing.T) {
	_, err := readManual(checkoutOf(map[string]string{"README.md": "# a\n", "docs/b.md": "# b\n![x](gone.png)\n"}))
	if err == nil || !strings.Contains(err.Error(), "docs/b.md") || !strings.Contains(err.Error(), "gone.png") {
		t.Errorf("got %v", err)
	}
}

func TestAliasesPairNamesInOrder(t *testing.T) {
	got := readAliases(parse([]byte(strings.ReplaceAll(`
| NumPy | tilemat |
|---|---|
| 'linalg.solve', 'inv' | 'linalg.Solve', 'Inverse' |
| 'a @ b', 'a.tolist()', with 'axis' | 'MatMul', 'ToRows', 'Sum' |

| gonum | tilemat |
|---|---|
| 'Dims' | 'Shape' |
`, "'", "`"))))
	if want := map[string][]string{"inverse": {"inv"}, "toarray": {"tolist"}}; !maps.EqualFunc(got, want, slices.Equal) {
		t.Errorf("aliases = %q, want %q", got, want)
	}
}
