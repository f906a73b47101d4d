package check

import "github.com/salient-net/salient/core/script/internal/diag"

// A client compiles what a server sends, and a short source can ask for much work: nested lambdas each capture the same
// variables, and a pattern reads its subject again for each part. So the work of a pass has a budget.
const (
	// maxWork is in units of about one node of the checked tree. An ordinary line takes about ten.
	maxWork = 250_000
	// maxAllWork is for all passes over all the scripts of a game, since each checks the helpers that it uses anew.
	maxAllWork = 2_000_000
	// errorWork is what an error costs, including one that is not shown.
	errorWork = 500
)

// exhausted is the panic that ends a pass whose budget is used up.
type exhausted struct{ at diag.Position }

func (c *checker) spend(at diag.Position, work int) {
	c.work += work
	*c.allWork += work
	if c.work > maxWork || *c.allWork > maxAllWork {
		panic(exhausted{at})
	}
}

// withinBudget runs a pass. If that uses up the budget, no further pass follows.
func (c *checker) withinBudget(pass func()) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case exhausted:
			c.again = false
			if len(c.errors) == 0 {
				what := "this game's scripts are together"
				if c.work > maxWork {
					what = "this script, with its helpers, is"
				}
				c.errors.Add(diag.Errorf(failure.at, "%s too large to compile; use less code", what))
			}
		default:
			panic(failure)
		}
	}()
	c.try(pass)
}
