package gpu

import (
	"errors"
	"slices"
	"testing"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/pending"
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

// A set reports the oldest of its failures that is more than a refusal, in whatever order they arrived.
func TestPollFindsTheCause(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var d Device
		ids := rapid.SliceOfNDistinct(rapid.IntRange(1, exactSubmissions), 1, 20, rapid.ID)
		failed := map[int]error{}
		for _, id := range ids.Draw(t, "failed") {
			cause := rapid.SampledFrom([]error{driver.ErrValidation, driver.ErrOutOfMemory}).Draw(t, "cause")
			failed[id] = driver.Errorf(cause, "submission %d", id)
			d.log.fail(submissionID(id), failed[id])
		}
		members := slices.Sorted(slices.Values(ids.Draw(t, "members")))
		set := d.setOf(submissionID(members[0]))
		var want error
		for _, id := range members {
			set, _ = set.Merge(d.setOf(submissionID(id)))
			if failed[id] != nil {
				want = pending.Cause(want, failed[id])
			}
		}
		if _, _, got := set.Poll(); !errors.Is(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

// countedError counts how often it is examined.
type countedError struct{ looks *int }

func (countedError) Error() string { return "closed" }

func (e countedError) Is(error) bool {
	*e.looks++
	return false
}

// Closing a device fails every held submission, and each held launch then polls.
func TestPollStopsAtTheCause(t *testing.T) {
	const submissions = 1000
	var d Device
	looks := 0
	for id := range submissions {
		d.log.fail(submissionID(id+1), countedError{&looks})
	}
	set, _ := d.setOf(1).Merge(d.setOf(submissions))
	if _, _, err := set.Poll(); err == nil || looks > 2 {
		t.Fatalf("got %v after %d looks", err, looks)
	}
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
