//go:build browser

package cli_test

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
)

var screenshots = flag.String("screenshots", "", "a directory to keep pictures of the page in")

// tab is headless Chromium with one page open.
type tab struct {
	t   *testing.T
	ctx context.Context
	// complaints holds script errors, and what the browser refused or could not load.
	complaints transcript
}

func openTab(t *testing.T) *tab {
	t.Helper()
	program, err := exec.LookPath("chromium")
	must(t, err)
	options := []chromedp.ExecAllocatorOption{chromedp.ExecPath(program), chromedp.Headless, chromedp.DisableGPU, chromedp.NoFirstRun}
	for _, name := range []string{"disable-quic", "disable-background-networking", "disable-component-update", "disable-sync", "disable-dev-shm-usage"} {
		options = append(options, chromedp.Flag(name, true))
	}
	// The browser gets no further than the page's own address.
	options = append(options, chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	ctx, stop := context.WithTimeout(context.Background(), 5*patience)
	t.Cleanup(stop)
	ctx, quit := chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(quit)
	b := &tab{t: t}
	b.ctx, quit = chromedp.NewContext(ctx, chromedp.WithListener(func(event any) {
		switch event := event.(type) {
		case *runtime.EventExceptionThrown:
			fmt.Fprintln(&b.complaints, event.ExceptionDetails.Text, event.ExceptionDetails.URL)
		case *log.EventEntryAdded:
			fmt.Fprintln(&b.complaints, event.Entry.Text, event.Entry.URL)
		}
	}))
	t.Cleanup(quit)
	b.do(chromedp.EmulateViewport(1360, 800))
	b.prefer("light")
	return b
}

// prefer sets the colour scheme. It stills the bars too, so that none is caught on its way.
func (b *tab) prefer(scheme string) {
	b.t.Helper()
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}, {Name: "prefers-reduced-motion", Value: "reduce"}},
	})
	must(b.t, err)
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	must(b.t, chromedp.Do(b.ctx, steps...))
}

// click clicks an element. It tries again if a live update replaces the element before the click.
func (b *tab) click(selector string) {
	b.t.Helper()
	eventually(b.t, "a click on "+selector, func() bool { return chromedp.Do(b.ctx, chromedp.Click(chromedp.CSS(selector))) == nil })
}

func (b *tab) evaluate(expression string) string {
	// An error means that the page is between two documents, and the callers poll.
	text, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	return text
}

// shows waits until the visible text of an element matches.
func (b *tab) shows(selector, pattern string) {
	b.t.Helper()
	var text string
	defer func() {
		if b.t.Failed() {
			b.t.Logf("%s shows: %s", selector, text)
		}
	}()
	eventually(b.t, selector+" to show "+pattern, func() bool {
		text = strings.Join(strings.Fields(b.evaluate(fmt.Sprintf("document.querySelector(%q)?.innerText", selector))), " ")
		return matches(text, pattern)
	})
}

// photograph takes the page in a colour scheme, and returns its background.
func (b *tab) photograph(name, scheme string) string {
	b.t.Helper()
	b.prefer(scheme)
	if b.evaluate("document.documentElement.scrollWidth > innerWidth") != "false" {
		b.t.Errorf("%s is wider than the window", name)
	}
	if *screenshots != "" {
		picture, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
		must(b.t, err)
		must(b.t, os.WriteFile(filepath.Join(*screenshots, name+"-"+scheme+".png"), picture, 0o644))
	}
	return b.evaluate("getComputedStyle(document.body).backgroundColor")
}

// busyCluster has queues that borrow and queues at their limit, and applications in most states.
func busyCluster(t *testing.T) {
	empty(t)
	for i := range 4 {
		size := kubelet.Resources("16", "64Gi")
		if i < 2 {
			size["nvidia.com/gpu"] = resource.MustParse("4")
		}
		_, err := cluster.Nodes.Add(t.Context(), kubelet.NodeSpec{Name: fmt.Sprint("node-", i+1), Allocatable: size})
		must(t, err)
	}
	startOperator(t, "--leader-elect", "--leader-election-namespace", "bobbin-system")
	const noGPUs = "resources: {nvidia.com/gpu: {capacity: 0}}"
	apply(t, queue("root.analytics", "capacity: 50%, "+noGPUs), queue("root.analytics.etl", "capacity: 75%"),
		queue("root.analytics.adhoc", "capacity: 25%, maxCapacity: 25%"),
		queue("root.ml", "capacity: 37.5%, maxCapacity: 75%, resources: {nvidia.com/gpu: {capacity: 100%, maxCapacity: 100%}}"),
		queue("root.ml.training", "capacity: 75%"), queue("root.ml.serving", "capacity: 25%, maxCapacity: 25%"),
		queue("root.ops", "capacity: 12.5%, maxCapacity: 25%, "+noGPUs))
	for _, namespace := range []string{"data", "research"} {
		must(t, cluster.CreateNamespace(t.Context(), namespace))
	}
	apply(t,
		application("data/nightly-etl", "queue: root.analytics.etl", master(forever), workers(40, "sleep $BOBBIN_INDEX"), cleanup("true")),
		application("research/train-ranker", "queue: root.ml.training",
			strings.Replace(workers(7, forever), "memory: 1Gi}", "memory: 12Gi}, limits: {nvidia.com/gpu: 1}", 1)),
		application("research/embeddings", "queue: root.ml.serving", workers(4, forever)),
		application("data/churn-report", "queue: root.analytics.adhoc", workers(24, forever)),
		application("backup", "queue: root.ops", master(forever), cleanup("true")),
		adoptedPod("sessions-driver",
			"labels: {spark-app-selector: s1, spark-app-name: sessions, spark-role: driver, bobbin.dev/queue: root.analytics.etl}", forever))
}

func TestPage(t *testing.T) {
	busyCluster(t)
	server, address := serve(t, cluster.Identity)
	b := openTab(t)

	b.do(chromedp.Navigate(address))
	b.shows("#operator", "Operator running")
	b.shows("#queues", "adhoc cpu 16 8 16 8 1 0 .* training nvidia.com/gpu 7 6 8 ")
	b.shows("#applications", `sessions default adopted .*`)
	b.shows("#applications", `nightly-etl data .*? ([89]|[1-3]\d)/40 `)
	if light, dark := b.photograph("queues", "light"), b.photograph("queues", "dark"); light == dark {
		t.Errorf("the background is %s in both colour schemes", light)
	}
	const borrowed = `document.querySelector("#queues tr:has([title='root.analytics.adhoc']) .borrowed").getBoundingClientRect().width`
	full := b.evaluate(borrowed)

	// The bars are live, and what is being typed outlasts the updates.
	b.do(chromedp.SendKeys(chromedp.CSS("[type=search]"), "adhoc"))
	b.shows("#queues tbody", "^root.analytics.adhoc cpu 16 8 16 8 1 0$")
	kubectl(t, "scale", "-n", "data", "balloc", "churn-report.workers", "--replicas", "4")
	b.shows("#queues tbody", "^root.analytics.adhoc cpu 4 8 16 0 1 0$")
	eventually(t, "the bar to shrink", func() bool { return b.evaluate(borrowed+" < 0.5 * "+full) == "true" })
	if got := b.evaluate("document.activeElement.value + location.search"); got != "adhoc?q=adhoc" {
		t.Errorf("the search field and the address hold %q", got)
	}
	kubectl(t, "scale", "-n", "data", "balloc", "churn-report.workers", "--replicas", "24")
	b.click("#queues a")
	b.shows("h1", "root.analytics.adhoc")
	b.shows("#users", "system:namespace:data 16 cpu, 16Gi memory")
	b.photograph("queue", "light")

	b.click("nav [href='/applications']")
	b.shows(".tabs", "All 6")
	b.photograph("applications", "light")
	b.click(".tabs label:has([value=Waiting])")
	// Like a click, this fails before it has any effect if the browser has just renumbered the page's nodes.
	eventually(t, "a search", func() bool {
		return chromedp.Do(b.ctx, chromedp.SendKeys(chromedp.CSS("[type=search]"), "churn")) == nil
	})
	b.shows("#applications tbody", "^churn-report data root.analytics.adhoc system:namespace:data Running QueueLimit 0/24 16 8 16 16Gi [0-9ms]+$")
	b.click("#applications a.name")
	b.shows("#reasons", "Waiting: QueueLimit .*root.analytics.adhoc")
	b.shows("#attempts", "1 Running")
	b.shows("#containers", `workers/0 churn-report\S+ Running node-\d 1 cpu, 1Gi memory`)
	b.photograph("application", "light")

	// A master that is slow to stop keeps its room held for the clean-up.
	awaitRunning(t, "backup", 0)
	node := cluster.Nodes.Node(getApplication(t, "backup").Status.Attempts[0].Node)
	node.HoldStops(true)
	bobbin(t, "kill", "backup", "--wait=false").succeeds()
	kubectl(t, "cordon", node.Name)
	b.do(chromedp.Navigate(address + "/nodes"))
	b.shows("#nodes tbody", "^"+node.Name+" Draining .*backup for its clean-up")
	b.photograph("nodes", "dark")
	b.click("#nodes a.name")
	b.shows("#cleanup", "Owed Room kept on "+node.Name)
	b.shows("#containers tbody", `^master \S+ Stopping \S+ 1 cpu, 1Gi memory \S+$`)
	node.HoldStops(false)
	b.shows("#cleanup", "Succeeded")
	b.shows("#reasons", "Killed")
	b.photograph("ended", "dark")

	// Users' words stay words, also when an update brings them.
	apply(t, application("marked", "master: {external: {}}"))
	awaitRunning(t, "marked", 0)
	b.do(chromedp.Navigate(address + "/applications"))
	b.shows("main", "marked") // The page's own watch may be a moment behind.
	b.do(chromedp.Navigate(address + "/applications/default/marked"))
	kubectl(t, "patch", "bapp", "marked", "--type", "merge", "-p", `{"spec":{"master":{"external":{"outcome":"Failed","message":"<b id=marked>bold</b>"}}}}`)
	b.shows("#reasons", "<b id=marked>bold</b>")

	b.do(chromedp.EmulateViewport(420, 800), chromedp.Navigate(address))
	b.photograph("narrow", "light")
	if complaints := b.complaints.String(); complaints != "" {
		t.Errorf("the browser complained:\n%s", complaints)
	}
	server.interrupt().succeeds()
	b.shows("main", "connection to kubectl bobbin ui is lost")
	// This shows that the browser's complaints do reach the test.
	eventually(t, "a complaint of the refused connection", func() bool { return strings.Contains(b.complaints.String(), "CONNECTION_REFUSED") })
}
