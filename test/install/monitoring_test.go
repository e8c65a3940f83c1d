package install

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	"github.com/bobbin-dev/bobbin/hack/sandbox"
	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
)

var (
	// selectorPattern finds a metric and its matchers. Only a metric's name has an underscore and no "(" after it.
	selectorPattern = regexp.MustCompile(`\b([a-z]+(?:_[a-z]+)+)\b(\(|\{[^}]*\})?`)
	matcherPattern  = regexp.MustCompile(`(\w+)=(~?"[^"]*")`)
	// labelPattern finds the labels that results are grouped by or named after.
	labelPattern = regexp.MustCompile(`(?:by|ignoring) \(([^)]*)\)|\{\{ ?(?:\$labels\.)?(\w+) ?\}\}`)
)

// query is a PromQL expression and the text that is filled in from its results.
type query struct{ expression, text string }

func shippedQueries(t *testing.T) (queries []query) {
	var alerts struct {
		Groups []struct {
			Rules []struct {
				Expr        string
				Annotations struct{ Description string }
			}
		}
	}
	var dashboard struct {
		Templating struct {
			List []struct{ Type, Query string }
		}
		Panels []struct {
			Targets []struct{ Expr, LegendFormat string }
		}
	}
	alertsText, alertsErr := os.ReadFile(filepath.Join(chart, "monitoring", "alerts.yaml"))
	dashboardText, dashboardErr := os.ReadFile(filepath.Join(chart, "monitoring", "dashboard.json"))
	must(t, errors.Join(alertsErr, dashboardErr, yaml.Unmarshal(alertsText, &alerts), json.Unmarshal(dashboardText, &dashboard)))
	for _, rule := range alerts.Groups[0].Rules {
		queries = append(queries, query{rule.Expr, rule.Annotations.Description})
	}
	for _, variable := range dashboard.Templating.List {
		if variable.Type == "query" {
			queries = append(queries, query{expression: variable.Query})
		}
	}
	for _, panel := range dashboard.Panels {
		for _, target := range panel.Targets {
			queries = append(queries, query{target.Expr, target.LegendFormat})
		}
	}
	return queries
}

// missing returns what the query uses and the scraped series lack.
func (q query) missing(series []string) (missing []string) {
	var selected []string
	for _, selector := range selectorPattern.FindAllStringSubmatch(q.expression, -1) {
		if selector[2] == "(" {
			continue
		}
		matching := slices.DeleteFunc(slices.Clone(series), func(line string) bool { return !selects(selector[1], selector[2], line) })
		if len(matching) == 0 {
			missing = append(missing, selector[0])
		}
		selected = append(selected, matching...)
	}
	if len(selected) == 0 && len(missing) == 0 {
		return []string{"any metric"}
	}
	for _, use := range labelPattern.FindAllStringSubmatch(q.expression+q.text, -1) {
		for label := range strings.SplitSeq(use[1]+use[2], ", ") {
			if !addedByPrometheus(label) && !strings.Contains(strings.Join(selected, ""), label+`="`) {
				missing = append(missing, "the label "+label)
			}
		}
	}
	return missing
}

func selects(metric, matchers, series string) bool {
	if !strings.HasPrefix(series, metric+"{") && !strings.HasPrefix(series, metric+" ") {
		return false
	}
	for _, matcher := range matcherPattern.FindAllStringSubmatch(matchers, -1) {
		want := matcher[0]
		if strings.Contains(want, "$") { // A dashboard variable may hold any value.
			want = matcher[1] + `="`
		}
		if !addedByPrometheus(matcher[1]) && !strings.Contains(series, want) {
			return false
		}
	}
	return true
}

func addedByPrometheus(label string) bool { return label == "job" || label == "pod" }

// testMonitoring runs the operator under the shipped RBAC, makes each kind of
// thing happen that is counted, and scrapes it as Prometheus would.
func (c installed) testMonitoring(t *testing.T) {
	ctx := t.Context()
	address, addressErr := sandbox.FreeAddress()
	account, accountErr := c.ServiceAccount(ctx, "bobbin-system", "bobbin")
	reader, readerErr := c.ServiceAccount(ctx, "default", "prometheus")
	_, nodeErr := c.Nodes.Add(ctx, kubelet.NodeSpec{Name: "node"})
	must(t, errors.Join(addressErr, accountErr, readerErr, nodeErr))
	operator, err := c.StartOperator(ctx, sandbox.OperatorOptions{Kubeconfig: account.Kubeconfig, Args: []string{"--metrics-bind-address=" + address}})
	must(t, err)
	defer operator.Kill()
	// It listens only once it has made its certificate, which may be after it has recovered.
	must(t, operator.WaitFor(ctx, func() bool {
		connection, err := net.Dial("tcp", address)
		return err == nil && connection.Close() == nil
	}))
	c.kubectl(t, "apply", "--filename=test/install/testdata/activity.yaml")
	c.kubectl(t, "wait", "bapp/running", "--for=jsonpath={.status.containers.running}=2", "--timeout=2m")
	c.kubectl(t, "scale", "balloc/running.workers", "--replicas=1")

	stranger, err := c.ServiceAccount(ctx, "default", "stranger")
	must(t, err)
	c.kubectl(t, "create", "clusterrolebinding", "prometheus", "--clusterrole=bobbin-metrics-reader", "--serviceaccount=default:prometheus")
	if status, _ := scrape(t, address, stranger); status != http.StatusForbidden {
		t.Errorf("a scrape without the role got status %d", status)
	}

	queries := shippedQueries(t)
	var faults []string
	if err := wait.PollUntilContextTimeout(ctx, 200*time.Millisecond, time.Minute, true, func(context.Context) (bool, error) {
		_, series := scrape(t, address, reader)
		faults = nil
		for _, q := range queries {
			if missing := q.missing(series); len(missing) > 0 {
				faults = append(faults, q.expression+"\n\tlacks "+strings.Join(missing, ", "))
			}
		}
		return len(faults) == 0, nil
	}); err != nil {
		t.Errorf("%v:\n%s", err, strings.Join(faults, "\n"))
	}
}

func scrape(t *testing.T, address string, as sandbox.Identity) (status int, series []string) {
	t.Helper()
	// Without --cert-dir the operator signs its own certificate.
	client, err := rest.HTTPClientFor(&rest.Config{BearerToken: as.Config.BearerToken, TLSClientConfig: rest.TLSClientConfig{Insecure: true}})
	must(t, err)
	response, err := client.Get("https://" + address + "/metrics")
	must(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	must(t, err)
	return response.StatusCode, strings.Split(string(body), "\n")
}
