// Package importer turns YARN's capacity-scheduler.xml or fair-scheduler.xml into Queues with
// the same shares, limits, access and placement. Every setting that it is given either reaches a
// Queue or is named in a Note, and whatever it returns is valid for the API server.
package importer

import (
	"fmt"
	"io"
	"path/filepath"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/importer/hadoop"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// Limits on the input, far above any real configuration.
const (
	maxQueues     = 10_000
	maxQueueDepth = 16
)

// Limits of the Queue API.
const (
	maxPathLength = 63
	maxNameLength = 253
	maxListItems  = 256
	maxMapEntries = 32
	maxCount      = 1_000_000
	maxSeconds    = 1_000_000_000
)

// File is one of YARN's configuration files.
type File struct {
	Name    string
	Content io.Reader
}

// Options holds what the files do not say.
type Options struct {
	// Overrides are Hadoop properties that win over those of the files.
	Overrides map[string]string
	// ClusterSize, if known, decides where a fair queue's minimum exceeds its weighted share.
	ClusterSize resource.Vector
}

// Result is a converted configuration.
type Result struct {
	// Queues lists parents before their children.
	Queues []v1alpha1.Queue
	Notes  []hadoop.Note
}

// Import converts one scheduler's configuration. Beside it, files may hold yarn-site.xml and
// resource-types.xml; where two files set a property, the later wins.
func Import(files []File, options Options) (Result, error) {
	var configurations []*hadoop.Configuration
	var allocations *hadoop.Element
	for _, file := range files {
		document, err := hadoop.ReadDocument(file.Content)
		switch {
		case err != nil:
			return Result{}, fmt.Errorf("read %s: %w", file.Name, err)
		case document.Name == "configuration":
			configurations = append(configurations, &hadoop.Configuration{Name: filepath.Base(file.Name), Top: document})
		case document.Name != "allocations":
			return Result{}, fmt.Errorf("read %s: the top element is <%s>, where YARN's files have <configuration> or <allocations>", file.Name, document.Name)
		case allocations != nil:
			return Result{}, fmt.Errorf("read %s: only one file may hold <allocations>", file.Name)
		default:
			allocations = document
		}
	}
	c := &conversion{clusterSize: options.ClusterSize}
	c.properties = hadoop.ReadProperties(&c.Report, configurations, options.Overrides, isSite)
	if err := c.Err(); err != nil {
		return Result{}, err
	}

	c.readResourceTypes()
	c.convert(allocations)
	if err := c.Err(); err != nil {
		return Result{}, err
	}
	c.reportUnread()
	return Result{Queues: c.manifests(), Notes: c.Notes}, nil
}

// convert converts the queues of the scheduler that YARN ran. Hadoop ships a capacity-scheduler.xml,
// so a cluster that runs the fair scheduler usually has both files.
func (c *conversion) convert(allocations *hadoop.Element) {
	const (
		property     = "yarn.resourcemanager.scheduler.class"
		capacityFile = "the property " + capacityPrefix + "root.queues of capacity-scheduler.xml"
		fairFile     = "the <allocations> of fair-scheduler.xml"
	)
	hasCapacity, hasFair := c.properties.Has(capacityPrefix+"root.queues"), allocations != nil
	expected := capacityFile + ", or " + fairFile
	switch class := c.properties.Get(property); class.ClassName() {
	case "CapacityScheduler":
		hasFair, expected = false, capacityFile+", since "+property+" names the CapacityScheduler"
	case "FairScheduler":
		hasCapacity, expected = false, fairFile+", since "+property+" names the FairScheduler"
	case "":
	default:
		class.Expected("CapacityScheduler or FairScheduler (to import the files all the same, unset it with -D " + property + "=)")
		return
	}
	switch {
	case hasCapacity && hasFair:
		c.Failf(property, "it is not set, and the files configure both schedulers: leave out the one that YARN did not run")
	case hasFair:
		convertFair(c, allocations)
	case hasCapacity:
		if allocations != nil {
			c.Notef(hadoop.Dropped, "<allocations>", "%s names the CapacityScheduler, so YARN ignores them too", property)
		}
		convertCapacity(c)
	default:
		c.Failf("found no queues", "expected %s", expected)
	}
}

// conversion is the state that both schedulers' converters share.
type conversion struct {
	hadoop.Report
	properties  *hadoop.Properties
	clusterSize resource.Vector
	types       resourceTypes
	// enforcesAccess says that YARN checked the queues' access lists.
	enforcesAccess bool

	// queues lists parents before their children, so root is first.
	queues  []*queue
	byPath  map[string]*queue
	cluster v1alpha1.ClusterPolicy
}
