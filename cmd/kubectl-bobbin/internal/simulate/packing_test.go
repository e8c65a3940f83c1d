package simulate

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const podHeader = "name,cpu_milli,memory_mib,num_gpu,gpu_milli,gpu_spec\n"

func nodeList(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "nodes.csv")
	if err := os.WriteFile(path, []byte("\ufeffsn,cpu_milli,memory_mib,gpu,model\r\na,64000,262144,2,T4\r\nb,64000,262144,2,A10\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAListOfPodsIsPacked(t *testing.T) {
	for pods, want := range map[string]float64{"p,1000,1024,1,300,\n": 0.9, "p,1000,1024,1,250,T4|T4\n": 0.5, "p,1000,1024,2,1000,A10|T4\n": 1} {
		run := simulate(t, podHeader+pods, "--trace - --trace-nodes "+nodeList(t))[0]
		if got := run.Summary.Allocated[gpuResource]; got < want-1e-9 || got > want+1e-9 {
			t.Errorf("%q fill %v of the GPUs, and not %v", pods, got, want)
		}
	}
}

func TestABadListOfPodsNamesItsLine(t *testing.T) {
	for list, want := range map[string]string{
		podHeader + "p,1,1,1,1,\np,1,1,1,1500,\n": "line 3: column gpu_milli",
		podHeader + "p,1,1\n":                     "wrong number of fields",
		podHeader + "p,1,1,1,0,\n":                "gpu_milli above 0",
		"name\np\n":                               "column cpu_milli",
		"":                                        "no rows",
	} {
		if _, _, err := execute(t, list, "--trace - --trace-nodes "+nodeList(t)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", list, err)
		}
	}
}

func TestNodesTakeLabelsAndDevices(t *testing.T) {
	gang := func(name string) string {
		return application("name: "+name, `requests: [{name: w, count: 3, topology: {required: rack}, template: {spec: {containers: [{name: m, image: x, resources: {limits: {nvidia.com/gpu: 8}}}]}}}]`)
	}
	// There is room for three gangs in all, and for two in the racks.
	run := simulate(t, gang("a")+gang("b")+gang("c"), "-f - --nodes 10:cpu=8,nvidia.com/gpu=8:zone=a,rack=r/5")[0]
	if peak := run.root().PeakUsed[gpuResource]; len(run.Problems) > 0 || run.Seconds < 600 || peak.Value() != 48 {
		t.Errorf("it took %v s with at most %s GPUs, and the problems %v", run.Seconds, &peak, run.Problems)
	}
	if _, _, err := execute(t, gang("a"), "-f - --nodes 1:cpu=1:rack=r/0"); err == nil || !strings.Contains(err.Error(), "rack=r/0") {
		t.Errorf("a bad label: %v", err)
	}
}
