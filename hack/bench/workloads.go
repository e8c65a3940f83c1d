package main

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// workload is one row of the benchmark.
type workload struct {
	name, about string
	shape       shape
	contestants []*contestant
	// controllers are needed by every contestant, and count as its own.
	controllers []string
	// steps run on a cluster that has its nodes and a started contestant.
	steps   []step
	targets []target
}

func (w workload) String() string { return w.name }

var workloads = []workload{
	{
		name: "burst", about: "applications submitted at once",
		shape:       shape{applications: 50, pods: 100, nodes: 500, nodeSlots: 16},
		contestants: everyone,
		steps:       []step{warmUp, timed(podRate, placeAll)},
		targets: []target{
			{of: podRate, relativeTo: rivals, bound: atLeast(2.5)},
			{of: podRate, relativeTo: against(floor), bound: atLeast(0.85)},
			{of: podRate, relativeTo: against(twin)},
			{of: writesPerPod, bound: atMost(1.1)},
		},
	},
	{
		name: "wide", about: "large applications on a large cluster",
		shape:       shape{applications: 20, pods: 500, nodes: 5000, nodeSlots: 16},
		contestants: everyone,
		steps:       []step{warmUp, timed(podRate, placeAll)},
		targets:     []target{{of: podRate, relativeTo: rivals, bound: atLeast(2.5)}},
	},
	{
		name: "small", about: "many one-pod applications",
		shape:       shape{applications: 1000, pods: 1, nodes: 500, nodeSlots: 16},
		contestants: everyone,
		steps:       []step{warmUp, timed(podRate, placeAll)},
		targets:     []target{{of: podRate, relativeTo: rivals, bound: atLeast(1.5)}},
	},
	{
		name: "bare", about: "pods created one by one, as Spark does",
		shape:       shape{applications: 50, pods: 100, nodes: 500, nodeSlots: 16},
		contestants: []*contestant{bobbin, hookless, stock, yunikorn, volcano, floor},
		steps:       []step{warmUp, timed(podRate, placeBarePods)},
		targets: []target{
			{subject: hookless, of: podRate, relativeTo: against(stock), bound: atLeast(1.6)},
			{of: podRate, relativeTo: against(stock), bound: atLeast(1.6)},
			{subject: hookless, of: podRate, relativeTo: against(yunikorn), bound: atLeast(2.5)},
			{of: podRate, relativeTo: against(yunikorn), bound: atLeast(2.5)},
		},
	},
	{
		name: "delegated", about: "pods that a kube-scheduler must place, and score nodes for",
		shape:       shape{applications: 50, pods: 100, nodes: 500, nodeSlots: 16, varyApplication: spreadBy(corev1.ScheduleAnyway)},
		contestants: []*contestant{extended, unextended},
		steps:       []step{warmUp, timed(podRate, placeAll)},
		targets:     besideUnextended,
	},
	{
		name: "constrained", about: "pods that a kube-scheduler must place, with rules but no preferences",
		shape:       shape{applications: 50, pods: 100, nodes: 500, nodeSlots: 16, varyApplication: spreadBy(corev1.DoNotSchedule)},
		contestants: []*contestant{extended, unextended},
		steps:       []step{warmUp, timed(podRate, placeAll)},
		targets:     besideUnextended,
	},
	{
		name: "latency", about: "one application at a time on an idle cluster",
		shape:       shape{applications: 21, pods: 10, nodes: 500, nodeSlots: 16},
		contestants: everyone,
		steps:       []step{warmUp, placeOneByOne},
		targets:     []target{{of: medianLatency, relativeTo: rivals, bound: atMost(0.5)}},
	},
	{
		name: "release", about: "every application killed while one-pod applications arrive",
		shape:       shape{applications: 50, pods: 100, nodes: 500, nodeSlots: 16},
		contestants: []*contestant{bobbin, twin},
		steps:       []step{placeAll, releaseAll},
		targets:     []target{{of: releaseRate, relativeTo: against(twin), bound: atLeast(0.8)}, {of: tailLatency, bound: atMost(250)}},
	},
	{
		name: "recovery", about: "the operator killed and restarted on a full cluster",
		shape:       shape{applications: 100, pods: 500, nodes: 5000, nodeSlots: 10},
		contestants: []*contestant{bobbin},
		steps:       []step{placeAll, recoverOperator, addWaiting, measureIdle},
		targets: append([]target{
			{of: restartOverList, bound: atMost(1.5)}, {of: recoveredMemory, bound: atMost(500)}, {of: waitingMemory, bound: atMost(50)},
		}, idleTargets...),
	},
	{
		name: "backlog", about: "applications waiting on a full cluster, ten to a queue",
		shape:       shape{applications: 20_000, pods: 1, nodes: 500, nodeSlots: 10},
		contestants: []*contestant{bobbin},
		steps:       []step{holdBacklog, measureIdle},
		targets:     idleTargets,
	},
	{
		name: "churn", about: "short pods that run, finish and are deleted on a full cluster",
		shape:       shape{applications: 30, pods: 100, nodes: 30, nodeSlots: 8, lifetime: 200 * time.Millisecond},
		contestants: []*contestant{bobbin, stock},
		controllers: cleaners,
		steps:       []step{warmUpToCompletion, timed(finishRate, runToCompletion), checkJournal},
		targets:     []target{{of: finishRate, relativeTo: against(stock)}},
	},
	{
		name: "mixed", about: "a different pod size for every application, and many selectors",
		shape:       shape{applications: 500, pods: 10, nodes: 500, nodeSlots: 16, varyApplication: ofItsOwnSize, varyNode: inRacks},
		contestants: []*contestant{bobbin, floor},
		steps:       []step{warmUp, timed(podRate, placeAll)},
		targets:     besideFloor,
	},
	{
		name: "gpu", about: "GPUs on a few nodes, every one wanted",
		shape:       shape{applications: 100, pods: 40, nodes: 1000, nodeSlots: 16, varyApplication: fewWantingGPUs, varyNode: fewWithGPUs},
		contestants: []*contestant{bobbin, floor},
		steps:       []step{warmUp, timed(podRate, placeAll)},
		targets:     besideFloor,
	},
	{
		name: "deep", about: "a leaf for every application, twelve levels down",
		shape:       shape{applications: 200, pods: 25, nodes: 500, nodeSlots: 16, varyApplication: inDeepLeaf},
		contestants: []*contestant{bobbin, floor},
		steps:       []step{declareTree, warmUp, timed(podRate, placeAll)},
		targets:     besideFloor,
	},
	{
		name: "huge", about: "one application with all the pods",
		shape:       shape{applications: 1, pods: 5000, nodes: 500, nodeSlots: 16},
		contestants: []*contestant{bobbin, floor},
		steps:       []step{warmUp, timed(podRate, placeAll)},
		targets:     besideFloor,
	},
	{
		name: "crowded", about: "a nearly full cluster, with room on one node in ten",
		shape:       shape{applications: 20, pods: 100, nodes: 2000, nodeSlots: 64},
		contestants: []*contestant{bobbin, floor},
		steps:       []step{crowdNodes, warmUp, timed(podRate, placeAll)},
		targets:     besideFloor,
	},
	{
		name: "preemption", about: "a queue takes back half of a full cluster",
		shape:       shape{applications: 20, pods: 100, nodes: 400, nodeSlots: 10, varyApplication: owned},
		contestants: []*contestant{bobbin, floor},
		steps:       []step{borrowCluster, timed(podRate, reclaimGuarantee), countVictims},
		targets:     []target{{of: elapsed, relativeTo: against(floor)}, {of: needlessVictims, bound: atMost(0)}},
	},
}

var (
	// rivals are what a team would run instead of Bobbin.
	rivals   = append([]*contestant{stock}, peers...)
	everyone = slices.Concat([]*contestant{bobbin, hookless}, rivals, []*contestant{floor, twin})

	idleTargets = []target{{of: idleCPU, bound: atMost(1)}, {of: idleWrites, bound: atMost(0)}}
	besideFloor = []target{{of: podRate, relativeTo: against(floor)}}

	besideUnextended = []target{{subject: extended, of: podRate, relativeTo: against(unextended), bound: atLeast(0.8)}}
)
