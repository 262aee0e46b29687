// Pagerank ranks the pages of a made-up web by the links between them.
//
//	go run ./examples/pagerank
//
// Set TILEMAT_DEVICE to choose the device.
package main

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/sparse"
)

// damping is the chance that a reader follows a link, and does not jump to a page at random.
const damping = 0.85

// web returns a matrix whose element (i, j) counts the links from page j to page i. Half
// of the links copy the target of an earlier one, so that a few pages get very many.
func web(dev *tilemat.Device, pages, links int) *sparse.Matrix[float32] {
	rng := rand.New(rand.NewPCG(1, 2))
	from, to, ones := make([]int, links), make([]int, links), make([]float32, links)
	for k := range links {
		from[k], to[k], ones[k] = rng.IntN(pages), rng.IntN(pages), 1
		if k > 0 && rng.IntN(2) == 0 {
			to[k] = to[rng.IntN(k)]
		}
	}
	return sparse.FromTriplets(dev, pages, pages, to, from, ones)
}

// rank returns the share of a reader's time that each page gets. With P for the chances of
// following each link, that is the solution of (I − damping·P)·x = 1, scaled to a sum of 1. The
// scaling also accounts for pages without links, from which the reader always jumps.
func rank(ctx context.Context, links *sparse.Matrix[float32]) (*tilemat.Matrix[float32], error) {
	s := links.Device().NewScope()
	defer s.Close()
	links, n := links.In(s), links.Rows()

	// A page without links divides by 0 here, but its column has no entries to scale.
	follow := links.ScaleCols(links.Sum(tilemat.PerColumn).ScalarDiv(1))
	identity := sparse.Diagonals(s, n, n, []int{0}, [][]float32{{1}})
	x, err := sparse.BiCGStab(ctx, identity.Add(follow.Scale(-damping)), tilemat.Ones[float32](s, n, 1))
	if err != nil {
		return nil, err
	}
	shares := x.DivElem(x.Sum(tilemat.All))
	s.Keep(shares)
	return shares, nil
}

func run(ctx context.Context) error {
	dev, err := tilemat.Open("")
	if err != nil {
		return err
	}
	defer func() { _ = dev.Close() }()

	links := web(dev, 200_000, 2_000_000)
	shares, err := rank(ctx, links)
	if err != nil {
		return err
	}
	best, pages := shares.TopK(5, tilemat.PerColumn)
	values, err := best.Data(ctx)
	if err != nil {
		return err
	}
	indices, err := pages.Data(ctx)
	if err != nil {
		return err
	}
	fmt.Println("The links are a", links)
	for k, page := range indices {
		fmt.Printf("page %6d gets %.3f%% of the visits\n", page, 100*values[k])
	}
	return nil
}

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}
