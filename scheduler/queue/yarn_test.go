package queue_test

import (
	"fmt"
	"testing"

	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// Limits are cut to the nodes here, as YARN shows them.
func checkAgainstYARN(t *testing.T, cases []division) {
	for _, c := range cases {
		c.check(t, func(l resource.Limit, present resource.Vector) fmt.Stringer {
			if l.IsUnlimited() {
				return l
			}
			return l.Cap(present)
		})
	}
}

// amounts writes a spec with a guarantee and a limit of cpu and of memory. An empty one is unset.
func amounts(cpu, memory, maxCPU, maxMemory string) string {
	return fmt.Sprintf(`{resources: {cpu: {capacity: %q, maxCapacity: %q}, memory: {capacity: %q, maxCapacity: %q}}}`, cpu, maxCPU, memory, maxMemory)
}

func TestSharesAreYARNs(t *testing.T) {
	checkAgainstYARN(t, []division{
		{name: "weights", nodes: "cpu: 100, memory: 100Gi", queues: `{root.a: {weight: 3}, root.b: {weight: 2}, root.c: {weight: 5}}`, want: `
			root.a: cpu=30 memory=30Gi / unlimited
			root.b: cpu=20 memory=20Gi / unlimited
			root.c: cpu=50 memory=50Gi / unlimited`},
		{name: "nested percentages", nodes: "cpu: 20, memory: 10G", queues: `
			root.a: {capacity: 30%}
			root.a.x: {capacity: 17%}
			root.a.x.p: {capacity: 25%}
			root.a.x.q: {capacity: 75%}
			root.a.z: {capacity: 83%}
			root.b: {capacity: 70%}`, want: `
			root.a: cpu=6 memory=3G / unlimited
			root.a.x: cpu=1020m memory=510M / unlimited
			root.a.x.p: cpu=255m memory=127500k / unlimited
			root.a.x.q: cpu=765m memory=382500k / unlimited
			root.a.z: cpu=4980m memory=2490M / unlimited
			root.b: cpu=14 memory=7G / unlimited`},
		{name: "percentage limits", nodes: "cpu: 3200, memory: 1600Gi", queues: `
			root.top: {capacity: 100%, maxCapacity: 100%}
			root.top.a: {capacity: 8.5%, maxCapacity: 20%}
			root.top.b: {capacity: 80%, maxCapacity: 99%}
			root.top.c: {capacity: 1.5%, maxCapacity: 10%}
			root.top.c.x: {capacity: 100%}
			root.top.d: {capacity: 9%, maxCapacity: 11%}
			root.top.e: {capacity: 1%, maxCapacity: 1%}`, want: `
			root.top.a: cpu=272 memory=136Gi / cpu=640 memory=320Gi
			root.top.b: cpu=2560 memory=1280Gi / cpu=3168 memory=1584Gi
			root.top.c: cpu=48 memory=24Gi / cpu=320 memory=160Gi`},
		{name: "limits in amounts are inherited", nodes: "cpu: 40, memory: 250Gi", queues: `
			root.a: ` + amounts("10", "100Gi", "30", "200Gi") + `
			root.a.x: ` + amounts("5", "50Gi", "", "") + `
			root.a.z: ` + amounts("5", "50Gi", "", "") + `
			root.b: ` + amounts("10", "50Gi", "30", "150Gi") + `
			root.b.x: ` + amounts("10", "40Gi", "", "") + `
			root.c: ` + amounts("5", "25Gi", "20", "150Gi"), want: `
			root.a.x: cpu=5 memory=50Gi / cpu=30 memory=200Gi
			root.a.z: cpu=5 memory=50Gi / cpu=30 memory=200Gi
			root.b.x: cpu=10 memory=40Gi / cpu=30 memory=150Gi
			root.c: cpu=5 memory=25Gi / cpu=20 memory=150Gi`},
		{name: "amounts, then percentages, then weights", nodes: "cpu: 32, memory: 32Gi", queues: `
			root.default: {weight: 1}
			root.a: ` + amounts("16", "16Gi", "", "") + `
			root.a.p: {capacity: 50%}
			root.a.q: {weight: 1}
			root.a.r: ` + amounts("12", "12Gi", "", "") + `
			root.b: {capacity: 75%}`, want: `
			root.default: cpu=4 memory=4Gi / unlimited
			root.a: cpu=16 memory=16Gi / unlimited
			root.a.p: cpu=2 memory=2Gi / unlimited
			root.a.q: cpu=2 memory=2Gi / unlimited
			root.a.r: cpu=12 memory=12Gi / unlimited
			root.b: cpu=12 memory=12Gi / unlimited`},
		{name: "a form for each resource", nodes: "cpu: 60, memory: 60Gi", queues: `
			root.a: {resources: {cpu: {weight: 3}, memory: {capacity: 50%}}}
			root.a.x: ` + amounts("10%", "20Gi", "", "") + `
			root.a.z: ` + amounts("30", "10Gi", "", "") + `
			root.b: {capacity: 50%}`, want: `
			root.a: cpu=30 memory=30Gi / unlimited
			root.a.x: memory=20Gi / unlimited
			root.a.z: cpu=30 memory=10Gi / unlimited
			root.b: cpu=30 memory=30Gi / unlimited`},
	})
}

// YARN counts whole cores, and gives a queue without memory nothing at all. Otherwise these figures are its own.
func TestSharesAreFinerThanYARNs(t *testing.T) {
	checkAgainstYARN(t, []division{
		{name: "amounts are scaled down to the nodes", nodes: "cpu: 20, memory: 125Gi", queues: `
			root.a: ` + amounts("10", "100Gi", "30", "200Gi") + `
			root.b: ` + amounts("10", "50Gi", "30", "150Gi") + `
			root.c: ` + amounts("5", "25Gi", "20", "150Gi") + `
			root.d: ` + amounts("5", "25Gi", "20", "150Gi"), want: `
			root.a: cpu=6666m memory=64000Mi / cpu=20 memory=125Gi OverCommitted
			root.b: cpu=6666m memory=32000Mi / cpu=20 memory=125Gi OverCommitted
			root.c: cpu=3333m memory=16000Mi / cpu=20 memory=125Gi OverCommitted`},
		{name: "limits in another form than guarantees", nodes: "cpu: 16, memory: 16Gi", queues: `
			root.a: ` + amounts("8", "50%", "80%", "16Gi") + `
			root.b: {resources: {cpu: {capacity: 100%, maxCapacity: 8}, memory: {weight: 6, maxCapacity: 16Gi}}}`, want: `
			root.a: cpu=8 memory=8Gi / cpu=12800m memory=16Gi
			root.b: cpu=8 memory=8Gi / cpu=8 memory=16Gi`},
		{name: "cpu without memory", nodes: "cpu: 16, memory: 16Gi", queues: `
			root.a: {resources: {cpu: {weight: 6}, memory: {capacity: 100%}}}
			root.b: ` + amounts("8", "16Gi", "", ""), want: `
			root.a: cpu=8 / unlimited
			root.b: cpu=8 memory=16Gi / unlimited`},
		{name: "overcommitted at several depths", nodes: "cpu: 16, memory: 16Gi", queues: `
			root.a: {resources: {cpu: {weight: 6}, memory: {capacity: 100%}}}
			root.a.x: ` + amounts("4", "2Gi", "", "") + `
			root.a.x.p: {resources: {cpu: {capacity: 4}, memory: {weight: 1}}}
			root.a.x.q: {capacity: 100%}
			root.a.z: ` + amounts("100%", "2Gi", "", "") + `
			root.b: ` + amounts("30%", "8096Mi", "", "") + `
			root.b.x: ` + amounts("3", "10256Mi", "", "") + `
			root.c: {resources: {cpu: {capacity: 4}, memory: {weight: 3}}}`, want: `
			root.a: cpu=8400m memory=8288Mi / unlimited
			root.a.x: cpu=4 memory=2Gi / unlimited
			root.a.x.p: cpu=4 / unlimited
			root.a.x.q: memory=2Gi / unlimited
			root.a.z: cpu=4400m memory=2Gi / unlimited
			root.b: cpu=3600m memory=8096Mi / unlimited
			root.b.x: cpu=3 memory=8096Mi / unlimited OverCommitted
			root.c: cpu=4 / unlimited`},
	})
}

// YARN refuses these configurations whole. Queues are edited one at a time, so we apply what can be.
func TestWhatYARNRefusesIsAFaultOnOneQueue(t *testing.T) {
	checkAgainstYARN(t, []division{
		{name: "guarantee above limit", nodes: "cpu: 40, memory: 250Gi", queues: `
			root.b: ` + amounts("10", "50Gi", "30", "150Gi") + `
			root.b.x: ` + amounts("30", "150Gi", "10", "40Gi"), want: `
			root.b: cpu=10 memory=50Gi / cpu=30 memory=150Gi
			root.b.x: cpu=10 memory=40Gi / cpu=10 memory=40Gi GuaranteeAboveMax`},
		{name: "children above their parent", nodes: "cpu: 40, memory: 250Gi", queues: `
			root.a: ` + amounts("5", "50Gi", "30", "200Gi") + `
			root.a.x: ` + amounts("5", "50Gi", "", "") + `
			root.a.z: ` + amounts("5", "50Gi", "", ""), want: `
			root.a: cpu=5 memory=50Gi / cpu=30 memory=200Gi
			root.a.x: cpu=2500m memory=25Gi / cpu=30 memory=200Gi OverCommitted`},
		{name: "a weight as a limit", nodes: "cpu: 16", queues: `root.b: ` + amounts("100%", "", "10w", ""), want: `
			root.b: cpu=16 / unlimited InvalidSetting`},
		{name: "less than 100% is no fault at all", nodes: "cpu: 100", queues: `{root.a: {capacity: 60%}, root.b: {capacity: 30%}}`, want: `
			root.a: cpu=60 / unlimited
			root.b: cpu=30 / unlimited`},
	})
}
