package scheduler

import (
	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/reports"
)

// FilterNodes returns the nodes that a kube-scheduler should choose a pod's from, which is none if all are refused.
func (s *Scheduler) FilterNodes(pod facts.Pod, nodes []string) []string {
	return s.placer.ExtenderPod(&pod).FilterNodes(nodes)
}

// Refusals returns the nodes that a kube-scheduler may not put a pod on, with the reasons.
func (s *Scheduler) Refusals(pod facts.Pod, nodes []string) map[string]string {
	refused, judged := map[string]string{}, s.placer.ExtenderPod(&pod)
	for _, name := range nodes {
		if wait := judged.Refusal(name); wait != nil {
			refused[name] = wait.Message
		}
	}
	return refused
}

// Scores rates nodes for a pod, from 0 to 10.
func (s *Scheduler) Scores(pod facts.Pod, nodes []string) []int64 {
	scores, judged := make([]int64, len(nodes)), s.placer.ExtenderPod(&pod)
	for i, name := range nodes {
		scores[i] = judged.Score(name)
	}
	return scores
}

// Assume checks that a pod may go on a node, and charges it there until SetPod confirms
// that or Forget undoes it. It may be repeated. Nil is success.
func (s *Scheduler) Assume(pod facts.Pod, nodeName string) *reports.Wait {
	if wait := s.placer.ExtenderPod(&pod).Refusal(nodeName); wait != nil {
		return wait
	}
	if pod.IsContainer() {
		s.workloads.Assume(&pod, s.cluster.Node(nodeName))
	} else {
		s.cluster.AssumeForeignPod(&pod, nodeName)
	}
	return nil
}

// Forget undoes Assume for a binding that certainly failed.
func (s *Scheduler) Forget(uid types.UID) {
	s.cluster.ForgetForeignPod(uid)
	s.workloads.Forget(uid)
}
