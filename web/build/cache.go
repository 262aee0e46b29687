package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

// cached returns the files that produce writes to a folder. It keeps them in web/.cache/name,
// and runs produce again only when the inputs have changed.
func (p *project) cached(name string, produce func(dir string) error, inputs ...tree) (tree, error) {
	hash := sha256.New()
	// JSON puts the files' names in order.
	if err := json.NewEncoder(hash).Encode(inputs); err != nil {
		return nil, err
	}
	cache := p.web(".cache", name)
	current := filepath.Join(cache, fmt.Sprintf("%x", hash.Sum(nil)[:8]))
	if !exists(current) {
		if err := os.RemoveAll(cache); err != nil {
			return nil, err
		}
		partial := current + ".partial"
		if err := produce(partial); err != nil {
			return nil, err
		}
		if err := os.Rename(partial, current); err != nil {
			return nil, err
		}
	}
	return readTree(current)
}
