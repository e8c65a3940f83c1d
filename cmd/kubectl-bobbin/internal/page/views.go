package page

import (
	"bytes"
	"cmp"
	"fmt"
	"html/template"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
	corev1 "k8s.io/api/core/v1"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/cluster"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/view"
)

// A queue's view shows this many of its applications, and an application's this many of its allocations.
const (
	fewApplications = 8
	fewAllocations  = 50
)

type site struct {
	source *cluster.Live
	server string
}

type queueView struct {
	frame
	Queue *view.Queue
	// Path holds the queue's ancestors.
	Path               []*view.Queue
	Totals             view.Totals
	Gauges             []view.Gauge
	Search, Partition  string
	Resource           corev1.ResourceName
	Resources          []corev1.ResourceName
	Rows               paged[queueRow]
	Applications       []*view.Application
	ActiveApplications int
}

type queueRow struct {
	*view.Queue
	Gauge view.Gauge
	// Shown is the whole path in a search, and otherwise its last part, after one guide for each level.
	Shown  string
	Guides []struct{}
}

func (s *site) queue(w http.ResponseWriter, r *http.Request) {
	snapshot, query := s.source.Snapshot(), r.URL.Query()
	name := cmp.Or(r.PathValue("queue"), v1alpha1.RootQueue)
	tree := view.Subtree(snapshot.Queues, name)
	if len(tree) == 0 {
		s.missing(w, snapshot, "There is no queue "+name+". One that nobody declared shows only while it is in use.")
		return
	}
	v := queueView{
		frame: s.frame(snapshot, "queues", name), Queue: tree[0],
		Search: query.Get("q"), Partition: query.Get("partition"), Resource: corev1.ResourceName(query.Get("resource")),
		Path: view.Where(snapshot.Queues, func(q *view.Queue) bool { return q.Name != name && view.Within(name, q.Name) }),
	}
	usage := v.Queue.In(v.Partition)
	v.Resources = usage.Resources()
	for _, name := range v.Resources {
		// Every node offers these two, and they seldom bind.
		if g := usage.Gauge(name); name != corev1.ResourcePods && name != corev1.ResourceEphemeralStorage || g.UsedPart > 0.5 {
			v.Gauges = append(v.Gauges, g)
		}
	}

	matches := view.Matcher(v.Search)
	var rows []queueRow
	for _, q := range tree[1:] {
		if strings.TrimSpace(v.Search) == "" {
			rows = append(rows, queueRow{Queue: q, Shown: q.Label(), Guides: make([]struct{}, q.Depth()-v.Queue.Depth()-1)})
		} else if matches(q.Name) {
			rows = append(rows, queueRow{Queue: q, Shown: q.Name})
		}
	}
	v.Rows = paginate(rows, r)
	for i, row := range v.Rows.Items {
		v.Rows.Items[i].Gauge = row.In(v.Partition).Gauge(v.Resource)
	}

	applications := snapshot.Applications // Those that no queue has accepted count at root.
	if name != v1alpha1.RootQueue {
		applications = view.Filter{Queue: name}.Apply(applications)
	}
	active := view.Where(applications, func(a *view.Application) bool { return a.Is(view.StateActive) })
	v.Totals, v.ActiveApplications, v.Applications = view.TotalsOf(applications), len(active), active[:min(len(active), fewApplications)]
	render(w, http.StatusOK, "queue.html", v)
}

type applicationsView struct {
	frame
	Search, Queue string
	States        []stateTab
	Rows          paged[*view.Application]
}

type stateTab struct {
	State  v1alpha1.ApplicationState
	Count  int
	Chosen bool
}

func (s *site) applications(w http.ResponseWriter, r *http.Request) {
	snapshot, query := s.source.Snapshot(), r.URL.Query()
	v := applicationsView{frame: s.frame(snapshot, "applications", "Applications"), Search: query.Get("q"), Queue: query.Get("queue")}
	found := view.Filter{Queue: v.Queue, Words: v.Search}.Apply(snapshot.Applications)
	chosen, _ := view.ParseState(query.Get("state")) // Anything else is all.
	for _, state := range []v1alpha1.ApplicationState{
		"", view.StateActive, view.StateWaiting, v1alpha1.ApplicationSucceeded, v1alpha1.ApplicationFailed, v1alpha1.ApplicationKilled,
	} {
		in := view.Where(found, func(a *view.Application) bool { return state == "" || a.Is(state) })
		v.States = append(v.States, stateTab{State: state, Count: len(in), Chosen: state == chosen})
	}
	v.Rows = paginate(view.Where(found, func(a *view.Application) bool { return chosen == "" || a.Is(chosen) }), r)
	render(w, http.StatusOK, "applications.html", v)
}

type applicationView struct {
	frame
	*view.Application
	Allocations     []*view.Allocation
	MoreAllocations int
	Pods            paged[*view.Pod]
}

func (s *site) application(w http.ResponseWriter, r *http.Request) {
	snapshot := s.source.Snapshot()
	namespace, name := r.PathValue("namespace"), r.PathValue("name")
	i := slices.IndexFunc(snapshot.Applications, func(a *view.Application) bool { return a.Namespace == namespace && a.Object == name })
	if i < 0 { // A workload's name leads to its latest run.
		i = slices.IndexFunc(snapshot.Applications, func(a *view.Application) bool { return a.Namespace == namespace && a.Name == name })
	}
	if i < 0 {
		s.missing(w, snapshot, "There is no application "+name+" in namespace "+namespace+". It may have been deleted.")
		return
	}
	a := snapshot.Applications[i]
	allocations, gaps := s.source.Allocations(r.Context(), a)
	v := applicationView{
		frame: s.frame(snapshot, "applications", a.Name), Application: a,
		Allocations:     allocations[:min(len(allocations), fewAllocations)],
		MoreAllocations: max(0, len(allocations)-fewAllocations),
		Pods:            paginate(view.ContainersOf(a, snapshot.Pods), r),
	}
	v.Gaps = slices.Concat(v.Gaps, gaps)
	render(w, http.StatusOK, "application.html", v)
}

type nodesView struct {
	frame
	Search string
	Rows   paged[*view.Node]
	// Racks are the first so many of RackCount.
	Racks     []view.Rack
	RackCount int
}

func (s *site) nodes(w http.ResponseWriter, r *http.Request) {
	snapshot := s.source.Snapshot()
	v := nodesView{frame: s.frame(snapshot, "nodes", "Nodes"), Search: r.URL.Query().Get("q")}
	v.Gaps = slices.Concat(v.Gaps, snapshot.NodeGaps)
	matches := view.Matcher(v.Search)
	nodes := view.Where(snapshot.Nodes, func(n *view.Node) bool {
		return matches(slices.AppendSeq([]string{n.Name, string(n.State)}, maps.Values(n.Labels))...)
	})
	v.Rows, v.Racks = paginate(nodes, r), view.Racks(nodes, snapshot.Queues[0].Topology)
	v.RackCount, v.Racks = len(v.Racks), v.Racks[:min(len(v.Racks), pageSize)]
	render(w, http.StatusOK, "nodes.html", v)
}

type missingView struct {
	frame
	Message string
}

func (s *site) missing(w http.ResponseWriter, snapshot *view.Snapshot, message string) {
	render(w, http.StatusNotFound, "missing.html", missingView{s.frame(snapshot, "", "Not found"), message})
}

const pageSize = 50

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"age":     view.Age,
	"amounts": view.Amounts,
	"count":   func(number any) string { return message.NewPrinter(language.English).Sprint(number) }, // With its thousands set apart.
	"lower":   func(value any) string { return strings.ToLower(fmt.Sprint(value)) },
	"percent": func(part float64) string { return strconv.FormatFloat(100*part, 'f', 2, 64) + "%" },
	"part":    func(part, whole int32) float64 { return float64(part) / float64(max(whole, 1)) },
	"plus":    func(a, b int32) int32 { return a + b },
	"link":    link,
}).ParseFS(files, "templates/*.html"))

// link is an application's address.
func link(a *view.Application) string {
	return "/applications/" + url.PathEscape(a.Namespace) + "/" + url.PathEscape(a.Object)
}

// frame is what surrounds every view.
type frame struct {
	Title, Tab, Cluster string
	Operator            view.Operator
	Gaps                []string
}

func (s *site) frame(snapshot *view.Snapshot, tab, title string) frame {
	return frame{Title: title, Tab: tab, Cluster: s.server, Operator: snapshot.Operator, Gaps: snapshot.Gaps}
}

func render[T any](w http.ResponseWriter, status int, name string, data T) {
	var body bytes.Buffer
	if err := templates.ExecuteTemplate(&body, name, data); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = body.WriteTo(w) // A reader that has left needs no answer.
}

// paged is one page of a list.
type paged[T any] struct {
	Items              []T
	First, Last, Total int
	// Previous and Next are addresses, or empty at the list's ends.
	Previous, Next string
}

// paginate takes the page that a request names. Lists shrink under their readers, so one past the end is the last.
func paginate[T any](items []T, r *http.Request) paged[T] {
	query := r.URL.Query()
	pages := max(1, (len(items)+pageSize-1)/pageSize)
	number, _ := strconv.Atoi(query.Get("page")) // Anything else is the first.
	number = min(max(number, 1), pages)
	start, end := (number-1)*pageSize, min(number*pageSize, len(items))
	p := paged[T]{Items: items[start:end], First: start + 1, Last: end, Total: len(items)}
	address := func(page int) string {
		query.Set("page", strconv.Itoa(page))
		return "?" + query.Encode()
	}
	if number > 1 {
		p.Previous = address(number - 1)
	}
	if number < pages {
		p.Next = address(number + 1)
	}
	return p
}
