package importer

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/importer/hadoop"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"

	tree "github.com/bobbin-dev/bobbin/scheduler/queue"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

func fixture(t testing.TB, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// configuration writes name=value pairs as a capacity-scheduler.xml.
func configuration(pairs ...string) string { return prefixed(capacityPrefix, pairs) }

func prefixed(prefix string, pairs []string) string {
	var out strings.Builder
	for _, pair := range pairs {
		name, value, _ := strings.Cut(pair, "=")
		fmt.Fprintf(&out, "<property><name>%s%s</name><value>%s</value></property>\n", prefix, name, value)
	}
	return "<configuration>\n" + out.String() + "</configuration>"
}

func importText(options Options, contents ...string) (Result, error) {
	var files []File
	for _, content := range contents {
		files = append(files, File{Name: "test.xml", Content: bytes.NewReader([]byte(content))})
	}
	return Import(files, options)
}

func mustImport(t *testing.T, options Options, contents ...string) Result {
	t.Helper()
	result, err := importText(options, contents...)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// build runs a result through the scheduler, which must find no fault in it.
func build(t *testing.T, result Result) *tree.Tree {
	t.Helper()
	declared := map[string]*v1alpha1.QueueSpec{}
	for i, q := range result.Queues {
		if err := tree.ValidatePath(q.Name); err != nil || declared[q.Name] != nil {
			t.Fatalf("the name %q is taken or invalid: %v", q.Name, err)
		}
		declared[q.Name] = &result.Queues[i].Spec
	}
	built := tree.Build(tree.Source{Declared: declared})
	for _, q := range built.Queues {
		if len(q.Faults) > 0 {
			t.Fatalf("%s: %v", q.Name, q.Faults)
		}
	}
	return built
}

func clusterSize(t *testing.T) resource.Vector {
	t.Helper()
	size, err := resource.FromAmounts(v1alpha1.Amounts{"cpu": "100", "memory": "1000Gi", "nvidia.com/gpu": "8"})
	if err != nil {
		t.Fatal(err)
	}
	return size
}

// The figures are worked out from YARN's rules, on 100 CPUs, 1000 GiB and 8 GPUs.
func TestSharesEqualYARNs(t *testing.T) {
	size := clusterSize(t)
	for name, test := range map[string]struct {
		file, partition string
		options         Options
		// want gives "CPUs GiB GPUs guaranteed / CPUs GiB at most".
		want map[string]string
	}{
		"percentages are of the parent's": {file: "percentages.xml", want: map[string]string{
			"root.prod":             "60 600 4 / 80 800",
			"root.prod.nightly-etl": "7.5 75 0 / 40 400",
			"root.prod.serving":     "52.5 525 3 / 80 800",
			"root.research":         "30 300 2 / 100 1000",
			"root.default":          "0 0 0 / 100 1000",
		}},
		"a label has shares of its own": {file: "percentages.xml", partition: "gpu", want: map[string]string{
			"root.prod.nightly-etl": "0 0 0 / 100 1000",
			"root.prod.serving":     "25 250 2 / 100 1000",
			"root.research":         "75 750 6 / 100 1000",
			"root.homes":            "0 0 0 / 0 0",
		}},
		"weights": {file: "weights.xml", want: map[string]string{
			"root.default":         "12.5 125 1 / 100 1000",
			"root.batch":           "62.5 625 5 / 100 1000",
			"root.people.john-doe": "25 250 2 / 100 1000",
		}},
		"amounts come first, then percentages, then weights": {file: "vectors.xml", want: map[string]string{
			"root.fixed":   "20 200 2 / 30 400",
			"root.half":    "20 400 0 / 100 1000",
			"root.default": "60 400 6 / 100 1000",
		}},
		"a fair minimum is the guarantee": {file: "fair.xml", want: map[string]string{
			"root.reports": "10 400 1 / 100 1000",
		}},
		"with the cluster's size a fair minimum counts where it exceeds the weight": {file: "fair.xml", options: Options{ClusterSize: size}, want: map[string]string{
			"root.default":      "20 150 1 / 100 1000",
			"root.reports":      "20 400 1 / 100 1000",
			"root.teams":        "60 450 4 / 80 800",
			"root.teams.search": "20 150 1 / 40 400",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			built := build(t, mustImport(t, test.options, fixture(t, test.file)))
			allotments := built.Divide(cmp.Or(test.partition, v1alpha1.DefaultPartition), size, size)
			got := map[string]string{}
			for path := range test.want {
				a := allotments[built.Get(path).Index]
				limit := a.Limit.Or(size)
				got[path] = fmt.Sprintf("%g %d %d / %d %d",
					float64(a.Guaranteed.Get("cpu"))/1000, a.Guaranteed.Get("memory")>>30, a.Guaranteed.Get("nvidia.com/gpu")/resource.Device,
					limit.Get("cpu")/1000, limit.Get("memory")>>30)
			}
			if diff := gocmp.Diff(test.want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestApplicationsGoWhereYARNSendsThem(t *testing.T) {
	const refused = ""
	for _, test := range []struct{ name, file, user, group, asks, want string }{
		{"a user mapping finds a short name", "percentages.xml", "bob", "", "", "root.prod.nightly-etl"},
		{"an earlier group mapping wins", "percentages.xml", "bob", "quants", "", "root.research"},
		{"others get a leaf of their own", "percentages.xml", "eve", "", "", "root.homes.eve"},
		{"an ancestor's list admits", "percentages.xml", "deploy", "", "root.prod.nightly-etl", "root.prod.nightly-etl"},
		{"a sibling's list does not", "percentages.xml", "ann", "", "root.prod.serving", refused},
		{"root's administrators may submit", "percentages.xml", "eve", "ops", "root.research", "root.research"},
		{"a group's name is not a user's", "percentages.xml", "quants", "", "root.research", refused},
		{"the default queue that YARN lacks is closed", "percentages.xml", "eve", "ops", "root.default", refused},
		{"a rule before specified overrides", "weights.xml", "mallory", "", "root.batch", refused},
		{"a rule after it does not", "weights.xml", "eve", "", "root.batch", "root.batch"},
		{"a user finds a renamed queue", "weights.xml", "john_doe", "", "", "root.people.john-doe"},
		{"a nested user queue is made", "fair.xml", "eve", "", "", "root.people.eve"},
		{"a fair list admits a group", "fair.xml", "eve", "analysts", "root.reports", "root.reports"},
		{"and nobody else", "fair.xml", "eve", "", "root.reports", refused},
	} {
		t.Run(test.name, func(t *testing.T) {
			built := build(t, mustImport(t, Options{}, fixture(t, test.file)))
			got := refused
			leaf, refusal := built.Place(tree.Submission{Caller: tree.Caller{User: test.user, Groups: strings.Fields(test.group)}, Queue: test.asks})
			if refusal == nil {
				got = leaf.Name
			}
			if got != test.want {
				t.Errorf("went to %q (%v), want %q", got, refusal, test.want)
			}
		})
	}
}

func TestPoliciesStateYARNsDefaults(t *testing.T) {
	describe := func(q *tree.Queue) string {
		return fmt.Sprintf("%s masters=%s user=%s factor=%g waiting=%d/%d preemptible=%t", q.Ordering, q.MaxMasterShare, q.MinUserShare,
			q.UserLimitFactor.Float(), q.MaxWaitingApplications%tree.NoLimit, q.MaxWaitingApplicationsPerUser%tree.NoLimit, q.Preemptible)
	}
	alone := build(t, mustImport(t, Options{}, fixture(t, "percentages.xml")))
	withSite := build(t, mustImport(t, Options{}, fixture(t, "percentages.xml"), fixture(t, "yarn-site.xml")))
	weights := build(t, mustImport(t, Options{}, fixture(t, "weights.xml")))
	fair := build(t, mustImport(t, Options{}, fixture(t, "fair.xml")))
	for _, test := range []struct{ got, want string }{
		{describe(alone.Get("root.prod.nightly-etl")), "FIFO masters=10% user=25% factor=2 waiting=150/75 preemptible=false"},
		{describe(withSite.Get("root.prod.serving")), "FIFO masters=10% user=100% factor=1 waiting=1050/0 preemptible=false"},
		{describe(withSite.Get("root.research")), "Fair masters=30% user=100% factor=0 waiting=1500/0 preemptible=true"},
		{describe(weights.Nearest("root.people.eve")), "FIFO masters=100% user=100% factor=0 waiting=0/0 preemptible=false"},
		{describe(fair.Get("root.teams.ads")), "Fair masters=50% user=100% factor=0 waiting=0/0 preemptible=false"},
		{describe(fair.Get("root.teams.search")), "Fair masters=100% user=100% factor=0 waiting=0/0 preemptible=false"},
		{describe(fair.Get("root.reports")), "FIFO masters=50% user=100% factor=0 waiting=0/0 preemptible=false"},
		{fmt.Sprint(withSite.Get("root.research").UserWeight("j.doe").Float()), "2"},
		{fmt.Sprint(withSite.Root.MaxContainer, withSite.Rounding.Increment, withSite.Root.PreemptionNotice), "cpu=16 memory=64Gi memory=512Mi 30s"},
	} {
		if test.got != test.want {
			t.Errorf("got %s, want %s", test.got, test.want)
		}
	}
}

func TestEveryDroppedSettingIsListed(t *testing.T) {
	for content, want := range map[string][]string{
		fixture(t, "percentages.xml"): {"node-locality-delay=20", "root.retired.capacity=5"},
		fixture(t, "weights.xml"):     nil,
		fixture(t, "fair.xml"):        {"<user> ann", "root.Reports <minSharePreemptionTimeout>=60"},
		configuration("root.queues=a", "root.a.capacity=1", "root.a.capacity=100", "root.a.acl_submit_applications=ann", "root.user-limit-factor=3", "queue-mappings=u:ann:b"): {
			"root.a.capacity=1", "root.a.acl_submit_applications=ann", "queue-mappings=u:ann:b", "root.user-limit-factor=3",
		},
	} {
		var got []string
		for _, note := range mustImport(t, Options{}, content).Notes {
			if note.Fate == hadoop.Dropped {
				got = append(got, strings.TrimPrefix(note.Setting, capacityPrefix))
			}
		}
		if diff := gocmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	}
}

func TestNamesAreValidAndDistinct(t *testing.T) {
	long := strings.Repeat("department", 4)
	result := mustImport(t, Options{}, configuration(
		"root.queues=A_B,a-b,a_b,Default,数据,"+long,
		"root."+long+".queues="+long+"1,"+long+"2"))
	build(t, result)
	var got []string
	for _, q := range result.Queues {
		got = append(got, q.Name)
	}
	parent := "root." + long[:28]
	want := []string{"root", "root.a-b-2", "root.a-b", "root.a-b-3", "root.default-2", "root.queue", parent, parent + "." + long[:29], parent + "." + long[:27] + "-2", "root.default"}
	if diff := gocmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestThousandsOfUserMappingsFitInTheRules(t *testing.T) {
	var mappings []string
	for i := range 5000 {
		mappings = append(mappings, fmt.Sprintf("u:user%d:%c", i, "ab"[i%2]))
	}
	built := build(t, mustImport(t, Options{}, configuration("root.queues=a,b", "queue-mappings="+strings.Join(mappings, ","))))
	for user, want := range map[string]string{"user0": "root.a", "user4999": "root.b"} {
		if got, _ := built.Route(tree.Submission{Caller: tree.Caller{User: user}}); got != want {
			t.Errorf("%s goes to %s, want %s", user, got, want)
		}
	}
}

func FuzzImport(f *testing.F) {
	for _, name := range []string{"percentages.xml", "weights.xml", "vectors.xml", "fair.xml"} {
		f.Add(fixture(f, name))
	}
	f.Fuzz(func(t *testing.T, content string) {
		result, err := importText(Options{ClusterSize: clusterSize(t)}, content)
		if err != nil {
			return
		}
		build(t, result)
		if slices.ContainsFunc(result.Notes, func(n hadoop.Note) bool { return strings.ContainsAny(n.Setting+n.Reason, "\n\x1b") }) {
			t.Errorf("a note holds a control character: %q", result.Notes)
		}
	})
}
