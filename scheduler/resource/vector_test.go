package resource_test

import (
	"math/big"
	"testing"

	"pgregory.net/rapid"

	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

const gpu resource.Name = "example.com/gpu"

var names = []resource.Name{resource.CPU, resource.Memory, resource.Storage, resource.Pods, "a.io/fpga", gpu, "hugepages-2Mi"}

func vectors(low, high int64) *rapid.Generator[resource.Vector] {
	return rapid.Custom(func(t *rapid.T) (v resource.Vector) {
		for _, name := range rapid.SliceOf(rapid.SampledFrom(names)).Draw(t, "names") {
			v = v.With(name, rapid.Int64Range(low, high).Draw(t, "amount"))
		}
		return v
	})
}

func saturated(n *big.Int) int64 {
	if !n.IsInt64() {
		return int64(n.Sign()) * resource.Unlimited
	}
	return max(n.Int64(), -resource.Unlimited)
}

func TestArithmeticAgreesWithBigIntegers(t *testing.T) {
	anyVector, anyPart := vectors(-resource.Unlimited, resource.Unlimited), rapid.Int64Range(1, resource.Unlimited)
	rapid.Check(t, func(t *rapid.T) {
		v, w := anyVector.Draw(t, "v"), anyVector.Draw(t, "w")
		ratio := resource.Ratio{Num: anyPart.Draw(t, "numerator"), Den: anyPart.Draw(t, "denominator")}
		before, fits := v.String()+w.String(), true
		for _, name := range names {
			a, b := big.NewInt(v.Get(name)), big.NewInt(w.Get(name))
			product := new(big.Int).Mul(a, big.NewInt(ratio.Num))
			down, rest := new(big.Int).QuoRem(product, big.NewInt(ratio.Den), new(big.Int))
			for op, c := range map[string]struct {
				got  resource.Vector
				want int64
			}{
				"Add":     {v.Add(w), saturated(new(big.Int).Add(a, b))},
				"Sub":     {v.Sub(w), saturated(new(big.Int).Sub(a, b))},
				"Max":     {v.Max(w), max(a.Int64(), b.Int64())},
				"Min":     {v.Min(w), min(a.Int64(), b.Int64())},
				"Times":   {v.Times(ratio.Num), saturated(product)},
				"Scale":   {v.Scale(ratio), saturated(down)},
				"ScaleUp": {v.ScaleUp(ratio), saturated(new(big.Int).Add(down, big.NewInt(int64(rest.Sign()))))},
			} {
				if got := c.got.Get(name); got != c.want {
					t.Fatalf("%s gives %d of %s, want %d", op, got, name, c.want)
				}
			}
			fits = fits && (a.Sign() <= 0 || a.Cmp(b) <= 0)
		}
		if v.FitsIn(w) != fits || (v.CountIn(w) > 0) != fits {
			t.Fatalf("FitsIn = %v and CountIn = %d, want it to fit: %v", v.FitsIn(w), v.CountIn(w), fits)
		}
		if !v.Sub(v).IsZero() || v.String()+w.String() != before {
			t.Fatal("an operand changed, or a zero was kept")
		}
	})
}

func TestSizesComeOutAsTheyWentIn(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		held, size := vectors(0, resource.MaxSize).Draw(t, "held"), vectors(0, resource.MaxSize).Draw(t, "size")
		if many := size.Times(130_000); !held.Add(many).Sub(many).Equal(held) {
			t.Fatal("a vector lost something")
		}
		if back, err := resource.FromList(size.List()); err != nil || !back.Equal(size) {
			t.Fatalf("the list reads back as %v, %v", back, err)
		}
		var total resource.Total
		count := rapid.Int64Min(0).Draw(t, "count")
		total.Add(held, 1)
		if total.Add(size, count); !total.Vector().Equal(held.Add(size.Times(count))) {
			t.Fatalf("the total is %v", total.Vector())
		}
		if total.Add(size, -count); !total.Vector().Equal(held) {
			t.Fatalf("the total is left at %v", total.Vector())
		}
	})
}

func TestFitsNamesTheFirstLackingResource(t *testing.T) {
	room := size(t, "cpu=2 memory=1Gi").With(resource.Storage, -1)
	for asked, want := range map[string]resource.Name{
		"cpu=2 memory=1Gi":        "",
		"cpu=2001m memory=2Gi":    resource.CPU,
		"cpu=1 memory=2Gi":        resource.Memory,
		"cpu=1 example.com/gpu=1": gpu,
	} {
		if got, ok := size(t, asked).Fits(room); got != want || ok != (want == "") {
			t.Errorf("%s lacks %q, want %q", asked, got, want)
		}
	}
}

func TestDominantShareSkipsWhatTheWholeLacks(t *testing.T) {
	whole := size(t, "cpu=8 memory=16Gi example.com/gpu=4")
	for used, want := range map[string]float64{"": 0, "cpu=2 memory=8Gi": 0.5, "cpu=1 example.com/gpu=3": 0.75, "cpu=2 a.io/fpga=9 pods=9": 0.25} {
		if got := size(t, used).DominantShare(whole); got != want {
			t.Errorf("the share of %q is %v, want %v", used, got, want)
		}
	}
}

func TestStandardResourcesDoNotAllocate(t *testing.T) {
	v := size(t, "cpu=1 memory=1Gi ephemeral-storage=1Gi pods=1")
	if allocations := testing.AllocsPerRun(10, func() { v = v.Add(v).Sub(v).Max(v).Times(1) }); allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestLimit(t *testing.T) {
	bounds, used := limit(t, "cpu=4 example.com/gpu=0 memory=1E"), size(t, "cpu=5 memory=1Ti")
	for what, c := range map[string][2]string{
		"String": {bounds.String(), "cpu=4 example.com/gpu=0"},
		"Min":    {bounds.Min(limit(t, "cpu=8 memory=1Gi")).String(), "cpu=4 memory=1Gi example.com/gpu=0"},
		"Less":   {bounds.Less(used).String(), "cpu=0 example.com/gpu=0"},
		"Cap":    {bounds.Cap(size(t, "cpu=1 memory=1Ti example.com/gpu=1")).String(), "cpu=1 memory=1Ti"},
		"Or":     {bounds.Or(size(t, "cpu=1 memory=1Ti example.com/gpu=1")).String(), "cpu=4 memory=1Ti"},
	} {
		if c[0] != c[1] {
			t.Errorf("%s = %s, want %s", what, c[0], c[1])
		}
	}
	for asked, want := range map[string]resource.Name{"memory=1Ti a.io/fpga=9": "", "cpu=1m": resource.CPU, "example.com/gpu=1": gpu} {
		if got, _ := bounds.Allows(used, size(t, asked)); got != want {
			t.Errorf("%s exceeds %q, want %q", asked, got, want)
		}
	}
}
