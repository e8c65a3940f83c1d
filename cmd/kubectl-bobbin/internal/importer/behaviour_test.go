package importer

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	tree "github.com/bobbin-dev/bobbin/scheduler/queue"
)

// site writes name=value pairs as a yarn-site.xml.
func site(pairs ...string) string {
	return prefixed("", append(pairs, "yarn.resourcemanager.hostname=rm"))
}

func allocations(content string) string { return "<allocations>" + content + "</allocations>" }

func policy(rules string) string {
	return "<queuePlacementPolicy>" + rules + "</queuePlacementPolicy>"
}

// twoQueues is a capacity-scheduler.xml with the leaves a and default, and the given keys.
func twoQueues(pairs ...string) string {
	return configuration(append([]string{"root.queues=a,default", "root.a.capacity=50", "root.default.capacity=50"}, pairs...)...)
}

// behaviour is what some files come to in the scheduler's tree.
type behaviour struct {
	name  string
	files []string
	want  string
}

func files(contents ...string) []string { return contents }

func checkBehaviours(t *testing.T, describe func(*tree.Tree) string, tests []behaviour) {
	t.Helper()
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := describe(build(t, mustImport(t, Options{ClusterSize: clusterSize(t)}, test.files...))); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestPreemptionIsOnOnlyWhereYARNKilled(t *testing.T) {
	const (
		monitor  = "yarn.resourcemanager.scheduler.monitor."
		tuning   = "yarn.resourcemanager.monitor.capacity.preemption."
		within   = tuning + "intra-queue-preemption.enabled=true"
		timeout  = "<defaultFairSharePreemptionTimeout>60</defaultFairSharePreemptionTimeout>"
		minimum  = "<minResources>1024 mb, 1 vcores</minResources>"
		fairLeaf = `<queue name="a"/>`
	)
	capacityOn := func(pairs ...string) string { return site(append(pairs, monitor+"enable=true")...) }
	fairOn := func(pairs ...string) string { return site(append(pairs, fairPrefix+"preemption=true")...) }
	checkBehaviours(t, func(built *tree.Tree) string {
		var kills []string
		for _, q := range built.Root.Children {
			if q.Preemptible {
				kills = append(kills, fmt.Sprint("from ", q.Name, " after ", built.Root.PreemptionNotice))
			}
			if q.PreemptFor == v1alpha1.PreemptForNever {
				kills = append(kills, "never for "+q.Name)
			}
			if q.PreemptWithin != v1alpha1.PreemptNever {
				kills = append(kills, fmt.Sprint("within ", q.Name, " for ", q.PreemptWithin))
			}
		}
		return strings.Join(kills, ", ")
	}, []behaviour{
		{"the monitor", files(twoQueues(), capacityOn()), "from root.a after 15s, from root.default after 15s"},
		{"observe_only", files(twoQueues("root.a.disable_preemption=false"), capacityOn(tuning+"observe_only=true", within)), ""},
		{"other monitors only", files(twoQueues(), capacityOn(monitor+"policies=org.example.AutoCreatedQueueDeletionPolicy")), ""},
		{"among other monitors", files(twoQueues("root.a.disable_preemption=true"), capacityOn(monitor+"policies=a.ProportionalCapacityPreemptionPolicy,b.Other")), "from root.default after 15s"},
		{"nothing per round", files(twoQueues(), capacityOn(tuning+"total_preemption_per_round=0")), ""},
		{"no part of the excess", files(twoQueues(), capacityOn(tuning+"natural_termination_factor=0.0")), ""},
		{"an endless wait", files(twoQueues(), capacityOn(tuning+"max_wait_before_kill=9223372036854775807")), ""},
		{"disable_preemption holds within a queue too", files(twoQueues("root.disable_preemption=true", "root.a.disable_preemption=false"), capacityOn(within)),
			"from root.a after 15s, within root.a for PriorityAndUserShare"},
		{"priority does not count in a fair leaf", files(twoQueues("root.default.disable_preemption=true", "root.a.ordering-policy=org.example.FairOrderingPolicy"), capacityOn(within)),
			"from root.a after 15s, within root.a for UserShare"},
		{"nothing allowed within a queue", files(twoQueues("root.default.disable_preemption=true"), capacityOn(within, tuning+"intra-queue-preemption.max-allowable-limit=0")), "from root.a after 15s"},

		{"fair, with no timeout", files(allocations(fairLeaf), fairOn()), ""},
		{"fair, with a timeout and no switch", files(allocations(fairLeaf+timeout), site()), ""},
		{"fair, after the timeout and the wait", files(allocations(fairLeaf+timeout), fairOn(fairPrefix+"waitTimeBeforeKill=5000")), "from root.a after 1m5s, from root.default after 1m5s"},
		{"fair, with an endless timeout", files(allocations(fairLeaf+strings.Replace(timeout, "60", "9223372036854775", 1)), fairOn()), ""},
		{"fair, with a threshold of 0", files(allocations(fairLeaf+timeout+"<defaultFairSharePreemptionThreshold>0</defaultFairSharePreemptionThreshold>"), fairOn()), ""},
		{"fair, above full use only", files(allocations(fairLeaf+timeout), fairOn(fairPrefix+"preemption.cluster-utilization-threshold=1.0")), ""},
		{"fair, for minimums that no queue has", files(allocations(fairLeaf+"<defaultMinSharePreemptionTimeout>5</defaultMinSharePreemptionTimeout>"), fairOn()), ""},
		{"fair, for one queue only", files(allocations(`<queue name="a">`+minimum+"<minSharePreemptionTimeout>5</minSharePreemptionTimeout></queue>"), fairOn()),
			"from root.a after 20s, from root.default after 20s, never for root.default"},
	})
}

// place says where each of some submissions ends, given as "user/group>queue".
func place(built *tree.Tree, submissions string) string {
	var ends []string
	for submission := range strings.FieldsSeq(submissions) {
		who, queue, _ := strings.Cut(submission, ">")
		user, group, _ := strings.Cut(who, "/")
		leaf, refusal := built.Place(tree.Submission{Caller: tree.Caller{User: user, Groups: strings.Fields(group)}, Name: "nightly", Queue: queue})
		if refusal != nil {
			ends = append(ends, string(refusal.Reason))
		} else {
			ends = append(ends, leaf.Name)
		}
	}
	return strings.Join(ends, " ")
}

func TestQueuesThatYARNClosedStayClosed(t *testing.T) {
	closed := []string{"root.acl_submit_applications= ", "root.acl_administer_queue= ", "root.a.acl_submit_applications=ann"}
	fairClosed := allocations(`<queue name="root"><aclSubmitApps> </aclSubmitApps><aclAdministerApps> </aclAdministerApps>
		<queue name="a"><aclSubmitApps>ann</aclSubmitApps></queue></queue>`)
	withMonitor := strings.Replace(twoQueues(closed...), "<configuration>", strings.TrimSuffix(site(), "</configuration>"), 1)
	checkBehaviours(t, func(built *tree.Tree) string { return place(built, "ann>root.a eve>root.a") }, []behaviour{
		{"fair lists, with yarn.acl.enable unset", files(fairClosed, site()), "root.a AccessDenied"},
		{"fair lists, with yarn.acl.enable false", files(fairClosed, site("yarn.acl.enable=false")), "root.a AccessDenied"},
		{"capacity lists, with yarn.acl.enable unset", files(twoQueues(closed...), site()), "root.a root.a"},
		{"a property of the ResourceManager among the queues", files(withMonitor), "root.a AccessDenied"},
		{"the scheduler that YARN ran", files(twoQueues(closed...), allocations(`<queue name="a"/>`), site("yarn.acl.enable=true", "yarn.resourcemanager.scheduler.class=a.CapacityScheduler")), "root.a AccessDenied"},
		{"a capacity of 0", files(twoQueues("root.a.capacity=0")), "QueueStopped QueueStopped"},
		{"a capacity of 0, with a limit of its own", files(twoQueues("root.a.capacity=0", "root.a.maximum-applications=5")), "root.a root.a"},
		{"no applications", files(twoQueues("root.a.maximum-applications=0")), "QueueStopped QueueStopped"},
	})
}

func TestRulesFallBackAsYARNsDo(t *testing.T) {
	mappings := func(list string, pairs ...string) []string {
		return files(twoQueues(append(pairs, "queue-mappings="+list)...))
	}
	rules := func(list string, pairs ...string) []string {
		return files(twoQueues(append(pairs, "mapping-rule-format=json", `mapping-rule-json={"rules": [`+list+`]}`)...))
	}
	fair := func(content string) []string { return files(allocations(content)) }
	const (
		everyone = `{"type": "user", "matches": "*", `
		parentA  = "root.a.queues=ann"
		ann      = "root.a.ann.capacity=100"
		flexible = "root.a.auto-queue-creation-v2.enabled=true"
	)
	for _, test := range []struct {
		name              string
		files             []string
		submissions, want string
	}{
		{"a mapping to a missing queue", mappings("u:ann:gone,u:%user:a"), "ann bob", "root.default root.a"},
		{"a mapping by a variable", mappings("u:%user:%user,u:%user:a"), "a bob", "root.a root.default"},
		{"a mapping to a parent", mappings("u:bob:a,g:eng:ann", parentA, ann), "bob/eng eve/eng", "root.default root.a.ann"},
		{"an overriding mapping", mappings("u:ann:gone", "queue-mappings-override.enable=true"), "ann>root.a bob>root.a", "root.default root.a"},
		{"no default queue to fall back on", mappings("u:ann:gone,u:%user:a", "root.queues=a"), "ann bob", "PlacementRejected root.a"},
		{"a star in a mapping", mappings("u:*:a,g:*:a"), "ann/eng", "root.default"},
		{"a short name beside a template", mappings("u:%user:%user", parentA, ann, flexible), "ann bob", "root.a.ann root.default"},
		{"a short name that two queues have", mappings("u:%user:%user", "root.queues=a,ann,default", "root.ann.capacity=1", parentA, ann), "ann", "root.default"},
		{"a group's parent deep in the tree", mappings("u:%user:%primary_group.%user", "root.a.queues=eng", "root.a.eng.capacity=100", "root.a.eng.auto-create-child-queue.enabled=true"), "bob/eng", "root.a.eng.bob"},
		{"a parent made on demand", mappings("u:%user:root.a.%primary_group.%user", flexible), "bob/eng", "root.a.eng"},
		{"a user whose name differs in case only", mappings("u:Ann:a.%user", parentA, ann, flexible), "Ann", "root.a." + tree.Segment("Ann", 50)},
		{"a default queue deep in the tree", mappings("", "root.queues=a", "root.a.queues=default", "root.a.default.capacity=100"), "ann", "root.a.default"},
		{"a mapping by the application's name", files(twoQueues(flexible), site("yarn.scheduler.queue-placement-rules.app-name=%application:a.%application")), "ann", "root.a.nightly"},

		{"a rule that skips", rules(everyone + `"policy": "user"}, ` + everyone + `"policy": "custom", "customPlacement": "a"}`), "bob", "root.a"},
		{"a rule that makes no queue", rules(everyone+`"policy": "user", "parentQueue": "a", "create": false, "fallbackResult": "reject"}`, parentA, ann, flexible), "ann bob", "root.a.ann PlacementRejected"},
		{"a queue must be named", rules(everyone + `"policy": "specified", "fallbackResult": "reject"}`), "ann ann>root.a", "PlacementRejected root.a"},
		{"one group's default", rules(`{"type": "group", "matches": "eng", "policy": "setDefaultQueue", "value": "root.a"}, ` + everyone + `"policy": "defaultQueue"}`), "ann/eng bob", "root.a root.default"},
		{"defaultQueue takes no value", rules(everyone + `"policy": "defaultQueue", "value": "root.a"}`), "ann", "root.default"},

		{"a fair rule that makes no queue", fair(`<queue name="ann"/>` + policy(`<rule name="specified"/><rule name="user" create="false"/><rule name="default"/>`)), "ann bob", "root.ann root.default"},
		{"no fair rule applies", fair(`<queue name="eng"/>` + policy(`<rule name="specified" create="false"/><rule name="primaryGroup" create="false"/>`)), "ann/eng bob/ops bob>root.default", "root.eng PlacementRejected QueueStopped"},
		{"an undeclared default queue", fair(policy(`<rule name="specified" create="false"/><rule name="default" queue="misc.adhoc"/>`)), "ann ann>root.typo", "root.misc.adhoc QueueNotFound"},
		{"an undeclared queue for all opens no other", fair(policy(`<rule name="specified" create="false"/><rule name="default" queue="adhoc"/>`)), "ann ann>root.typo", "root.adhoc QueueNotFound"},
		{"an undeclared parent", fair(policy(`<rule name="nestedUserQueue"><rule name="default" queue="users"/></rule>`)), "ann", "root.users.ann"},
		{"a group's parent made on demand", fair(`<queue name="eng" type="parent"/>` + policy(`<rule name="nestedUserQueue"><rule name="primaryGroup"/></rule>`)), "ann/eng bob/ops", "root.eng.ann root.ops"},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := place(build(t, mustImport(t, Options{}, test.files...)), test.submissions); got != test.want {
				t.Errorf("%s went to %q, want %q", test.submissions, got, test.want)
			}
		})
	}
}

func TestContainerSizesEqualYARNs(t *testing.T) {
	types := func(pairs ...string) string { return prefixed("yarn.resource-types", pairs) }
	gpus := types("=yarn.io/gpu", ".yarn.io/gpu.maximum-allocation=2")
	checkBehaviours(t, func(built *tree.Tree) string {
		return fmt.Sprintf("%v; at least %v; by %v", built.Nearest("root.a").MaxContainer, built.Rounding.Minimum, built.Rounding.Increment)
	}, []behaviour{
		{"resource-types.xml wins", files(twoQueues(), site("yarn.scheduler.maximum-allocation-mb=4096"), types(".memory-mb.maximum-allocation=65536", ".vcores.maximum-allocation=32", ".memory-mb.minimum-allocation=256")),
			"cpu=32 memory=64Gi; at least memory=256Mi; by memory=256Mi"},
		{"unless it says -1", files(twoQueues(), site("yarn.scheduler.maximum-allocation-mb=4096"), types(".memory-mb.maximum-allocation=-1")), "cpu=4 memory=4Gi; at least memory=1Gi; by memory=1Gi"},
		{"GPUs", files(twoQueues(), site(), gpus), "cpu=4 memory=8Gi nvidia.com/gpu=2; at least memory=1Gi; by memory=1Gi"},
		{"a queue's maximum that leaves GPUs out", files(twoQueues("root.a.maximum-allocation=memory-mb=2048,vcores=2"), site(), gpus), "cpu=2 memory=2Gi nvidia.com/gpu=0; at least memory=1Gi; by memory=1Gi"},
		{"units", files(twoQueues("root.a.maximum-allocation=memory-mb=2048,vcores=2,example.com/disk=3"), site(), types("=example.com/disk", ".example.com/disk.units=k", ".example.com/disk.maximum-allocation=5")),
			"cpu=2 memory=2Gi example.com/disk=3000; at least memory=1Gi; by memory=1Gi"},
		{"a fair increment with a unit", files(allocations(""), site(), types(".memory-mb.increment-allocation=2 Gi")), "cpu=4 memory=8Gi; at least cpu=1 memory=1Gi; by cpu=1 memory=2Gi"},
	})
}

func TestFairMaximumsEqualYARNs(t *testing.T) {
	gpus := prefixed("", []string{"yarn.resource-types=yarn.io/gpu"})
	leaf := func(content string) string { return allocations(`<queue name="a">` + content + `</queue>`) }
	checkBehaviours(t, func(built *tree.Tree) string {
		size := clusterSize(t)
		allotment := built.Divide(v1alpha1.DefaultPartition, size, size)[built.Get("root.a").Index]
		if len(allotment.Faults) > 0 {
			return fmt.Sprint(allotment.Faults)
		}
		return fmt.Sprint(allotment.Limit.Or(size))
	}, []behaviour{
		{"the older form allows no GPU", files(leaf("<maxResources>1024 mb, 2 vcores</maxResources>"), gpus), "cpu=2 memory=1Gi"},
		{"the newer form leaves GPUs free", files(leaf("<maxResources>vcores=50%, memory-mb=50%</maxResources>"), gpus), "cpu=50 memory=500Gi nvidia.com/gpu=8"},
		{"one percentage is of everything", files(leaf("<maxResources>50% memory</maxResources>"), gpus), "cpu=50 memory=500Gi nvidia.com/gpu=4"},
		{"a minimum raises the maximum", files(leaf("<minResources>4096 mb, 1 vcores</minResources><maxResources>1024 mb, 2 vcores</maxResources>")), "cpu=2 memory=4Gi nvidia.com/gpu=8"},
		{"guarantees fit in root's maximum", files(allocations(`<queue name="a"/><queueMaxResourcesDefault>10240 mb, 10 vcores</queueMaxResourcesDefault>`)), "cpu=10 memory=10Gi nvidia.com/gpu=8"},
		{"the default binds root", files(allocations(`<queue name="a"><maxResources>80%</maxResources></queue><queueMaxResourcesDefault>50%</queueMaxResourcesDefault>`)), "cpu=50 memory=500Gi nvidia.com/gpu=4"},
	})
}

func TestLimitsOnApplicationsEqualYARNs(t *testing.T) {
	const flexible = "root.a.auto-queue-creation-v2."
	nested := func(pairs ...string) []string {
		return files(twoQueues(append(pairs, "root.a.queues=b", "root.a.b.capacity=100")...), site("yarn.acl.enable=true", "yarn.cluster.max-application-priority=10"))
	}
	leaf := func(content string) []string {
		return files(allocations(`<queue name="a"><queue name="b">` + content + `</queue></queue>`))
	}
	of := func(describe func(*tree.Queue) string) func(*tree.Tree) string {
		return func(built *tree.Tree) string { return describe(built.Nearest("root.a.b")) }
	}
	checkBehaviours(t, of(func(q *tree.Queue) string { return fmt.Sprint(q.MaxRunningApplications) }), []behaviour{
		{"maximum-applications bounds running ones", nested("root.a.b.maximum-applications=3"), "3"},
		{"max-parallel-apps may be lower", nested("root.a.b.maximum-applications=3", "root.a.b.max-parallel-apps=2"), "2"},
		{"a default of 0 for each queue is none", nested("global-queue-max-application=0"), "5000"},
		{"a negative fair limit", leaf("<maxRunningApps>-1</maxRunningApps>"), "0"},
		{"no share for fair masters", leaf("<maxAMShare>0.0</maxAMShare>"), "0"},
	})
	checkBehaviours(t, of(func(q *tree.Queue) string { return fmt.Sprint(q.LifetimeSeconds(0)) }), []behaviour{
		{"a parent's default lifetime, under a maximum", nested("root.a.default-application-lifetime=60", "root.a.maximum-application-lifetime=600"), "60"},
		{"a parent's default lifetime, with no maximum", nested("root.a.default-application-lifetime=60"), "0"},
		{"a leaf that lifts the maximum", nested("root.a.default-application-lifetime=60", "root.a.maximum-application-lifetime=600", "root.a.b.maximum-application-lifetime=0"), "0"},
		{"a leaf's endless maximum", nested("root.a.maximum-application-lifetime=600", "root.a.b.maximum-application-lifetime=9999999999"), "0"},
	})
	checkBehaviours(t, of(func(q *tree.Queue) string { return fmt.Sprint(q.DefaultPriority, q.MaxPriority) }), []behaviour{
		{"a default priority above the cluster's", nested("root.a.b.default-application-priority=20"), "10 10"},
		{"the highest priority of a list", nested("root.a.b.acl_application_max_priority=[user=ann max_priority=2][group=ops max_priority=4 default_priority=3]"), "0 4"},
	})
	checkBehaviours(t, of(func(q *tree.Queue) string { return fmt.Sprint(q.UserLimitFactor.Float(), q.MinUserShare) }), []behaviour{
		{"the cluster's user limit spares leaves made on demand", files(twoQueues(flexible+"enabled=true", "user-limit-factor=2")), "0 100%"},
		{"any leaf-template wins over a template", files(twoQueues(flexible+"enabled=true", flexible+"template.minimum-user-limit-percent=10", "root.*.auto-queue-creation-v2.leaf-template.minimum-user-limit-percent=20")), "0 20%"},
	})
}

func TestNodeLabelsEqualYARNs(t *testing.T) {
	const labels = "accessible-node-labels"
	parent := func(pairs ...string) []string {
		return files(twoQueues(append(pairs, "root.a.queues=b", "root.a.b.capacity=100")...))
	}
	checkBehaviours(t, func(built *tree.Tree) string {
		var names []string
		for _, partition := range built.Partitions {
			names = append(names, partition.Name)
		}
		return fmt.Sprint(built.Get("root.a.b").DefaultPartition, " of ", names)
	}, []behaviour{
		{"the capacity of -1 that Ambari writes", parent("root."+labels+".default.capacity=-1", "root."+labels+".default.maximum-capacity=-1"), "default of [default]"},
		{"a default label is inherited", parent("root.a."+labels+"=gpu", "root.a.default-node-label-expression=gpu"), "gpu of [gpu default]"},
		{"but not without access to it", parent("root.a."+labels+"=gpu", "root.a.default-node-label-expression=gpu", "root.a.b."+labels+"= "), "default of [gpu default]"},
		{"a label that is only a default", parent("root.a.b.default-node-label-expression=ssd"), "ssd of [ssd default]"},
	})
}

func TestAnIncludedFileIsReadInItsPlace(t *testing.T) {
	including := strings.Replace(twoQueues("root.a.state=STOPPED"), "<configuration>", `<configuration><xi:include href="conf/shared.xml"/>`, 1)
	result, err := Import([]File{
		{Name: "capacity-scheduler.xml", Content: strings.NewReader(including)},
		{Name: "/etc/shared.xml", Content: strings.NewReader(configuration("root.a.state=RUNNING", "root.default.state=STOPPED"))},
	}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	if got, want := place(build(t, result), "ann>root.a ann"), "QueueStopped QueueStopped"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestImportStopsWhereTheFilesDoNotDecide(t *testing.T) {
	const class = "yarn.resourcemanager.scheduler.class="
	for _, test := range []behaviour{
		{"both schedulers", files(twoQueues(), allocations("")), "the files configure both schedulers"},
		{"the other scheduler's file", files(twoQueues(), site(class+"a.FairScheduler")), "expected the <allocations> of fair-scheduler.xml"},
		{"a third scheduler", files(twoQueues(), site(class+"a.FifoScheduler")), "expected CapacityScheduler or FairScheduler"},
		{"a plug-in decides on access", files(twoQueues(), site("yarn.acl.enable=true", "yarn.authorization-provider=a.RangerYarnAuthorizer")), "RangerYarnAuthorizer decides"},
		{"a missing include", files(twoQueues(), `<configuration><xi:include href="acl.xml"/></configuration>`), "give a file named acl.xml"},
		{"rules in another file", files(twoQueues("mapping-rule-format=json", "mapping-rule-json-file=/etc/rules.json")), "$(cat /etc/rules.json)"},
		{"an unknown fallback", files(twoQueues("mapping-rule-format=json", `mapping-rule-json={"rules": [{"type": "user", "matches": "*", "policy": "user", "fallbackResult": "deny"}]}`)), "expected a fallbackResult"},
		{"a percentage below an amount", files(allocations(`<queue name="a"><maxResources>1024 mb, 2 vcores</maxResources><queue name="b"><maxResources>10%</maxResources></queue></queue>`)), "pass --cluster-size"},
		{"a minimum under preemption", files(allocations(`<queue name="a"><weight>9</weight><minResources>1024 mb, 1 vcores</minResources><fairSharePreemptionTimeout>5</fairSharePreemptionTimeout></queue>`),
			site(fairPrefix+"preemption=true")), "pass --cluster-size"},
	} {
		t.Run(test.name, func(t *testing.T) {
			if _, err := importText(Options{}, test.files...); err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v, want an error with %q", err, test.want)
			}
		})
	}
}
