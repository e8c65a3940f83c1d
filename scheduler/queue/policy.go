package queue

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"k8s.io/utils/ptr"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// NoLimit is a limit on applications, or a maximum priority, that is not set.
const NoLimit = math.MaxInt32

// Policy is a queue's settings with inheritance and defaults applied. The API's fields
// of the same names say what they mean.
type Policy struct {
	DefaultPartition string
	Ordering         v1alpha1.Ordering
	MaxOvertaken     time.Duration
	// MaxContainer takes in every ancestor's.
	MaxContainer   resource.Limit
	MaxMasterShare resource.Ratio
	MinUserShare   resource.Ratio
	// UserLimitFactor is zero if users have no cap.
	UserLimitFactor resource.Ratio

	// These four are the queue's own, or NoLimit. Each ancestor's binds its own subtree.
	MaxRunningApplications        int32
	MaxRunningApplicationsPerUser int32
	MaxWaitingApplications        int32
	MaxWaitingApplicationsPerUser int32

	DefaultPriority        int32
	MaxPriority            int32
	DefaultLifetimeSeconds int32
	MaxLifetimeSeconds     int32
	Preemptible            bool
	MinRun, ReclaimAfter   time.Duration
	PreemptionNotice       time.Duration
	PreemptFor             v1alpha1.PreemptFor
	PreemptWithin          v1alpha1.PreemptWithin

	userWeights map[string]resource.Ratio
	access      v1alpha1.Access
}

var rootPolicy = Policy{
	DefaultPartition: v1alpha1.DefaultPartition,
	Ordering:         v1alpha1.OrderingFIFO,
	MaxOvertaken:     48 * time.Hour,
	MaxMasterShare:   resource.Ratio{Num: resource.Whole / 4, Den: resource.Whole},
	MinUserShare:     hundredPercent,
	MaxPriority:      NoLimit,
	Preemptible:      true,
	ReclaimAfter:     2 * time.Hour,
	PreemptFor:       v1alpha1.PreemptForGuarantee,
	PreemptWithin:    v1alpha1.PreemptNever,
}.inheritable()

var (
	hundredPercent = resource.Ratio{Num: resource.Whole, Den: resource.Whole}
	weightOne, _   = resource.RatioOf(1)
)

// inheritable returns the policy of a child that sets nothing.
func (p Policy) inheritable() Policy {
	p.MaxRunningApplications, p.MaxRunningApplicationsPerUser = NoLimit, NoLimit
	p.MaxWaitingApplications, p.MaxWaitingApplicationsPerUser = NoLimit, NoLimit
	p.userWeights, p.access = nil, v1alpha1.Access{}
	return p
}

// Priority returns the priority that counts for an application that asks for one, or for none.
func (p *Policy) Priority(asked *int32) int32 {
	return min(ptr.Deref(asked, p.DefaultPriority), p.MaxPriority)
}

// LifetimeSeconds returns the deadline of an application that asks for one. Zero is none, both ways.
func (p *Policy) LifetimeSeconds(asked int64) int64 {
	seconds := cmp.Or(asked, int64(p.DefaultLifetimeSeconds))
	if limit := int64(p.MaxLifetimeSeconds); limit > 0 && (seconds == 0 || seconds > limit) {
		return limit
	}
	return seconds
}

// UserWeight returns the weight that the queue or its nearest ancestor gives a user.
// All weights have the same denominator.
func (q *Queue) UserWeight(user string) resource.Ratio {
	for ; q != nil; q = q.Parent {
		if weight, has := q.userWeights[user]; has {
			return weight
		}
	}
	return weightOne
}

// apply lays written settings over inherited ones. One that is invalid counts as unset.
func (p *Policy) apply(written *v1alpha1.QueuePolicy, cluster *Cluster, found *faults) {
	if name := written.DefaultPartition; name != "" {
		// An unknown partition is kept: applications had better wait than run on the wrong nodes.
		found.invalid("defaultPartition", cluster.checkPartition(name))
		p.DefaultPartition = name
	}
	setChoice(&p.Ordering, written.Ordering, "ordering", found, v1alpha1.OrderingFIFO, v1alpha1.OrderingFair, v1alpha1.OrderingShortestFirst)
	setChoice(&p.PreemptFor, written.PreemptFor, "preemptFor", found, v1alpha1.PreemptForGuarantee, v1alpha1.PreemptForFairShare, v1alpha1.PreemptForNever)
	setChoice(&p.PreemptWithin, written.PreemptWithin, "preemptWithin", found,
		v1alpha1.PreemptNever, v1alpha1.PreemptPriority, v1alpha1.PreemptUserShare, v1alpha1.PreemptPriorityAndUserShare)
	if len(written.MaxContainer) > 0 {
		limit, err := resource.LimitFrom(written.MaxContainer)
		found.invalid("maxContainer", err)
		p.MaxContainer = p.MaxContainer.Min(limit)
	}
	setPercent(&p.MaxMasterShare, written.MaxMasterShare, "maxMasterShare", found)
	setPercent(&p.MinUserShare, written.MinUserShare, "minUserShare", found)
	p.applyUsers(written, found)

	setCount(&p.MaxRunningApplications, written.MaxRunningApplications, "maxRunningApplications", found)
	setCount(&p.MaxRunningApplicationsPerUser, written.MaxRunningApplicationsPerUser, "maxRunningApplicationsPerUser", found)
	setCount(&p.MaxWaitingApplications, written.MaxWaitingApplications, "maxWaitingApplications", found)
	setCount(&p.MaxWaitingApplicationsPerUser, written.MaxWaitingApplicationsPerUser, "maxWaitingApplicationsPerUser", found)
	setCount(&p.DefaultLifetimeSeconds, written.DefaultLifetimeSeconds, "defaultLifetimeSeconds", found)
	setCount(&p.MaxLifetimeSeconds, written.MaxLifetimeSeconds, "maxLifetimeSeconds", found)
	setSeconds(&p.MaxOvertaken, written.MaxOvertakenSeconds, "maxOvertakenSeconds", found)
	setSeconds(&p.MinRun, written.MinRunSeconds, "minRunSeconds", found)
	setSeconds(&p.ReclaimAfter, written.ReclaimAfterSeconds, "reclaimAfterSeconds", found)
	setSeconds(&p.PreemptionNotice, written.PreemptionNoticeSeconds, "preemptionNoticeSeconds", found)
	p.DefaultPriority = ptr.Deref(written.DefaultPriority, p.DefaultPriority)
	p.MaxPriority = ptr.Deref(written.MaxPriority, p.MaxPriority)
	p.Preemptible = ptr.Deref(written.Preemptible, p.Preemptible)
	p.access = ptr.Deref(written.Access, v1alpha1.Access{})

	if written.DefaultPriority != nil && p.DefaultPriority > p.MaxPriority {
		found.invalid("defaultPriority", fmt.Errorf("%d is above maxPriority, so %d applies", p.DefaultPriority, p.MaxPriority))
	}
	if applied := p.LifetimeSeconds(0); written.DefaultLifetimeSeconds != nil && int64(p.DefaultLifetimeSeconds) > applied {
		found.invalid("defaultLifetimeSeconds", fmt.Errorf("%d is above maxLifetimeSeconds, so %d applies", p.DefaultLifetimeSeconds, applied))
	}
}

func (p *Policy) applyUsers(written *v1alpha1.QueuePolicy, found *faults) {
	if written.UserLimitFactor != nil {
		if factor, err := positiveRatio(*written.UserLimitFactor); !found.invalid("userLimitFactor", err) {
			p.UserLimitFactor = factor
		}
	}
	if len(written.UserWeights) > 0 {
		p.userWeights = make(map[string]resource.Ratio, len(written.UserWeights))
	}
	for _, w := range written.UserWeights {
		if weight, err := positiveRatio(w.Weight); err != nil {
			found.invalid(fmt.Sprintf("userWeights[%q]", w.User), err)
		} else {
			p.userWeights[string(w.User)] = weight
		}
	}
}

func positiveRatio(factor float64) (resource.Ratio, error) {
	ratio, err := resource.RatioOf(factor)
	if err == nil && ratio.Num == 0 {
		err = errors.New("it must be above 0")
	}
	return ratio, err
}

func setPercent(setting *resource.Ratio, written v1alpha1.Percent, field string, found *faults) {
	if written == "" {
		return
	}
	if percent, err := resource.ParsePercent(written); !found.invalid(field, err) {
		*setting = percent
	}
}

func setCount(setting, written *int32, field string, found *faults) {
	switch {
	case written == nil:
	case *written < 0:
		found.invalid(field, fmt.Errorf("%d is negative", *written))
	default:
		*setting = *written
	}
}

func setSeconds(setting *time.Duration, written *int32, field string, found *faults) {
	seconds := int32(*setting / time.Second)
	setCount(&seconds, written, field, found)
	*setting = time.Duration(seconds) * time.Second
}

func setChoice[T ~string](setting *T, written T, field string, found *faults, choices ...T) {
	switch {
	case written == "":
	case !slices.Contains(choices, written):
		found.invalid(field, fmt.Errorf("%.40q is not one of %s", written, choices))
	default:
		*setting = written
	}
}
