package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	gopsutil "github.com/shirou/gopsutil/v4/process"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// peers are other batch schedulers. The benchmark knows only the form in which
// each takes work; it enters when --peer gives a command that starts it.
var peers = []*contestant{yunikorn, volcano, kueue}

// peerQueue is the queue that a peer's command must provide, with room for the whole cluster.
const peerQueue = "default"

var yunikorn = &contestant{
	name:  "yunikorn",
	needs: components{controllers: []string{jobController}},
	start: []step{startPeer},
	submit: func(ctx context.Context, t *trial, app application) error {
		job := app.job()
		template := &job.Spec.Template
		template.Spec.SchedulerName = "yunikorn"
		template.Labels["applicationId"], template.Labels["queue"] = app.name, "root."+peerQueue
		return t.Client.Create(ctx, job)
	},
	submitPod: submitPodTo("yunikorn"),
}

var kueue = &contestant{
	name:  "kueue",
	needs: stock.needs,
	start: []step{startPeer},
	submit: func(ctx context.Context, t *trial, app application) error {
		job := app.job()
		job.Labels = map[string]string{"kueue.x-k8s.io/queue-name": peerQueue}
		job.Spec.Suspend = new(true) // As its webhook would have it.
		return t.Client.Create(ctx, job)
	},
}

var volcano = &contestant{
	name:  "volcano",
	start: []step{startPeer},
	submit: func(ctx context.Context, t *trial, app application) error {
		const apiVersion = "batch.volcano.sh/v1alpha1"
		body, err := json.Marshal(volcanoJob{
			TypeMeta: metav1.TypeMeta{APIVersion: apiVersion, Kind: "Job"}, Metadata: named(app.name),
			Spec: volcanoJobSpec{
				SchedulerName: "volcano", Queue: peerQueue,
				MinAvailable: 1, // No other contestant is asked for a gang.
				Tasks:        []volcanoTask{{Name: requestName, Replicas: app.pods, Template: app.template()}},
			},
		})
		if err != nil {
			return err
		}
		return t.Clientset.CoreV1().RESTClient().Post().AbsPath("apis", apiVersion, "namespaces", namespace, "jobs").
			SetHeader("Content-Type", runtime.ContentTypeJSON).Body(body).Do(ctx).Error()
	},
	submitPod: submitPodTo("volcano"),
}

type volcanoJob struct {
	metav1.TypeMeta `json:",inline"`
	Metadata        metav1.ObjectMeta `json:"metadata"`
	Spec            volcanoJobSpec    `json:"spec"`
}

type volcanoJobSpec struct {
	SchedulerName string        `json:"schedulerName"`
	Queue         string        `json:"queue"`
	MinAvailable  int           `json:"minAvailable"`
	Tasks         []volcanoTask `json:"tasks"`
}

type volcanoTask struct {
	Name     string                 `json:"name"`
	Replicas int                    `json:"replicas"`
	Template corev1.PodTemplateSpec `json:"template"`
}

// startPeer runs the user's command and waits until the peer has placed a pod.
func startPeer(ctx context.Context, t *trial) error {
	path := strings.Join(append(t.Path(), os.Getenv("PATH")), string(os.PathListSeparator))
	peer, err := t.Run("env", "KUBECONFIG="+t.account.Kubeconfig, "PATH="+path, "KUBECACHEDIR="+filepath.Join(t.Dir, "kubectl"), "TMPDIR="+t.Dir,
		"sh", "-c", t.peerCommands[t.contestant])
	if err != nil {
		return err
	}
	t.processes = append(t.processes, peer)
	probe := single("started", 1)
	var submitErr error
	waitErr := peer.WaitFor(ctx, func() bool {
		submitErr = t.contestant.submit(ctx, t, probe)
		return !apierrors.IsNotFound(submitErr) // Its kinds may not be installed yet.
	})
	if err := errors.Join(submitErr, waitErr); err != nil {
		return err
	}
	if err := t.await(ctx, probe.cohort, probe.pods); err != nil {
		return err
	}
	if _, err := t.settle(ctx); err != nil {
		return err
	}
	t.descendants, err = descendantsOf(&gopsutil.Process{Pid: int32(peer.PID())})
	return err
}

func descendantsOf(parent *gopsutil.Process) (pids []int, err error) {
	children, err := parent.Children()
	if err != nil {
		return nil, fmt.Errorf("list the children of process %d: %w", parent.Pid, err)
	}
	for _, child := range children {
		below, err := descendantsOf(child)
		if err != nil {
			return nil, err
		}
		pids = append(append(pids, int(child.Pid)), below...)
	}
	return pids, nil
}

// parsePeers reads the values of --peer.
func parsePeers(values []string) (map[*contestant]string, error) {
	commands := map[*contestant]string{}
	for _, value := range values {
		name, command, _ := strings.Cut(value, "=")
		peer, err := find(peers, name)
		if err != nil {
			return nil, fmt.Errorf("--peer: %w", err)
		}
		if command == "" {
			return nil, fmt.Errorf("--peer %s needs a command, as in %[1]s=./start.sh", name)
		}
		commands[peer] = command
	}
	return commands, nil
}
