package gpu

import (
	"testing"

	"pgregory.net/rapid"
)

// A doubt never loses a ticket, and gains none while all lie close together.
func TestDoubtAgainstASet(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		span := rapid.SampledFrom([]int{exactTickets, 300}).Draw(t, "span")
		tickets := rapid.IntRange(1, span)
		var doubts [3]doubt
		var sets [3][301]bool
		which := rapid.IntRange(0, len(doubts)-1)
		for range 30 {
			i, k := which.Draw(t, "target"), tickets.Draw(t, "ticket")
			switch rapid.IntRange(0, 3).Draw(t, "step") {
			case 0:
				doubts[i].dropThrough(ticket(k))
				clear(sets[i][:k+1])
			case 1:
				j := which.Draw(t, "source")
				doubts[i].join(&doubts[j])
				for k, member := range sets[j] {
					sets[i][k] = sets[i][k] || member
				}
			default:
				doubts[i].join(new(doubtOf(ticket(k))))
				sets[i][k] = true
			}
			for k := 1; k <= span; k++ {
				if got, want := doubts[i].has(ticket(k)), sets[i][k]; got != want && (want || span == exactTickets) {
					t.Fatalf("has(%d) is %v in %+v", k, got, doubts[i])
				}
			}
		}
	})
}

func TestSizeClass(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		largest := 16 * rapid.IntRange(smallestClass, 1<<27-1).Draw(t, "largest")
		size := rapid.IntRange(0, largest).Draw(t, "size")
		class := sizeClass(size, largest)
		if class < size || class > largest || class%16 != 0 || class-size > max(size/8, smallestClass) || sizeClass(class, largest) != class {
			t.Fatalf("the class is %d", class)
		}
	})
}
