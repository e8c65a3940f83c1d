package indexes_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/bobbin-dev/bobbin/api/indexes"
	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

func TestParseWritesTheShortestForm(t *testing.T) {
	for text, want := range map[v1alpha1.Indexes]string{
		"":              "",
		"  ":            "",
		"3,7-9":         "3,7-9",
		" 9 , 7 - 8,3 ": "3,7-9",
		"0-5,2-3,6,6":   "0-6",
		"4-4":           "4",
		"0-9999999":     "0-9999999",
	} {
		if set, err := indexes.Parse(text); err != nil || set.String() != want {
			t.Errorf("Parse(%q) = %q, %v; want %q", text, set, err, want)
		}
	}
}

func TestParseNamesThePartAtFault(t *testing.T) {
	for _, part := range []string{"", "9-7", "-1", "+1", "1-", "1-2-3", "a", "10000000", "4294967297"} {
		if _, err := indexes.Parse(v1alpha1.Indexes("1," + part)); err == nil || !strings.Contains(err.Error(), `"`+part+`"`) {
			t.Errorf("Parse with the part %q: %v", part, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"", "3,7-9", "9-7", "0-9999999", " 1 - 2 ,2", "1,,2"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		set, err := indexes.Parse(v1alpha1.Indexes(text))
		if err != nil {
			return
		}
		if again, err := indexes.Parse(set.Text()); err != nil || !again.Equal(set) || set.Len() > indexes.Limit || len(set.Text()) > len(text) {
			t.Fatalf("%q was read as %q, and that as %q, %v", text, set, again, err)
		}
	})
}

func TestSetAgreesWithAMap(t *testing.T) {
	index := rapid.Int32Range(0, 40)
	rapid.Check(t, func(t *rapid.T) {
		var set indexes.Set
		model := map[int32]bool{}
		combine := func(op func(a, b indexes.Set) indexes.Set, keep func(inSet, inOther bool) bool) func(*rapid.T) {
			return func(t *rapid.T) {
				members, start, end := rapid.SliceOf(index).Draw(t, "members"), index.Draw(t, "start"), index.Draw(t, "end")
				operand, before := set, set.String()
				set = op(operand, indexes.Of(members...).Union(indexes.Range(start, end)))
				for i := range int32(41) {
					if model[i] = keep(model[i], slices.Contains(members, i) || start <= i && i < end); !model[i] {
						delete(model, i)
					}
				}
				if operand.String() != before {
					t.Fatalf("the operand changed from %s to %s", before, operand)
				}
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"add":       func(t *rapid.T) { i := index.Draw(t, "index"); set.Add(i); model[i] = true },
			"remove":    func(t *rapid.T) { i := index.Draw(t, "index"); set.Remove(i); delete(model, i) },
			"clone":     func(t *rapid.T) { clone := set.Clone(); clone.Remove(index.Draw(t, "index")) },
			"union":     combine(indexes.Set.Union, func(a, b bool) bool { return a || b }),
			"intersect": combine(indexes.Set.Intersect, func(a, b bool) bool { return a && b }),
			"minus":     combine(indexes.Set.Minus, func(a, b bool) bool { return a && !b }),
			"":          func(t *rapid.T) { compare(t, set, model) },
		})
	})
}

func compare(t *rapid.T, set indexes.Set, model map[int32]bool) {
	want := slices.Sorted(maps.Keys(model))
	if !slices.Equal(slices.Collect(set.All()), want) || int(set.Len()) != len(want) || !set.Equal(indexes.Of(want...)) {
		t.Fatalf("the set is %s, want %v", set, want)
	}
	if lowest, ok := set.Min(); ok == set.Empty() || ok != (len(want) > 0) || ok && lowest != want[0] {
		t.Fatalf("Min of %s = %d, %v", set, lowest, ok)
	}
	var runs int
	for i := range int32(42) {
		if set.Has(i) != model[i] {
			t.Fatalf("%s has %d: %v", set, i, set.Has(i))
		}
		if model[i] && !model[i-1] {
			runs++
		}
	}
	if set.Ranges() != runs {
		t.Fatalf("%s has %d ranges, want %d", set, set.Ranges(), runs)
	}
}
