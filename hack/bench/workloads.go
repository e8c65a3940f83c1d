package main

import (
	"context"
	"fmt"
	"math"

	corev1 "k8s.io/api/core/v1"
)

// workload is one row of the benchmark.
type workload struct {
	name, about string
	shape       shape
	contestants []*contestant
	// measure runs on a cluster that has its nodes and a started contestant.
	measure func(context.Context, *trial) error
	targets []target
}

func (w workload) String() string { return w.name }

var workloads = []workload{
	{
		name: "burst", about: "applications submitted at once",
		shape:       shape{applications: 50, pods: 100, nodes: 500, nodeSlots: 16},
		contestants: []*contestant{bobbin, served, stock, floor},
		measure:     placeApplications,
		targets: []target{
			{of: podRate, relativeTo: stock, atLeast: 2.5},
			{of: podRate, relativeTo: floor, atLeast: 0.85},
			{of: writesPerPod, atMost: 1.1},
		},
	},
	{
		name: "wide", about: "large applications on a large cluster",
		shape:       shape{applications: 20, pods: 500, nodes: 5000, nodeSlots: 16},
		contestants: []*contestant{bobbin, stock, floor},
		measure:     placeApplications,
		targets:     []target{{of: podRate, relativeTo: stock, atLeast: 2.5}},
	},
	{
		name: "small", about: "many one-pod applications",
		shape:       shape{applications: 1000, pods: 1, nodes: 500, nodeSlots: 16},
		contestants: []*contestant{bobbin, served, stock, floor},
		measure:     placeApplications,
		targets:     []target{{of: podRate, relativeTo: stock, atLeast: 1.5}},
	},
	{
		name: "bare", about: "pods created one by one, as Spark does",
		shape:       shape{applications: 50, pods: 100, nodes: 500, nodeSlots: 16},
		contestants: []*contestant{bobbin, served, stock, floor},
		measure:     placeBarePods,
		targets:     []target{{of: podRate, relativeTo: stock, atLeast: 1.6}},
	},
	{
		name: "delegated", about: "pods that a kube-scheduler must place",
		shape:       shape{applications: 20, pods: 100, nodes: 500, nodeSlots: 16},
		contestants: []*contestant{extended, unextended},
		measure:     placeApplications,
		targets:     []target{{subject: extended, of: podRate, relativeTo: unextended, atLeast: 0.8}},
	},
	{
		name: "latency", about: "one application at a time on an idle cluster",
		shape:       shape{applications: 21, pods: 10, nodes: 500, nodeSlots: 16},
		contestants: []*contestant{bobbin, served, stock, floor},
		measure:     placeOneByOne,
		targets:     []target{{of: medianLatency, relativeTo: stock, atMost: 0.5}},
	},
	{
		name: "release", about: "every application killed while one-pod applications arrive",
		shape:       shape{applications: 50, pods: 100, nodes: 500, nodeSlots: 16},
		contestants: []*contestant{bobbin, floor},
		measure:     releaseAll,
		targets:     []target{{of: releaseRate, relativeTo: floor, atLeast: 0.8}, {of: tailLatency, atMost: 250}},
	},
	{
		name: "recovery", about: "the operator killed and restarted on a full cluster",
		shape:       shape{applications: 100, pods: 500, nodes: 5000, nodeSlots: 10},
		contestants: []*contestant{bobbin},
		measure:     recoverOperator,
		targets: append([]target{
			{of: restartOverList, atMost: 1.5}, {of: recoveredMemory, atMost: 500}, {of: waitingMemory, atMost: 50},
		}, idleTargets...),
	},
	{
		name: "backlog", about: "applications waiting on a full cluster, ten to a queue",
		shape:       shape{applications: 20_000, pods: 1, nodes: 500, nodeSlots: 10},
		contestants: []*contestant{bobbin},
		measure:     holdBacklog,
		targets:     idleTargets,
	},
}

var idleTargets = []target{{of: idleCPU, atMost: 1}, {of: idleWrites, atMost: 0}}

// shape is the size of a workload. Every pod asks for 1 CPU and 1 GiB.
type shape struct {
	// Each of the applications has this many pods.
	applications, pods int
	// Each of the nodes has room for this many pods.
	nodes, nodeSlots int
}

func (s shape) String() string {
	return fmt.Sprintf("%d x %d pods, %d nodes", s.applications, s.pods, s.nodes)
}

func (s shape) total() int { return s.applications * s.pods }

// scaled keeps the applications' size and the cluster's fullness.
func (s shape) scaled(factor float64) shape {
	applications := max(1, int(math.Round(float64(s.applications)*factor)))
	s.nodes = (s.nodes*applications + s.applications - 1) / s.applications
	s.applications = applications
	return s
}

// application is a set of like pods, in whatever form a contestant takes it.
type application struct {
	name string
	// cohort labels the pods, which are counted by it.
	cohort string
	pods   int
	// queue is empty for the default one.
	queue string
	// spread, if set, leaves the pods to a kube-scheduler.
	spread []corev1.TopologySpreadConstraint
}

const mainCohort = "main"

// application returns the ith of the workload's own applications.
func (s shape) application(i int) application {
	return application{name: fmt.Sprint("app-", i), cohort: mainCohort, pods: s.pods}
}

// single returns an application whose pods are counted apart from all others.
func single(name string, pods int) application {
	return application{name: name, cohort: name, pods: pods}
}
