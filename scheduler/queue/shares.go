package queue

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// form is the way in which a guarantee or a limit is written.
type form uint8

const (
	unset form = iota
	byAmount
	byPercent
	byWeight
	// byRemainder is what all siblings leave. Only root.default has it, while it is not declared.
	byRemainder
)

// portion is a guarantee or a limit as written. Its value is an amount, or the numerator of a
// percentage or a weight.
type portion struct {
	form  form
	value int64
}

func (p portion) percent() resource.Ratio { return resource.Ratio{Num: p.value, Den: resource.Whole} }

// share is a guarantee and a limit.
type share struct {
	guarantee, limit portion
	// together says that both were written side by side, so that a conflict is a mistake. A
	// limit for one resource or partition may well be meant to cut a general guarantee.
	together bool
}

// or fills what is unset from a more general share.
func (s share) or(general share) share {
	switch {
	case s == share{}:
		return general
	case s.guarantee.form == unset:
		s.guarantee = general.guarantee
	case s.limit.form == unset:
		s.limit = general.limit
	}
	return s
}

// shareSet is the parsed form of v1alpha1.Shares.
type shareSet struct {
	general   share
	resources map[resource.Name]share
}

func (s *shareSet) of(name resource.Name) share {
	general := s.general
	if name == resource.Pods {
		// Nodes allow far more pods than they have room for, so a share of them would limit by accident.
		general.limit, general.together = portion{}, false
	}
	return s.resources[name].or(general)
}

// shares is all that a queue says of its guarantee and limit.
type shares struct {
	everywhere shareSet
	partitions map[string]*shareSet
}

var (
	noGuarantee = shares{everywhere: shareSet{general: share{guarantee: portion{byWeight, 0}}}}
	remainder   = shares{everywhere: shareSet{general: share{guarantee: portion{byRemainder, 1}}}}
)

// of returns the share that applies: what is said of the partition comes before what is said of the resource.
func (s *shares) of(partition string, name resource.Name) share {
	applies := s.everywhere.of(name)
	if set := s.partitions[partition]; set != nil {
		applies = set.of(name).or(applies)
	}
	if applies.guarantee.form == unset {
		applies.guarantee = portion{byWeight, weightOne.Num}
	}
	return applies
}

func sharesOf(written *v1alpha1.QueuePolicy, cluster *Cluster, found *faults) shares {
	s := shares{everywhere: shareSetOf(written.Shares, "", found)}
	if len(written.Partitions) == 0 {
		return s
	}
	s.partitions = map[string]*shareSet{}
	for _, name := range slices.Sorted(maps.Keys(written.Partitions)) {
		field := fmt.Sprintf("partitions[%.80q]", name)
		if !found.invalid(field, cluster.checkPartition(name)) {
			s.partitions[name] = new(shareSetOf(written.Partitions[name], field+".", found))
		}
	}
	return s
}

func shareSetOf(written v1alpha1.Shares, prefix string, found *faults) shareSet {
	set := shareSet{general: share{
		guarantee: percentOf(written.Capacity, prefix+"capacity", found),
		limit:     percentOf(written.MaxCapacity, prefix+"maxCapacity", found),
	}.withWeight(written.Weight, prefix, found)}
	if len(written.Resources) == 0 {
		return set
	}
	set.resources = map[resource.Name]share{}
	for _, name := range slices.Sorted(maps.Keys(written.Resources)) {
		one, prefix := written.Resources[name], fmt.Sprintf("%sresources[%.80q].", prefix, name)
		guarantee := portionOf(name, one.Capacity, prefix+"capacity", found)
		if guarantee.value == resource.Unlimited {
			found.invalid(prefix+"capacity", fmt.Errorf("%s is too large to guarantee", one.Capacity))
			guarantee = portion{}
		}
		set.resources[name] = share{
			guarantee: guarantee,
			limit:     portionOf(name, one.MaxCapacity, prefix+"maxCapacity", found),
		}.withWeight(one.Weight, prefix, found)
	}
	return set
}

// withWeight completes a share whose capacity and limit have been read.
func (s share) withWeight(written *float64, prefix string, found *faults) share {
	s.together = s.guarantee.form != unset && s.limit.form != unset
	if written == nil {
		return s
	}
	weight, err := resource.RatioOf(*written)
	if s.guarantee.form != unset {
		err = errors.New("it cannot be set beside capacity")
	}
	if !found.invalid(prefix+"weight", err) {
		s.guarantee = portion{byWeight, weight.Num}
	}
	return s
}

func percentOf(written v1alpha1.Percent, field string, found *faults) portion {
	var percent resource.Ratio
	if setPercent(&percent, written, field, found); percent.Den == 0 {
		return portion{}
	}
	return portion{byPercent, percent.Num}
}

func portionOf(name resource.Name, written v1alpha1.Share, field string, found *faults) portion {
	if written == "" {
		return portion{}
	}
	switch parsed, err := resource.ParseShare(name, written); {
	case found.invalid(field, err):
		return portion{}
	case parsed.IsPercent:
		return portion{byPercent, parsed.Percent.Num}
	default:
		return portion{byAmount, parsed.Amount}
	}
}
