package gpu

import (
	"testing"

	"pgregory.net/rapid"
)

// A list never loses a submission whose result is still to come, and gains none
// while all lie close together.
func TestPendingErrorsAgainstASet(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		span := rapid.SampledFrom([]int{exactSubmissions, 300}).Draw(t, "span")
		ids := rapid.IntRange(1, span)
		var d Device
		var lists [3]pendingErrors
		var sets [3][301]bool
		which := rapid.IntRange(0, len(lists)-1)
		for range 30 {
			i, k := which.Draw(t, "target"), ids.Draw(t, "id")
			switch rapid.IntRange(0, 3).Draw(t, "step") {
			case 0:
				d.log.completed = submissionID(k)
				if err := lists[i].Update(); err != nil {
					t.Fatal(err)
				}
				d.log.completed = 0
				clear(sets[i][:k+1])
			case 1:
				j := which.Draw(t, "source")
				lists[i].Join(&lists[j])
				for k, member := range sets[j] {
					sets[i][k] = sets[i][k] || member
				}
			default:
				lists[i].Add(d.setOf(submissionID(k)))
				sets[i][k] = true
			}
			checks := lists[i].Checks()
			if len(checks) > 1 {
				t.Fatalf("the list has %d sets", len(checks))
			}
			for k := 1; k <= span; k++ {
				got, want := len(checks) > 0 && checks[0].has(submissionID(k)), sets[i][k]
				if got != want && (want || span == exactSubmissions) {
					t.Fatalf("has(%d) is %v in %+v", k, got, checks)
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
