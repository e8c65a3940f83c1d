package scheduler

import "github.com/bobbin-dev/bobbin/scheduler/fsm"

// ContainerState is a step in the life of one try of one container.
type ContainerState string

// The states of a container. An end says what became of it; its room is free only once its pod has stopped.
const (
	// ContainerNew has neither room nor a pod.
	ContainerNew ContainerState = "New"
	// ContainerReserved has an unbound pod and no room: it is adopted, or was made for autoscalers to see.
	ContainerReserved ContainerState = "Reserved"
	// ContainerAllocated is charged, and its pod is being made or placed.
	ContainerAllocated ContainerState = "Allocated"
	// ContainerAcquired has been taken by its node.
	ContainerAcquired ContainerState = "Acquired"
	// ContainerRunning runs.
	ContainerRunning ContainerState = "Running"
	// ContainerCompleted succeeded or failed by itself.
	ContainerCompleted ContainerState = "Completed"
	// ContainerReleased was no longer wanted.
	ContainerReleased ContainerState = "Released"
	// ContainerKilled was refused, lost or preempted.
	ContainerKilled ContainerState = "Killed"
	// ContainerExpired did not start in time.
	ContainerExpired ContainerState = "Expired"
)

// ContainerEvent is something that happens to a container.
type ContainerEvent string

// The events of a container.
const (
	ContainerReserve ContainerEvent = "Reserve"
	ContainerGrant   ContainerEvent = "Grant"
	ContainerRevoke  ContainerEvent = "Revoke"
	ContainerAcquire ContainerEvent = "Acquire"
	ContainerStart   ContainerEvent = "Start"
	ContainerExit    ContainerEvent = "Exit"
	ContainerRelease ContainerEvent = "Release"
	ContainerKill    ContainerEvent = "Kill"
	ContainerExpire  ContainerEvent = "Expire"
)

var activeStates = []ContainerState{ContainerReserved, ContainerAllocated, ContainerAcquired, ContainerRunning}

// ContainerTable drives every container. No rule leaves an end, which is why the first verdict
// sticks, and why an exit after a release is neither a success nor a failure.
var ContainerTable = fsm.Table[ContainerState, ContainerEvent]{
	Initial: []ContainerState{ContainerNew},
	Final:   []ContainerState{ContainerCompleted, ContainerReleased, ContainerKilled, ContainerExpired},
	Rules: []fsm.Rule[ContainerState, ContainerEvent]{
		{From: []ContainerState{ContainerNew, ContainerReserved}, On: ContainerGrant, To: ContainerAllocated},
		{From: []ContainerState{ContainerNew}, On: ContainerReserve, To: ContainerReserved},
		{From: []ContainerState{ContainerAllocated}, On: ContainerRevoke, To: ContainerReserved},
		{From: []ContainerState{ContainerAllocated}, On: ContainerAcquire, To: ContainerAcquired},
		{From: []ContainerState{ContainerAcquired}, On: ContainerStart, To: ContainerRunning},
		{From: []ContainerState{ContainerAllocated, ContainerAcquired, ContainerRunning}, On: ContainerExit, To: ContainerCompleted},
		{From: []ContainerState{ContainerAllocated, ContainerAcquired}, On: ContainerExpire, To: ContainerExpired},
		{From: activeStates, On: ContainerRelease, To: ContainerReleased},
		{From: activeStates, On: ContainerKill, To: ContainerKilled},
	},
}
