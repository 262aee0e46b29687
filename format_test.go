package tilemat_test

import (
	"fmt"
	"strconv"
	"testing"
)

func TestEveryVerbDescribesTheMatrix(t *testing.T) {
	m := counting(cpu(t), 2, 3)
	text := m.String()
	expect := func(got, want string) {
		t.Helper()
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	for _, verb := range []string{"%v", "%+v", "%#v", "%d", "%.2f", "%g", "%s", "%x"} {
		expect(fmt.Sprintf(verb, m), text)
	}
	expect(fmt.Sprintf("%q", m), strconv.Quote(text))
	expect(fmt.Sprintf("%-40v|%40v", m, m), fmt.Sprintf("%-40s|%40s", text, text))
	layer := &struct {
		Weights *matrix32
		Missing *matrix32
	}{Weights: m}
	expect(fmt.Sprintf("%+v", layer), "&{Weights:"+text+" Missing:"+layer.Missing.String()+"}")
}
