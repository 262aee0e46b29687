package tilemat_test

import (
	"context"
	"fmt"

	"github.com/tilemat/tilemat"
)

func ExampleMatrix_TopK() {
	dev := open()
	defer dev.Close()
	scores := tilemat.FromRows(dev, [][]float32{{3, 9, 4, 9}, {8, 1, 2, 7}})
	values, indices := scores.TopK(2, tilemat.PerRow)
	fmt.Println(values.ToRows(context.Background()))
	fmt.Println(indices.ToRows(context.Background()))
	// Output:
	// [[9 9] [8 7]] <nil>
	// [[1 3] [0 3]] <nil>
}

func ExampleMatrix_ArgSort() {
	dev := open()
	defer dev.Close()
	table := tilemat.FromRows(dev, [][]float64{{1, 30}, {2, 10}, {3, 20}})
	byLastColumn := table.GatherRows(table.Col(1).ArgSort(tilemat.All))
	fmt.Println(byLastColumn.ToRows(context.Background()))
	// Output: [[2 10] [3 20] [1 30]] <nil>
}

func ExampleMatrix_ScatterAddRows() {
	dev := open()
	defer dev.Close()
	sales := tilemat.FromRows(dev, [][]float64{{1, 10}, {2, 20}, {4, 40}})
	shops := tilemat.FromSlice(dev, 3, 1, []int32{1, 0, 1})
	fmt.Println(sales.Like(2, 2).ScatterAddRows(shops, sales).ToRows(context.Background()))
	// Output: [[2 20] [5 50]] <nil>
}
