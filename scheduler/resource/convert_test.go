package resource_test

import (
	"math/big"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	quantity "k8s.io/apimachinery/pkg/api/resource"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// amounts reads text such as "cpu=1 memory=2Gi".
func amounts(text string) v1alpha1.Amounts {
	parsed := v1alpha1.Amounts{}
	for pair := range strings.FieldsSeq(text) {
		name, amount, _ := strings.Cut(pair, "=")
		parsed[resource.Name(name)] = v1alpha1.Amount(amount)
	}
	return parsed
}

func list(text string) corev1.ResourceList {
	parsed := corev1.ResourceList{}
	for name, amount := range amounts(text) {
		parsed[name] = quantity.MustParse(string(amount))
	}
	return parsed
}

func size(t *testing.T, text string) resource.Vector {
	t.Helper()
	v, err := resource.FromAmounts(amounts(text))
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func limit(t *testing.T, text string) resource.Limit {
	t.Helper()
	l, err := resource.LimitFrom(amounts(text))
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func message(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}

func TestFromList(t *testing.T) {
	for _, c := range []struct{ list, want, fault string }{
		{"", "nothing", ""},
		{"memory=16Gi cpu=0.5 b.io/x=2000 a.io/x=1 c.io/x=0", "cpu=500m memory=16Gi a.io/x=1 b.io/x=2000", ""},
		{"cpu=2000 memory=1G hugepages-2Mi=4Mi", "cpu=2000 memory=1G hugepages-2Mi=4Mi", ""},
		{"cpu=100u memory=1500m", "cpu=1m memory=2", ""},
		{"cpu=-1 memory=-1 pods=1", "pods=1", "the amount of cpu is negative"},
		{"memory=65Ti", "memory=64Ti", "the amount of memory is too large: the most is 64Ti"},
		{"cpu=1E", "cpu=70368744177664m", "the amount of cpu is too large: the most is 70368744177664m"},
		{"memory=1e400", "memory=64Ti", "the amount of memory is too large: the most is 64Ti"},
	} {
		if got, err := resource.FromList(list(c.list)); got.String() != c.want || message(err) != c.fault {
			t.Errorf("FromList(%s) = %v, %q; want %s, %q", c.list, got, message(err), c.want, c.fault)
		}
	}
}

func TestPodIsChargedForSidecarInitAndOverhead(t *testing.T) {
	asking := func(text string) corev1.Container {
		return corev1.Container{Resources: corev1.ResourceRequirements{Requests: list(text)}}
	}
	sidecar := asking("cpu=1")
	sidecar.RestartPolicy = new(corev1.ContainerRestartPolicyAlways)
	charge, err := resource.OfPod(&corev1.Pod{Spec: corev1.PodSpec{
		InitContainers: []corev1.Container{sidecar, asking("cpu=2")},
		Containers:     []corev1.Container{asking("cpu=1")},
		Overhead:       list("cpu=250m"),
	}})
	if err != nil || charge.String() != "cpu=3250m pods=1" {
		t.Fatalf("OfPod = %v, %v", charge, err)
	}
	if size(t, "cpu=1").FitsIn(size(t, "cpu=4").Sub(charge)) {
		t.Error("another CPU fits beside it on a node of 4")
	}
}

func TestShrinkingPodIsChargedWhatItStillHas(t *testing.T) {
	charge, err := resource.OfPod(&corev1.Pod{
		Spec:   corev1.PodSpec{Containers: []corev1.Container{{Name: "main", Resources: corev1.ResourceRequirements{Requests: list("cpu=1")}}}},
		Status: corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{{Name: "main", Resources: &corev1.ResourceRequirements{Requests: list("cpu=3")}}}},
	})
	if err != nil || charge.String() != "cpu=3 pods=1" {
		t.Errorf("OfPod = %v, %v", charge, err)
	}
}

func TestAbsurdAmountsNeverWrap(t *testing.T) {
	if huge := limit(t, "cpu=1E memory=9999999999999999999Ei"); !huge.IsUnlimited() {
		t.Errorf("the limit is %v", huge)
	}
	greedy := corev1.Container{Resources: corev1.ResourceRequirements{Requests: list("example.com/gpu=9223372036854775807")}}
	charge, err := resource.OfPod(&corev1.Pod{Spec: corev1.PodSpec{Containers: []corev1.Container{greedy, greedy}}})
	if !strings.Contains(message(err), "example.com/gpu is too large") {
		t.Errorf("OfPod: %v", err)
	}
	if twice := charge.Add(charge); twice.Get(gpu) != 8<<40*resource.Device || !twice.Sub(charge).Equal(charge) {
		t.Errorf("two such pods come to %v", twice)
	}
}

func TestParseShare(t *testing.T) {
	for text, want := range map[v1alpha1.Share]string{
		"0%": "0%", "12.5%": "12.5%", "100.000%": "100%", "0.000000001%": "0.000000001%", "8": "8", "0.25": "250m", "1E": "unlimited",
		"100.1%": "", "-1%": "", "%": "", "1.%": "", "-1": "", "10w": "", "1e999999999": "", "": "",
	} {
		var got string
		if share, err := resource.ParseShare(resource.CPU, text); err == nil && share.IsPercent {
			got = share.Percent.String()
		} else if err == nil {
			got = resource.Format(resource.CPU, share.Amount)
		}
		if got != want {
			t.Errorf("ParseShare(%q) = %q, want %q", text, got, want)
		}
	}
}

func FuzzParseShare(f *testing.F) {
	for _, seed := range []string{"33.3%", "100%", "16Gi", "500m", "9999999999999999999.999999999Ei", "1e9", "0.1Ki"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		share, err := resource.ParseShare(resource.CPU, v1alpha1.Share(text))
		switch {
		case err != nil:
		case share.IsPercent:
			want, _ := new(big.Rat).SetString(strings.TrimSuffix(text, "%"))
			if got := big.NewRat(100*share.Percent.Num, share.Percent.Den); got.Cmp(want) != 0 || share.Percent.Float() > 1 {
				t.Fatalf("%q was read as %v%%", text, got)
			}
		case share.Amount != resource.Unlimited:
			exact := quantity.MustParse(text)
			if exact.Cmp(resource.Quantity(resource.CPU, share.Amount)) > 0 || exact.Cmp(resource.Quantity(resource.CPU, share.Amount-1)) <= 0 {
				t.Fatalf("%q was read as %dm", text, share.Amount)
			}
		}
	})
}
