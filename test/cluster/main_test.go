// Package cluster tests the operator as a whole, on a real control plane, without its webhook.
package cluster

import (
	"testing"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/test/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

const (
	master  = v1alpha1.RoleMaster
	worker  = v1alpha1.RoleWorker
	cleanup = v1alpha1.RoleCleanup
	forever = harness.Forever
)

var (
	app  = harness.App
	spec = harness.Spec
)

type (
	appSpec     = v1alpha1.ApplicationSpec
	appStatus   = v1alpha1.ApplicationStatus
	allocStatus = v1alpha1.ContainerAllocationStatus
)
