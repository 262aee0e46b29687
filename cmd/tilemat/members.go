package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/linalg"
)

// hasResult reports whether a solver that returned err has also returned its result.
func hasResult(err error) bool { return err == nil || errors.As(err, new(*linalg.BatchError)) }

// reportMembers names the members of each cause. It returns an error if any of
// them has no answer, which is so unless it is only ill-conditioned.
func (s solver) reportMembers(batch *linalg.BatchError, count int) error {
	var causes []error
	members := map[error][]int{}
	for i, cause := range batch.Causes {
		if members[cause] == nil {
			causes = append(causes, cause)
		}
		members[cause] = append(members[cause], batch.Members[i])
	}
	failed := 0
	for _, cause := range causes {
		if errors.Is(cause, core.ErrIllConditioned) {
			say(s.cmd, "warning: %s: %v", listMembers(members[cause]), cause)
			continue
		}
		say(s.cmd, "%s: %v", listMembers(members[cause]), cause)
		failed += len(members[cause])
	}
	if failed == 0 {
		return nil
	}
	return fmt.Errorf("%d of %d members failed: the result was written, with NaN in their place", failed, count)
}

func listMembers(members []int) string {
	const most = 100
	var names []string
	for _, member := range members[:min(len(members), most)] {
		names = append(names, strconv.Itoa(member))
	}
	switch list := strings.Join(names, ", "); {
	case len(members) == 1:
		return "member " + list
	case len(members) > most:
		return fmt.Sprintf("members %s and %d more", list, len(members)-most)
	default:
		return "members " + list
	}
}
