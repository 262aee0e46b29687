package main

import (
	"os"
	"regexp"
	"slices"
	"strings"
)

// member is a method or field, as the playground's editor explains it.
type member struct {
	Name      string `json:"name"`
	Signature string `json:"signature"`
	Doc       string `json:"doc"`
}

// These patterns lean on the sources' layout, where a declaration starts at the
// margin and its members two spaces in.
var (
	declarationPattern = regexp.MustCompile(`(?ms)^export (?:abstract )?(?:class|interface) (\w+)(.*?)^}`)
	memberPattern      = regexp.MustCompile(`(?ms)^  /\*\*((?:[^*]|\*[^/])*)\*/\n` +
		`  (?:(?:readonly|declare|async|get|override) )*(\w+)([(<:?].*?)(?: \{| = [^\n]*;|;)$`)
	docMargin  = regexp.MustCompile(`\n *\*`)
	docLink    = regexp.MustCompile(`\{@link ([^}]*)\}`)
	typeParams = regexp.MustCompile(`^<[^(]*>\(`)
)

// reference returns the documented members of the package's classes and
// interfaces, and of the names that the playground gives a program.
func (p *project) reference() (map[string][]member, error) {
	sources, err := readTree(p.web("src"))
	if err != nil {
		return nil, err
	}
	if sources["playground"], err = os.ReadFile(p.web("playground", "sandbox", "api.ts")); err != nil {
		return nil, err
	}
	all := map[string][]member{}
	for _, source := range sources {
		for _, declaration := range declarationPattern.FindAllStringSubmatch(strings.ReplaceAll(string(source), "\r\n", "\n"), -1) {
			if !strings.HasSuffix(declaration[1], "Options") {
				all[declaration[1]] = members(declaration[2])
			}
		}
	}
	return all, nil
}

// members returns the public members in the body of a declaration, each by its first overload.
func members(body string) []member {
	var found []member
	for _, match := range memberPattern.FindAllStringSubmatch(body, -1) {
		doc, name, signature := match[1], match[2], oneLine(match[3])
		seen := slices.ContainsFunc(found, func(m member) bool { return m.Name == name })
		if seen || name == "constructor" || strings.Contains(doc, "@internal") {
			continue
		}
		signature = strings.NewReplacer("( ", "(", ", )", ")").Replace(typeParams.ReplaceAllString(signature, "("))
		doc = docLink.ReplaceAllString(oneLine(docMargin.ReplaceAllString(doc, " ")), "`$1`")
		found = append(found, member{Name: name, Signature: signature, Doc: doc})
	}
	return found
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
