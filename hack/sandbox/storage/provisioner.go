// Package storage plays a CSI provisioner. It makes a PersistentVolume with nothing behind it for
// each pending claim of its classes, deletes released ones, and can be told to be slow or to fail.
// Like a real one, it leaves the binding to kube-controller-manager.
package storage

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	corelisters "k8s.io/client-go/listers/core/v1"
	storagelisters "k8s.io/client-go/listers/storage/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	volumehelper "k8s.io/component-helpers/storage/volume"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	// UserAgent marks the provisioner's requests.
	UserAgent = "sandbox-provisioner"

	workers = 16
)

// Provisioner serves the classes whose provisioner is Driver.
type Provisioner struct {
	client  kubernetes.Interface
	claims  corelisters.PersistentVolumeClaimLister
	volumes corelisters.PersistentVolumeLister
	classes storagelisters.StorageClassLister
	// queue holds claims, and volumes, whose names have no namespace.
	queue workqueue.TypedRateLimitingInterface[cache.ObjectName]
	stop  context.CancelFunc

	mu     sync.Mutex
	faults faults
}

type faults struct {
	held          bool
	delay         time.Duration
	failingKey    string
	failingValues []string
	failures      []string
}

// Start runs a provisioner until Close. The configuration must allow everything.
func Start(config *rest.Config) (*Provisioner, error) {
	config = rest.CopyConfig(config)
	config.UserAgent, config.ContentType = UserAgent, runtime.ContentTypeProtobuf
	clientset, err := kubernetes.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	factory := informers.NewSharedInformerFactory(clientset, 0)
	claims, volumes := factory.Core().V1().PersistentVolumeClaims(), factory.Core().V1().PersistentVolumes()
	p := &Provisioner{
		client: clientset, claims: claims.Lister(), volumes: volumes.Lister(), classes: factory.Storage().V1().StorageClasses().Lister(),
		queue: workqueue.NewTypedRateLimitingQueue(workqueue.NewTypedItemExponentialFailureRateLimiter[cache.ObjectName](10*time.Millisecond, time.Second)),
	}
	handler := cache.ResourceEventHandlerFuncs{AddFunc: p.notice, UpdateFunc: func(_, object any) { p.notice(object) }}
	_, claimsErr := claims.Informer().AddEventHandler(handler)
	_, volumesErr := volumes.Informer().AddEventHandler(handler)
	if err := errors.Join(claimsErr, volumesErr); err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	p.stop = stop
	factory.Start(ctx.Done())
	for range workers {
		go p.work(ctx)
	}
	return p, nil
}

// Close ends the provisioner.
func (p *Provisioner) Close() {
	p.stop()
	p.queue.ShutDown()
}

// Hold makes the provisioner leave claims pending, until this is switched off.
func (p *Provisioner) Hold(hold bool) { p.change(func(f *faults) { f.held = hold }) }

// Delay makes the provisioner wait so long before it answers a claim.
func (p *Provisioner) Delay(delay time.Duration) { p.change(func(f *faults) { f.delay = delay }) }

// FailOn makes provisioning fail for the nodes whose label, such as the host name or the zone, has
// one of the values. It replaces any earlier call, so with no values nothing fails. A failure
// removes the claim's selected-node annotation, which is how a provisioner asks for another node.
func (p *Provisioner) FailOn(key string, values ...string) {
	p.change(func(f *faults) { f.failingKey, f.failingValues = key, values })
}

// Failures lists the selected node of each failure since the last Reset, in order.
func (p *Provisioner) Failures() []string { return slices.Clone(p.staged().failures) }

// Reset ends every fault, and forgets the failures.
func (p *Provisioner) Reset() { p.change(func(f *faults) { *f = faults{} }) }

func (p *Provisioner) staged() faults {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.faults
}

// change edits the faults, then looks again at the claims that the edit may have let through.
func (p *Provisioner) change(edit func(*faults)) {
	p.mu.Lock()
	edit(&p.faults)
	p.mu.Unlock()
	claims, _ := p.claims.List(labels.Everything()) // A cache cannot fail.
	for _, claim := range claims {
		p.notice(claim)
	}
}

func (p *Provisioner) notice(object any) {
	switch object := object.(type) {
	case *corev1.PersistentVolumeClaim:
		if isPending(object) {
			p.queue.AddAfter(cache.MetaObjectToName(object), p.staged().delay)
		}
	case *corev1.PersistentVolume:
		if isReleased(object) {
			p.queue.Add(cache.MetaObjectToName(object))
		}
	}
}

// isPending says whether kube-controller-manager has found no volume for the claim, and has asked this provisioner for one.
func isPending(claim *corev1.PersistentVolumeClaim) bool {
	return claim.Annotations[volumehelper.AnnStorageProvisioner] == Driver && claim.Spec.VolumeName == "" && claim.DeletionTimestamp == nil
}

func isReleased(volume *corev1.PersistentVolume) bool {
	return volume.Annotations[volumehelper.AnnDynamicallyProvisioned] == Driver && volume.DeletionTimestamp == nil &&
		volume.Status.Phase == corev1.VolumeReleased && volume.Spec.PersistentVolumeReclaimPolicy == corev1.PersistentVolumeReclaimDelete
}

func (p *Provisioner) work(ctx context.Context) {
	for {
		name, shutDown := p.queue.Get()
		if shutDown {
			return
		}
		if err := p.sync(ctx, name); err != nil {
			p.queue.AddRateLimited(name)
		} else {
			p.queue.Forget(name)
		}
		p.queue.Done(name)
	}
}

func (p *Provisioner) sync(ctx context.Context, name cache.ObjectName) error {
	if name.Namespace == "" {
		return client.IgnoreNotFound(p.client.CoreV1().PersistentVolumes().Delete(ctx, name.Name, metav1.DeleteOptions{}))
	}
	claim, _ := p.claims.PersistentVolumeClaims(name.Namespace).Get(name.Name) // Nil if it is gone.
	if claim == nil || !isPending(claim) || p.staged().held {
		return nil
	}
	if made, _ := p.volumes.Get(volumeName(claim)); made != nil {
		return nil
	}
	return p.provision(ctx, claim)
}

func (p *Provisioner) provision(ctx context.Context, claim *corev1.PersistentVolumeClaim) error {
	class, err := p.classes.Get(volumehelper.GetPersistentVolumeClaimClass(claim))
	if err != nil {
		return err
	}
	volume := volumeFor(claim, class)
	if *class.VolumeBindingMode == storagev1.VolumeBindingWaitForFirstConsumer {
		selected := claim.Annotations[volumehelper.AnnSelectedNode]
		if selected == "" {
			return nil
		}
		// Any version will do, so the API server answers from its cache.
		node, err := p.client.CoreV1().Nodes().Get(ctx, selected, metav1.GetOptions{ResourceVersion: "0"})
		switch staged := p.staged(); {
		case apierrors.IsNotFound(err), err == nil && slices.Contains(staged.failingValues, node.Labels[staged.failingKey]):
			return p.fail(ctx, claim.DeepCopy(), selected)
		case err != nil:
			return err
		}
		key := class.Parameters[ParameterTopology]
		if value, labelled := node.Labels[key]; labelled {
			volume.Spec.NodeAffinity = ReachableFrom(key, value)
		}
	}
	_, err = p.client.CoreV1().PersistentVolumes().Create(ctx, volume, metav1.CreateOptions{})
	return client.IgnoreAlreadyExists(err)
}

func (p *Provisioner) fail(ctx context.Context, claim *corev1.PersistentVolumeClaim, node string) error {
	delete(claim.Annotations, volumehelper.AnnSelectedNode)
	if _, err := p.client.CoreV1().PersistentVolumeClaims(claim.Namespace).Update(ctx, claim, metav1.UpdateOptions{}); err != nil {
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.faults.failures = append(p.faults.failures, node)
	return nil
}

func volumeName(claim *corev1.PersistentVolumeClaim) string { return "pvc-" + string(claim.UID) }

func volumeFor(claim *corev1.PersistentVolumeClaim, class *storagev1.StorageClass) *corev1.PersistentVolume {
	return &corev1.PersistentVolume{
		ObjectMeta: metav1.ObjectMeta{Name: volumeName(claim), Annotations: map[string]string{volumehelper.AnnDynamicallyProvisioned: Driver}},
		Spec: corev1.PersistentVolumeSpec{
			ClaimRef:                      &corev1.ObjectReference{APIVersion: "v1", Kind: "PersistentVolumeClaim", Namespace: claim.Namespace, Name: claim.Name, UID: claim.UID},
			StorageClassName:              class.Name,
			PersistentVolumeReclaimPolicy: *class.ReclaimPolicy,
			Capacity:                      claim.Spec.Resources.Requests,
			AccessModes:                   claim.Spec.AccessModes,
			VolumeMode:                    claim.Spec.VolumeMode,
			PersistentVolumeSource:        corev1.PersistentVolumeSource{CSI: &corev1.CSIPersistentVolumeSource{Driver: Driver, VolumeHandle: volumeName(claim)}},
		},
	}
}
