package main

import (
	"flag"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestFlagsDescribePools(t *testing.T) {
	for args, want := range map[string][]string{
		"": {"pool node: 3 × (cpu=4, memory=16Gi), with real commands"},
		"--nodes 5 --cpu 500m --memory=1Gi -- --gang-timeout=1m":     {"pool node: 5 × (cpu=500m, memory=1Gi), with real commands", "--gang-timeout=1m"},
		"--pool name=gpu,nodes=64,gpus=8 --cpu 96 --commands played": {"pool gpu: 64 × (cpu=96, memory=16Gi, nvidia.com/gpu=8), with played commands"},
		"--pool name=dra,devices=8,zone=a":                           {"pool dra: 1 × (cpu=4, memory=16Gi, devices=8), with real commands"},
		"--nodes 2 --pool name=amd,memory=1Ti,amd.com/gpu=4,pods=30,commands=played --pool name=plain": {
			"pool node: 2 × (cpu=4, memory=16Gi), with real commands",
			"pool amd: 1 × (amd.com/gpu=4, cpu=4, memory=1Ti, pods=30), with played commands",
			"pool plain: 1 × (cpu=4, memory=16Gi), with real commands",
		},
	} {
		l, err := parseLayout(flag.NewFlagSet("up", flag.ContinueOnError), strings.Fields(args))
		if err != nil {
			t.Errorf("%s: %v", args, err)
		}
		var got []string
		for _, p := range l.pools {
			got = append(got, p.String())
		}
		if diff := cmp.Diff(want, append(got, l.operatorArgs...)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", args, diff)
		}
	}
}

func TestBadFlagsAreExplained(t *testing.T) {
	for args, want := range map[string]string{
		"up --nodes -1":                             "want a whole number",
		"up --cpu lots":                             "want a quantity above zero",
		"demo --memory 0":                           "want a quantity above zero",
		"up --commands fake":                        "either real or played",
		"up --gang-timeout=1m":                      "not defined: -gang-timeout",
		"up 64":                                     `unexpected argument "64"`,
		"up -- --no-such-flag":                      "the operator refuses the flags after --: flag provided but not defined: -no-such-flag",
		"up -- --webhook-bind-address=":             "sets the operator's --webhook-bind-address itself",
		"prepare -- --gang-timeout=1m":              "runs no operator",
		"up --pool nodes=2":                         "needs a name",
		"up --pool gpu":                             `"gpu" is not of the form key=value`,
		"up --pool name=GPU":                        "name=GPU: a lowercase RFC 1123 label",
		"up --pool name=a,gpu=8":                    "gpu=8: the settings are",
		"up --pool name=a,gpus=0.5":                 "gpus=0.5: want a whole number",
		"up --pool name=a,devices=129":              "at most 128 devices",
		"up --pool name=a,zone=a/b":                 "zone=a/b: a valid label",
		"up --pool name=a,cpu=1,cpu=2":              "cpu is given twice",
		"up --pool name=a,label=rack":               "want label=KEY=VALUE",
		"up --pool name=a,label=rack=r/1":           "label=rack=r/1: a valid label",
		"up --pool name=a,taint=gpu":                "the effect is NoSchedule",
		"up --pool name=a --pool name=a":            "already a pool named a",
		"up --nodes 1 --pool name=node":             "already a pool named node",
		"up --pool name=a,label=x=1,label=x=2":      "the label x is given twice",
		"up --pool name=a,taint=:NoSchedule":        "must be non-empty",
		"up --pool name=" + strings.Repeat("a", 62): "no more than 63",
	} {
		if err := run(t.Context(), strings.Fields(args), io.Discard); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want an error that says %q", args, err, want)
		}
	}
}
