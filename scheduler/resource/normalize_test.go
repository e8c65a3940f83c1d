package resource_test

import (
	"cmp"
	"testing"

	"pgregory.net/rapid"

	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

func TestNormalize(t *testing.T) {
	const yarnMaximum = "cpu=4 memory=8Gi"
	for _, c := range []struct{ name, ask, minimum, increment, maximum, want string }{
		// YARN gives the same sizes and refusals.
		{"zero takes the minimum", "", "memory=1Gi", "memory=1Gi", "memory=8Gi", "memory=1Gi"},
		{"just over the minimum", "memory=1034Mi", "memory=1Gi", "memory=1Gi", "memory=8Gi", "memory=2Gi"},
		{"equal to the maximum", "memory=8Gi", "memory=1Gi", "memory=1Gi", "memory=8Gi", "memory=8Gi"},
		{"rounding stops at the maximum", "memory=8092Mi", "memory=1Gi", "memory=1Gi", "memory=8182Mi", "memory=8182Mi"},
		{"every resource is rounded", "memory=1536Mi", "cpu=1 memory=1Gi", "cpu=1 memory=1Gi", "cpu=10 memory=10Gi", "cpu=1 memory=2Gi"},
		{"each resource by itself", "cpu=7 memory=100Mi", "cpu=2 memory=1Gi", "cpu=2 memory=1Gi", "cpu=7 memory=8Gi", "cpu=7 memory=1Gi"},
		{"no memory is accepted", "cpu=1", "", "", yarnMaximum, "cpu=1"},
		{"the most cpu is accepted", "cpu=4 memory=1Gi", "", "", yarnMaximum, "cpu=4 memory=1Gi"},
		{"the most memory is accepted", "cpu=1 memory=8Gi", "", "", yarnMaximum, "cpu=1 memory=8Gi"},
		{"more memory is refused", "cpu=1 memory=8193Mi", "", "", yarnMaximum, "8193Mi of memory is above the maximum of 8Gi"},
		{"negative cpu is refused", "cpu=-1 memory=1Gi", "", "", yarnMaximum, "the amount of cpu is negative"},

		// YARN's rounding, taken alone, would clamp these. Its validation refuses them first, as we do.
		{"oversize is never clamped", "memory=8292Mi", "memory=1Gi", "memory=1Gi", "memory=8Gi", "8292Mi of memory is above the maximum of 8Gi"},
		{"negative memory is not raised", "memory=-1Gi", "memory=1Gi", "memory=1Gi", "memory=8Gi", "the amount of memory is negative"},
		{"nor are two negatives", "cpu=-1 memory=-1Gi", "cpu=1 memory=1Gi", "cpu=1 memory=1Gi", "cpu=10 memory=10Gi", "the amount of cpu is negative"},

		{"nothing is rounded by default", "cpu=123m memory=77", "", "", "", "cpu=123m memory=77"},
		{"any resource is rounded", "example.com/gpu=3", "", "example.com/gpu=2", "", "example.com/gpu=4"},
		{"a device that is not asked for stays out", "cpu=1", "", "example.com/gpu=2", "", "cpu=1"},
		{"unless it has a minimum", "cpu=1", "example.com/gpu=1", "", "", "cpu=1 example.com/gpu=1"},
		{"a minimum stops at the maximum too", "cpu=1", "cpu=4", "", "cpu=2", "cpu=2"},
		{"a pod is one pod", "pods=1", "pods=4", "pods=3", "", "pods=1"},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, err := resource.FromList(list(c.ask))
			if err == nil {
				got, err = resource.Normalize(got, resource.Rounding{Minimum: size(t, c.minimum), Increment: size(t, c.increment)}, limit(t, c.maximum))
			}
			if outcome := cmp.Or(message(err), got.String()); outcome != c.want {
				t.Errorf("got %s, want %s", outcome, c.want)
			}
		})
	}
}

func TestNormalizeNeverShrinksAndIsIdempotent(t *testing.T) {
	sizes := vectors(0, resource.MaxSize)
	rapid.Check(t, func(t *rapid.T) {
		asked, rounding := sizes.Draw(t, "asked"), resource.Rounding{Minimum: sizes.Draw(t, "minimum"), Increment: sizes.Draw(t, "increment")}
		var maximum resource.Limit
		for name, amount := range sizes.Draw(t, "slack").All() {
			maximum = maximum.With(name, asked.Get(name)+amount)
		}
		once, err := resource.Normalize(asked, rounding, maximum)
		if err != nil || !asked.FitsIn(once) {
			t.Fatalf("got %v, %v", once, err)
		}
		if twice, err := resource.Normalize(once, rounding, maximum); err != nil || !twice.Equal(once) {
			t.Fatalf("got %v, then %v, %v", once, twice, err)
		}
	})
}
