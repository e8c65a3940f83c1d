//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	volumehelper "k8s.io/component-helpers/storage/volume"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/realnode"
	"github.com/bobbin-dev/bobbin/hack/sandbox/storage"
)

const localClass = "local"

// localVolumes supplies localClass, whose claims bind on first use, with volumes of 1 GiB until
// the test ends. It returns their directories. Call it before newTenant, whose pods must go first.
func localVolumes(t *testing.T, count int, mode corev1.PersistentVolumeAccessMode) (dirs []string) {
	must(t, cluster.Client.Create(t.Context(), &storagev1.StorageClass{
		ObjectMeta:  metav1.ObjectMeta{Name: localClass},
		Provisioner: volumehelper.NotSupportedProvisioner, VolumeBindingMode: new(storagev1.VolumeBindingWaitForFirstConsumer),
	}))
	fits := storage.ClaimSpec(localClass, mode)
	for i := range count {
		dir := t.TempDir()
		must(t, os.Chmod(dir, 0o777)) // A pod may run as any user.
		must(t, cluster.Client.Create(t.Context(), &corev1.PersistentVolume{
			ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("local-", i)},
			Spec: corev1.PersistentVolumeSpec{
				StorageClassName: localClass, Capacity: fits.Resources.Requests, AccessModes: fits.AccessModes,
				NodeAffinity:           storage.ReachableFrom(corev1.LabelHostname, realnode.Name),
				PersistentVolumeSource: corev1.PersistentVolumeSource{Local: &corev1.LocalVolumeSource{Path: dir}},
			},
		}))
		dirs = append(dirs, dir)
	}
	t.Cleanup(func() { kubectl(t, "delete", "persistentvolumes,storageclasses", "--all") })
	return dirs
}

// expectWritten checks that pods have left a file in each of the volumes.
func expectWritten(t *testing.T, dirs []string, file string) {
	t.Helper()
	for _, dir := range dirs {
		if _, err := os.Stat(filepath.Join(dir, file)); err != nil {
			t.Errorf("no pod wrote to a volume: %v", err)
		}
	}
}

func testFirstUse(t *testing.T) {
	dirs := localVolumes(t, 2, corev1.ReadWriteOnce)
	u := newTenant(t, "first-use")
	u.apply("scratch.yaml")
	u.awaitEnd("scratch", v1alpha1.ApplicationSucceeded)
	u.expectScheduler(v1alpha1.LabelApplication+"=scratch", v1alpha1.SchedulerName)
	expectWritten(t, dirs, "written")
}
