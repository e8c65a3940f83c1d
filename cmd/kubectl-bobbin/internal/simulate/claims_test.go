package simulate

import (
	"fmt"
	"strings"
	"testing"
)

// threeNodes are of 4 CPUs. Two are in zone east, and one of those has two GPUs.
var threeNodes = nodeManifest("a", "east") + nodeManifest("b", "east") + nodeManifest("c", "west") + `---
{apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: gpu}, spec: {extendedResourceName: example.com/gpu}}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: a}
spec: {driver: example.com, nodeName: a, pool: {name: a, resourceSliceCount: 1}, devices: [{name: gpu0}, {name: gpu1}]}
`

func nodeManifest(name, zone string) string {
	return fmt.Sprintf(`---
apiVersion: v1
kind: Node
metadata: {name: %s, labels: {kubernetes.io/hostname: %[1]s, topology.kubernetes.io/zone: %s}}
status: {allocatable: {cpu: 4}}
`, name, zone)
}

// twelveWorkers fill threeNodes, and so end after a minute, unless their spec keeps them off some.
func twelveWorkers(spec string) string {
	return application("name: a", "requests: [{name: w, count: 12, template: {metadata: {labels: {team: a}}, spec: {"+spec+
		", containers: [{name: main, image: x, resources: {requests: {cpu: 1}}}]}}}]")
}

const (
	mounted   = "volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]"
	claimSpec = "accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}"
	ephemeral = "volumes: [{name: v, ephemeral: {volumeClaimTemplate: {spec: {storageClassName: disk, " + claimSpec + "}}}}]"
	dataClaim = "---\n{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {storageClassName: disk, " + claimSpec + "}}\n"
	diskClass = "---\n{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: disk}, volumeBindingMode: WaitForFirstConsumer, "
	westClass = diskClass + "provisioner: x, allowedTopologies: [{matchLabelExpressions: [{key: topology.kubernetes.io/zone, values: [west]}]}]}\n"
	localDisk = `---
apiVersion: v1
kind: PersistentVolume
metadata: {name: disk}
spec:
  storageClassName: disk
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [c]}]}]}}
`
	oneGPU = "{devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}"
	team   = "labelSelector: {matchLabels: {team: a}}"
)

func TestClaimsAndRulesNarrowTheNodes(t *testing.T) {
	for name, test := range map[string]struct {
		manifests string
		minutes   int
		warning   string
	}{
		"a claim that is not given is everywhere": {twelveWorkers(mounted), 1, "PersistentVolumeClaim default/data is not in the input"},
		"so is a class":                         {twelveWorkers(ephemeral), 1, "StorageClass disk is not in the input"},
		"so is the default class":               {twelveWorkers(strings.Replace(ephemeral, "storageClassName: disk, ", "", 1)), 1, "The default StorageClass is not in the input"},
		"so is a volume":                        {twelveWorkers(mounted) + strings.Replace(dataClaim, "storageClassName", "volumeName", 1), 1, "PersistentVolume disk is not in the input"},
		"a local volume keeps pods on its node": {twelveWorkers(mounted) + dataClaim + localDisk, 3, ""},
		"a claim binds in a zone of its class":  {twelveWorkers(mounted) + dataClaim + westClass, 3, ""},
		"so does an ephemeral volume":           {twelveWorkers(ephemeral) + westClass, 3, ""},
		"pods take turns at a local volume":     {twelveWorkers(ephemeral) + localDisk + diskClass + "provisioner: kubernetes.io/no-provisioner}\n", 12, ""},
		"a spread waits for the smaller zone": {twelveWorkers("topologySpreadConstraints: [{maxSkew: 1, whenUnsatisfiable: DoNotSchedule, " +
			"topologyKey: topology.kubernetes.io/zone, " + team + "}]"), 2, ""},
		"affinity keeps pods on one node": {twelveWorkers("affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: " +
			"[{topologyKey: kubernetes.io/hostname, " + team + "}]}}"), 3, ""},
		"anti-affinity runs one to a node": {twelveWorkers("affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: " +
			"[{topologyKey: kubernetes.io/hostname, " + team + "}]}}"), 4, ""},
		"pods take turns at devices": {twelveWorkers("resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]") +
			"---\n{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: gpu}, spec: {spec: " + oneGPU + "}}", 6, ""},
		"also through an extended resource": {strings.Replace(twelveWorkers("hostname: w"), "{cpu: 1}", "{cpu: 1}, limits: {example.com/gpu: 1}", 1), 6, ""},
		"a shared device keeps pods on its node": {twelveWorkers("resourceClaims: [{name: gpu, resourceClaimName: gpu}]") +
			"---\n{apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: gpu}, spec: " + oneGPU + "}", 3, ""},
	} {
		t.Run(name, func(t *testing.T) {
			out, warnings, err := execute(t, threeNodes+test.manifests, "-f - --duration 1m")
			if want := fmt.Sprintf("all work succeeded in %dm.", test.minutes); err != nil || !strings.Contains(strings.ToLower(out), want) {
				t.Errorf("got error %v and\n%s\nwant %q", err, out, want)
			}
			if !strings.Contains(warnings, test.warning) || (warnings == "") != (test.warning == "") {
				t.Errorf("got the warnings %q, want %q", warnings, test.warning)
			}
		})
	}
}

func TestAMissingDeviceClaimIsNamed(t *testing.T) {
	run := simulate(t, threeNodes+twelveWorkers("resourceClaims: [{name: gpu, resourceClaimName: mistyped}]"), "-f -")[0]
	if len(run.Problems) != 1 || !strings.Contains(run.Problems[0].Message, "mistyped") || run.root().Containers != 0 {
		t.Errorf("ran %d containers with problems %v, want none and the claim's name", run.root().Containers, run.Problems)
	}
}
