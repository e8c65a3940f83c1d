package engine

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/controllers/model"
)

func TestProgressYieldsToLaunchesAndOutcomesDoNot(t *testing.T) {
	start := time.Unix(1_800_000_000, 0)
	key := func(name string) model.Key {
		return model.Key{Kind: model.Allocation, NamespacedName: types.NamespacedName{Name: name}}
	}
	p := newPacer()
	p.addSince(outcome, key("exit"), start)
	p.addSince(progress, key("counts"), start)
	p.addSince(progress, key("counts"), start)
	p.addSince(progress, key("bound meanwhile"), start)
	p.forget(key("bound meanwhile"))
	p.addSince(revisit, key("waiting"), start)

	for _, step := range []struct {
		after                 time.Duration
		busy, saturated, news bool
		want                  []model.Key
	}{
		{after: time.Second, busy: true, want: []model.Key{key("exit")}},
		{after: 2 * time.Second, busy: true},
		{after: 2 * time.Second, saturated: true},
		{after: 3 * time.Second, want: []model.Key{key("counts")}},
		{after: time.Hour}, // An idle cluster is not looked at again.
		{after: 2 * time.Hour, news: true, want: []model.Key{key("waiting")}},
	} {
		now := start.Add(step.after)
		if step.news {
			p.lastNews.Store(now.UnixNano())
		}
		var got []model.Key
		for range 20 {
			if step.busy {
				p.writes.Add(10)
			}
			got = append(got, p.ripe(now, step.saturated)...)
		}
		if !slices.Equal(got, step.want) {
			t.Errorf("after %s: got %v, want %v", step.after, got, step.want)
		}
	}
	if p.interval() != never {
		t.Error("with nothing in line the pacer must rest")
	}
	if !p.take(key("counts")) || p.take(key("counts")) {
		t.Error("a turn must be good exactly once")
	}
}

func TestRevisitsAloneKeepTheirRateOnSlowTicks(t *testing.T) {
	now := time.Unix(1_800_000_000, 0)
	p := newPacer()
	for i := range 100 {
		p.addSince(revisit, model.Key{NamespacedName: types.NamespacedName{Name: fmt.Sprint(i)}}, now)
	}
	now = now.Add(time.Minute)
	p.lastNews.Store(now.UnixNano())
	for range 3 {
		now = now.Add(p.interval())
		if got := len(p.ripe(now, false)); got != int(quietPaces[revisit].perSecond) || p.interval() != slowTick {
			t.Fatalf("%d revisits in a tick, and the next in %s", got, p.interval())
		}
	}
	if p.add(outcome, model.Key{}); p.interval() != tick {
		t.Errorf("an outcome must not wait %s", p.interval())
	}
}
