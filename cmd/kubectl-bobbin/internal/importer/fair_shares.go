package importer

import (
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/importer/hadoop"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// fairShares is what decides a fair queue's share. Percentages are of the whole cluster.
type fairShares struct {
	weight           float64
	minimum, maximum portions
	minimumSetting   hadoop.Setting
	// limit is the tightest maximum on the way from root.
	limit portions
	// steady is the share with every queue busy, if the cluster's size is known.
	steady map[corev1.ResourceName]float64
}

// onePercentage matches "50%". The fair scheduler reads "50% memory" alone in the same way.
var onePercentage = regexp.MustCompile(`(?i)^([0-9.]+\s*%)\s*(memory|cpu)?$`)

// resources reads a vector, or one percentage for everything.
func (f *fair) resources(s hadoop.Setting) portions {
	if match := onePercentage.FindStringSubmatch(s.Text()); match != nil {
		if p, ok := parsePortion("", match[1]); ok {
			return f.types.withOthers(everyResource(p), p)
		}
	}
	if strings.HasSuffix(s.Text(), "w") {
		s.Expected("amounts or percentages")
	}
	return f.types.vector(s)
}

// limits reads a maximum. A resource that it leaves out has no limit in the form
// "memory-mb=1024, vcores=2", and a limit of 0 in the older "1024 mb, 2 vcores".
func (f *fair) limits(s hadoop.Setting) portions {
	limits := f.resources(s)
	switch _, uniform := limits.uniform(); {
	case !s.IsSet():
	case !strings.Contains(s.Text(), "="):
		return f.types.withOthers(limits, portion{ofAmount, 0})
	case uniform:
		// Equal percentages would otherwise become a maxCapacity, which binds every resource.
		return f.types.withOthers(limits, portion{ofPercent, 100})
	}
	return limits
}

func (f *fair) readShares(q *queue) {
	o := f.optionsOf(q)
	shares := &fairShares{weight: 1, limit: portions{}, steady: map[corev1.ResourceName]float64{}}
	f.shares[q] = shares
	if q.standIn {
		shares.weight, q.spec.Weight = 0, new(0.0)
		return
	}
	weight, maximum := o.get("weight"), o.get("maxResources")
	if q.onDemand {
		maximum = f.optionsOf(q.parent).get("maxChildResources")
	}
	if !maximum.IsSet() {
		maximum = f.defaults.get("queueMaxResourcesDefault")
		if q.parent == nil {
			maximum.Notef(hadoop.Assumed, "as in YARN it limits root too, and so all queues together")
		}
	}
	if q.parent != nil {
		maps.Copy(shares.limit, f.shares[q.parent].limit)
		shares.weight = within(weight, weight.NumberOr(1, 0, math.MaxFloat32), 0, maxCount)
		q.spec.Weight = new(shares.weight)
		shares.minimumSetting = o.get("minResources")
		shares.minimum = f.resources(shares.minimumSetting)
	}

	shares.maximum = f.limits(maximum)
	own := portions{}
	for _, name := range slices.Sorted(maps.Keys(shares.maximum)) {
		least, _ := f.amount(name, shares.minimum[name])
		if most, known := f.amount(name, shares.maximum[name]); known && least > most {
			shares.maximum[name] = portion{ofAmount, least}
			maximum.Notef(hadoop.Changed, "%s is raised to the minimum of %s, as in YARN", name, q.yarnPath)
		}
		own[name] = f.narrow(shares.limit, name, shares.maximum[name], maximum)
	}
	setLimit(&q.spec.Shares, own, maximum)
	if q.parent == nil {
		for name, total := range f.clusterSize.All() {
			shares.steady[name] = float64(total)
			if limit, limited := shares.maximum[name]; limited {
				most, _ := f.amount(name, limit)
				shares.steady[name] = min(float64(total), most)
			}
		}
	}
}

// narrow applies a queue's maximum for one resource to the limits that it inherited, and returns
// it as a Queue states it: a percentage there is of the parent's limit, not of the cluster.
func (f *fair) narrow(limits portions, name corev1.ResourceName, maximum portion, s hadoop.Setting) portion {
	above, bounded := limits[name]
	if !bounded {
		limits[name] = maximum
		return maximum
	}
	if above.value == 0 || maximum == (portion{ofPercent, 100}) {
		return maximum // The ancestor's limit is the one that binds.
	}
	if above.unit != maximum.unit {
		amount, known := f.amount(name, maximum)
		if !known {
			f.Failf(s.Name, "a percentage of the cluster, below a queue whose maximum is an amount, cannot be converted without the cluster's total of %s: pass --cluster-size", name)
			return maximum
		}
		limits[name] = portion{ofAmount, amount}
		return limits[name]
	}
	limits[name] = portion{above.unit, min(above.value, maximum.value)}
	if maximum.unit == ofPercent {
		return portion{ofPercent, min(100, 100*maximum.value/above.value)}
	}
	return maximum
}

// amount returns a portion as an amount, which for a percentage takes the cluster's size.
func (f *fair) amount(name corev1.ResourceName, p portion) (float64, bool) {
	if p.unit == ofAmount {
		return p.value, true
	}
	total := float64(f.clusterSize.Get(name))
	return math.Floor(total * p.value / 100), total > 0
}

// divide gives an amount, in place of its weight, to each child whose share the weight does not decide.
// The fair scheduler gives a child its weighted share, raised to its minimum and cut to its maximum.
func (f *fair) divide(parent *queue) {
	names := everyResource(portion{})
	for _, child := range parent.children {
		maps.Copy(names, f.shares[child].minimum)
		maps.Copy(names, f.shares[child].maximum)
	}
	if len(names) > maxMapEntries {
		f.Failf(parent.yarnPath, "its children name more than %d resources", maxMapEntries)
		return
	}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		if total, known := f.shares[parent].steady[name]; known {
			f.fill(parent.children, name, total)
			continue
		}
		for _, child := range parent.children {
			shares := f.shares[child]
			if minimum := shares.minimum[name]; minimum.value > 0 {
				setGuarantee(&child.spec.Shares, portions{name: minimum})
				f.unsized = append(f.unsized, shares.minimumSetting)
				shares.minimumSetting.Notef(hadoop.Changed, "is the guarantee in place of the weight, where YARN takes the larger: pass --cluster-size to find which that is")
			}
		}
	}
}

// fill finds the amount per unit of weight at which the children's shares of one resource use up the total.
func (f *fair) fill(children []*queue, name resource.Name, total float64) {
	type claim struct{ weight, least, most float64 }
	claims := make([]claim, len(children))
	for i, child := range children {
		shares := f.shares[child]
		claims[i] = claim{weight: shares.weight, most: total}
		if maximum, ok := shares.maximum[name]; ok {
			claims[i].most, _ = f.amount(name, maximum)
		}
		claims[i].least, _ = f.amount(name, shares.minimum[name])
	}
	shareAt := func(c claim, rate float64) float64 { return min(max(c.weight*rate, c.least), c.most) }
	low, high := 0.0, total*1e6
	for range 128 {
		rate, sum := (low+high)/2, 0.0
		for _, c := range claims {
			sum += shareAt(c, rate)
		}
		if sum < total {
			low = rate
		} else {
			high = rate
		}
	}
	for i, child := range children {
		shares, share := f.shares[child], shareAt(claims[i], high)
		shares.steady[name] = share
		switch weighted := claims[i].weight * high; {
		case math.Abs(weighted-share) > 0.5 && (share > weighted || share < total):
			setGuarantee(&child.spec.Shares, portions{name: {ofAmount, share}})
		case claims[i].least > 0:
			shares.minimumSetting.Notef(hadoop.Changed, "%s is left to the weight, which gives more on a cluster of this size", name)
		}
	}
}
