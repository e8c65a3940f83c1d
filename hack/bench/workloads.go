package main

import (
	"slices"
	"time"
)

// workload is one row of the benchmark.
type workload struct {
	name, about string
	shape       shape
	contestants []*contestant
	// controllers are needed by every contestant, and count as its own.
	controllers []string
	// installed makes the workload run as with --installed, so that every contestant has the same controllers.
	installed bool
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
		name: "jobs", about: "the burst as Jobs, each of which gets an Application as its record",
		shape:       shape{applications: 50, pods: 100, nodes: 500, nodeSlots: 16},
		contestants: []*contestant{adopting, stock},
		installed:   true,
		steps:       []step{warmUp, timed(podRate, placeAll), countRecordWrites},
		targets: []target{
			{subject: adopting, of: podRate, relativeTo: against(stock)},
			{subject: adopting, of: recordWritesPerPod, bound: atMost(0.1)},
		},
	},
	{
		name: "claim", about: "each application's pods mount its bound claim",
		shape:       shape{applications: 50, pods: 100, nodes: 500, nodeSlots: 16, varyApplication: podsWith(boundClaim)},
		contestants: []*contestant{bobbin, stock},
		installed:   true,
		steps:       []step{bindClaims, warmUpAlike, timed(podRate, placeAll)},
		targets:     inOneWrite,
	},
	{
		name: "spread", about: "each application's pods must be spread evenly over three zones",
		shape:       shape{applications: 50, pods: 100, nodes: 500, nodeSlots: 16, varyApplication: podsWith(zoneSpread), varyNode: inThreeZones},
		contestants: []*contestant{bobbin, stock},
		installed:   true,
		steps:       []step{warmUpAlike, timed(podRate, placeAll)},
		targets:     inOneWrite,
	},
	{
		name: "apart", about: "no two pods of an application may share a node",
		shape:       shape{applications: 50, pods: 100, nodes: 500, nodeSlots: 16, varyApplication: podsWith(requiredApart), oneToANode: true},
		contestants: []*contestant{bobbin, stock},
		installed:   true,
		steps:       []step{warmUpAlike, timed(podRate, placeAll)},
		targets:     inOneWrite,
	},
	{
		name: "first-use", about: "each pod has an ephemeral volume, which is made in the zone of its node",
		shape:       shape{applications: 10, pods: 100, nodes: 500, nodeSlots: 16, varyApplication: podsWith(ephemeralVolume), varyNode: inThreeZones},
		contestants: []*contestant{bobbin, stock},
		installed:   true,
		steps:       []step{createFirstUseClass, warmUpAlike, timed(podRate, placeAll)},
		targets:     asFastAsStock,
	},
	{
		name: "dra", about: "each pod claims one GPU through a ResourceClaimTemplate",
		shape:       shape{applications: 10, pods: 100, nodes: 500, nodeSlots: 16, varyApplication: podsWith(claimedGPU), varyNode: withEightDevices},
		contestants: []*contestant{bobbin, stock},
		installed:   true,
		steps:       []step{createGPUTemplate, warmUpAlike, timed(podRate, placeAll)},
		targets:     asFastAsStock,
	},
	{
		name: "topology", about: "a gang of whole GPU nodes that must share a block",
		shape:       shape{applications: 1, pods: 256, nodes: 2000, nodeSlots: 16, varyApplication: wantingABlock, varyNode: inBlocks},
		contestants: []*contestant{bobbin, adopting, kueue},
		installed:   true,
		steps:       []step{declareLevels, warmUp, timed(podRate, placeAll)},
		targets: []target{
			{of: podRate, relativeTo: against(kueue), bound: atLeast(2)},
			{subject: adopting, of: podRate, relativeTo: against(kueue), bound: atLeast(2)},
		},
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
		name: "recovery", about: "the operator killed and restarted on a cluster full of pods with a claim and anti-affinity",
		shape:       shape{applications: 100, pods: 500, nodes: 5000, nodeSlots: 10, varyApplication: podsWith(boundClaim, preferredApart)},
		contestants: []*contestant{bobbin},
		steps:       []step{bindClaims, placeAll, recoverOperator, addWaiting, measureIdle},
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

	inOneWrite    = []target{{of: podRate, relativeTo: against(stock), bound: atLeast(2.5)}, {of: writesPerPod, bound: atMost(1.1)}}
	asFastAsStock = []target{{of: podRate, relativeTo: against(stock), bound: atLeast(1)}, {of: writesPerPod, relativeTo: against(stock)}}
)
