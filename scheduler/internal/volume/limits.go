package volume

import (
	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	volumehelpers "k8s.io/component-helpers/storage/volume"
	csitranslation "k8s.io/csi-translation-lib"
	"k8s.io/utils/ptr"

	"github.com/bobbin-dev/bobbin/scheduler/node"
)

// attachment is a volume as its driver knows it. A claim that is not bound stands for the volume that it will get.
type attachment struct {
	driver string
	// handle is empty for an ephemeral volume whose claim does not exist yet, which shares with no other.
	handle string
}

var translator = csitranslation.New()

// attachmentOf returns what a claim, which may be nil, has attached to a node, or false if no CSI driver serves it.
func (s *Store) attachmentOf(claim *corev1.PersistentVolumeClaim) (attachment, bool) {
	if claim == nil {
		return attachment{}, false
	}
	if pv := s.volumes[claim.Spec.VolumeName]; pv != nil {
		if pv.Spec.CSI == nil && translator.IsPVMigratable(pv) {
			pv, _ = translator.TranslateInTreePVToCSI(logr.Discard(), pv) // One that cannot be translated cannot be attached.
		}
		if pv == nil || pv.Spec.CSI == nil {
			return attachment{}, false
		}
		return attachment{pv.Spec.CSI.Driver, pv.Spec.CSI.VolumeHandle}, true
	}
	class := s.classes[volumehelpers.GetPersistentVolumeClaimClass(claim)]
	if class == nil {
		return attachment{}, false
	}
	a := attachment{driver: class.Provisioner}
	if migrated, err := translator.GetCSINameFromInTreeName(a.driver); err == nil {
		a.driver = migrated
	}
	if claim.Name != "" {
		a.handle = "claim " + nameOf(claim).String()
	}
	return a, true
}

// restricts reports whether any node may refuse a driver's volumes.
func (s *Store) restricts(driver string) bool {
	return s.limited[driver] > 0 || s.mustBeInstalled(driver)
}

func (s *Store) mustBeInstalled(driver string) bool {
	return s.drivers[driver] != nil && ptr.Deref(s.drivers[driver].Spec.PreventPodSchedulingIfMissing, false)
}

// checkDrivers checks that a node has the pod's drivers, and that they can attach its volumes.
func (n *Needs) checkDrivers(on *node.Node) node.FitResult {
	if len(n.attached) == 0 {
		return node.FitResult{}
	}
	s := n.store
	most := len(n.attached) + len(s.attachments[on.Name()])
	for _, pod := range on.Pods() {
		most += len(pod.Volumes())
	}
	for _, wanted := range n.attached {
		switch limit, installed := s.limits[on.Name()][wanted.driver]; {
		case !installed && s.mustBeInstalled(wanted.driver):
			return node.FitResult{Cause: node.NoDriver, Subject: wanted.driver}
		case installed && most > limit && n.passesLimit(on, wanted.driver, limit):
			return node.FitResult{Cause: node.AttachLimit, Subject: wanted.driver}
		}
	}
	return node.FitResult{}
}

// passesLimit counts a driver's volumes on a node: those of its pods, those that are still attached without one, and the new ones.
func (n *Needs) passesLimit(on *node.Node, driver string, limit int) bool {
	s, handles, count := n.store, sets.New[string](), 0
	add := func(a attachment) {
		if a.driver == driver && (a.handle == "" || !handles.Has(a.handle)) {
			handles.Insert(a.handle)
			count++
		}
	}
	for _, pod := range on.Pods() {
		for _, v := range pod.Volumes() {
			a, _ := s.attachmentOf(s.claimOf(pod.Namespace, v))
			add(a)
		}
	}
	lingering := 0
	for _, object := range s.attachments[on.Name()] {
		pv := s.volumes[ptr.Deref(object.Spec.Source.PersistentVolumeName, "")]
		if object.Spec.Attacher == driver && pv != nil && pv.Spec.CSI != nil && !handles.Has(pv.Spec.CSI.VolumeHandle) {
			lingering++
		}
	}
	inUse := count
	for _, a := range n.attached {
		add(a)
	}
	return count > inUse && count+lingering > limit
}
