package quota

import "k8s.io/apimachinery/pkg/util/sets"

// Forecast is requests that are assumed to have been granted, on top of the real usage. A nil forecast is empty.
type Forecast struct {
	amounts  map[*totals]Amount
	starts   map[startKey]int32
	accounts sets.Set[*Account]
}

// startKey names a queue, and one user or with "" all.
type startKey struct {
	queue *Queue
	user  string
}

// NewForecast returns an empty forecast.
func NewForecast() *Forecast {
	return &Forecast{map[*totals]Amount{}, map[startKey]int32{}, sets.New[*Account]()}
}

// Add assumes that an account is running and has an amount more, which may be negative.
func (f *Forecast) Add(a *Account, more Amount) {
	starts := !a.state.runs() && a.counted.reserved == 0 && !f.accounts.Has(a)
	f.accounts.Insert(a)
	f.amounts[&a.user.totals] = f.amounts[&a.user.totals].Add(more)
	for q := a.user.leaf; q != nil; q = q.parent {
		f.amounts[&q.totals] = f.amounts[&q.totals].Add(more)
		if starts {
			f.starts[startKey{q.queue, ""}]++
			f.starts[startKey{q.queue, a.user.name}]++
		}
	}
}

func (f *Forecast) of(t *totals) Amount {
	if f == nil {
		return Amount{}
	}
	return f.amounts[t]
}

func (f *Forecast) started(q *Queue, user string) int32 {
	if f == nil {
		return 0
	}
	return f.starts[startKey{q, user}]
}

func (f *Forecast) includes(a *Account) bool { return f != nil && f.accounts.Has(a) }
