package queue_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/queue"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

func TestShapeOfTheTree(t *testing.T) {
	tree := queue.Build(queue.Source{
		Declared: specs(t, `{root.a: {}, root.a.gone.x: {}, root.off: {state: Stopped}, root.off.x: {state: Running}, root.users: {childTemplate: {}}, elsewhere: {}}`),
		OnDemand: []string{"root.users.ann", "root.a.bob"},
		Retained: specs(t, `{root.old: {weight: 2}, root.lost.x: null, root.a: {state: Stopped}}`),
	})
	type shape struct {
		Name            string
		Origin          queue.Origin
		Leaf, Accepting bool
	}
	var got []shape
	for _, q := range tree.Queues {
		got = append(got, shape{q.Name, q.Origin, q.IsLeaf(), q.Accepting()})
	}
	if diff := cmp.Diff([]shape{
		{"root", queue.Implicit, false, true},
		{"root.a", queue.Declared, true, true},
		{"root.a.bob", queue.Retained, true, false},
		{"root.a.gone", queue.Missing, false, false},
		{"root.a.gone.x", queue.Declared, true, false},
		{"root.default", queue.Implicit, true, true},
		{"root.lost", queue.Missing, true, false},
		{"root.lost.x", queue.Retained, true, false},
		{"root.off", queue.Declared, false, false},
		{"root.off.x", queue.Declared, true, false},
		{"root.old", queue.Retained, true, false},
		{"root.users", queue.Declared, false, true},
		{"root.users.ann", queue.OnDemand, true, true},
	}, got); diff != "" {
		t.Error(diff)
	}
}

func TestInheritance(t *testing.T) {
	tree := build(t, `
		root: {ordering: Fair, maxContainer: {cpu: 8}, maxRunningApplications: 5, userWeights: [{user: ann, weight: 2}, {user: bob, weight: 3}]}
		root.a: {maxContainer: {cpu: 16, memory: 1Gi}, minUserShare: 50%, userLimitFactor: 1.5, preemptible: false, maxPriority: 9, maxLifetimeSeconds: 60}
		root.a.x: {maxWaitingApplications: 7, defaultPriority: 3, userWeights: [{user: bob, weight: 0.5}]}`)
	q := tree.Get("root.a.x")
	if diff := cmp.Diff(queue.Policy{
		DefaultPartition:              v1alpha1.DefaultPartition,
		Ordering:                      v1alpha1.OrderingFair,
		MaxOvertaken:                  48 * time.Hour,
		PreemptionNotice:              15 * time.Second,
		MaxContainer:                  resource.Limit{}.With(resource.CPU, 8000).With(resource.Memory, 1<<30),
		MaxMasterShare:                resource.Ratio{Num: 1, Den: 4},
		MinUserShare:                  resource.Ratio{Num: 1, Den: 2},
		UserLimitFactor:               resource.Ratio{Num: 3, Den: 2},
		MaxRunningApplications:        queue.NoLimit,
		MaxRunningApplicationsPerUser: queue.NoLimit,
		MaxWaitingApplications:        7,
		MaxWaitingApplicationsPerUser: queue.NoLimit,
		DefaultPriority:               3,
		MaxPriority:                   9,
		MaxLifetimeSeconds:            60,
		ReclaimAfter:                  2 * time.Hour,
		PreemptFor:                    v1alpha1.PreemptForGuarantee,
		PreemptWithin:                 v1alpha1.PreemptNever,
	}, q.Policy, cmpopts.IgnoreUnexported(queue.Policy{}), cmp.Transformer("Float", resource.Ratio.Float)); diff != "" {
		t.Error(diff)
	}
	for want, got := range map[string]string{
		"weights 200% 50% 100%": fmt.Sprintln("weights", q.UserWeight("ann"), q.UserWeight("bob"), q.UserWeight("cy")),
		"priorities 3 -1 9":     fmt.Sprintln("priorities", q.Priority(nil), q.Priority(new(int32(-1))), q.Priority(new(int32(99)))),
		"lifetimes 60 30 60 0":  fmt.Sprintln("lifetimes", q.LifetimeSeconds(0), q.LifetimeSeconds(30), q.LifetimeSeconds(90), tree.Root.LifetimeSeconds(0)),
	} {
		if strings.TrimSpace(got) != want {
			t.Errorf("got %swant %s", got, want)
		}
	}
}

func TestEachMistakeIsOneFaultOnItsQueue(t *testing.T) {
	for declared, want := range map[string]string{
		`root.a.x: {}`: "root.a.x ParentNotFound: its parent root.a is not declared",
		`root.a: {capacity: 60%, maxCapacity: 30%}`:            "root.a GuaranteeAboveMax: its capacity of cpu is above its limit",
		`root.a: {resources: {cpu: {capacity: 2}}}`:            "root.a OverCommitted: the amounts of cpu under root add up to 2, more than it is guaranteed",
		`root.a: {capacity: 150%}`:                             `root.a InvalidSetting: capacity: "150%" is not a percentage`,
		`root.a: {capacity: 5%, weight: 1}`:                    "root.a InvalidSetting: weight: it cannot be set beside capacity",
		`root.a: {resources: {cpu: {capacity: 1E}}}`:           `root.a InvalidSetting: resources["cpu"].capacity: 1E is too large to guarantee`,
		`root.a: {partitions: {spot: {}}}`:                     `root.a InvalidSetting: partitions["spot"]: root declares no partition "spot"`,
		`{root.a: {defaultPartition: spot}, root.a.x: {}}`:     `root.a InvalidSetting: defaultPartition: root declares no partition "spot"`,
		`root.a: {ordering: Random}`:                           `root.a InvalidSetting: ordering: "Random" is not one of [FIFO Fair ShortestFirst]`,
		`root.a: {userLimitFactor: 0}`:                         "root.a InvalidSetting: userLimitFactor: it must be above 0",
		`root.a: {maxRunningApplications: -1}`:                 "root.a InvalidSetting: maxRunningApplications: -1 is negative",
		`root.a: {maxContainer: {cpu: lots}}`:                  `root.a InvalidSetting: maxContainer: "lots" is not an amount of cpu`,
		`root.a: {defaultPriority: 5, maxPriority: 2}`:         "root.a InvalidSetting: defaultPriority: 5 is above maxPriority, so 2 applies",
		`root.a: {childTemplate: {minUserShare: half}}`:        `root.a InvalidSetting: childTemplate.minUserShare: "half" is not a percentage`,
		`root.a: {cluster: {}}`:                                "root.a InvalidSetting: cluster: only root may have it",
		`root: {cluster: {rounding: {minimum: {cpu: 1E}}}}`:    "root InvalidSetting: cluster.rounding.minimum: the amount of cpu is too large",
		`root: {cluster: {placementRules: [{queue: eng}]}}`:    `root InvalidSetting: cluster.placementRules: rule 1 is passed over: "eng" is not a path`,
		`root: {cluster: {placementRules: [{queue: "{me}"}]}}`: `root InvalidSetting: cluster.placementRules: rule 1 is passed over: "{me}" has a variable other than`,
	} {
		if got := faultsOf(build(t, declared)); len(got) != 1 || !strings.HasPrefix(got[0], want) {
			t.Errorf("%s:\ngot  %q\nwant %s", declared, got, want)
		}
	}
}

func TestPartitionOf(t *testing.T) {
	tree := build(t, `
		root:
			cluster:
				nodeSelector: {matchExpressions: [{key: control, operator: DoesNotExist}]}
				partitions: [{name: default, ceiling: {cpu: 9}}, {name: gpu, nodeSelector: {gpu: a}}, {name: spot, nodeSelector: {spot: a}}]`)
	for want, labels := range map[string]map[string]string{
		"default": {"gpu": "b"}, "gpu": {"spot": "a", "gpu": "a"}, "spot": {"spot": "a"}, "": {"control": "", "gpu": "a"},
	} {
		if got := tree.PartitionOf(labels); got != want {
			t.Errorf("%v is in %q, want %q", labels, got, want)
		}
	}
	broken := build(t, `root: {cluster: {nodeSelector: {matchExpressions: [{key: a, operator: Near}]}}}`)
	if got := broken.PartitionOf(nil); got != "" || len(broken.Root.Faults) != 1 {
		t.Errorf("an invalid selector puts a node in %q, with the faults %v", got, broken.Root.Faults)
	}
}
