// Package importer turns YARN's capacity-scheduler.xml or fair-scheduler.xml into Queues with
// the same shares, limits, access and placement. Every setting that it is given either reaches a
// Queue or is named in a Note, and whatever it returns is valid for the API server.
package importer

import (
	"errors"
	"fmt"
	"io"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// Limits on the input, far above any real configuration.
const (
	maxFileBytes    = 16 << 20
	maxElements     = 1_000_000
	maxElementDepth = 64
	maxQueues       = 10_000
	maxQueueDepth   = 16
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
	Notes  []Note
}

// Import converts one scheduler's configuration. Beside it, files may hold yarn-site.xml;
// where two files set a property, the later wins.
func Import(files []File, options Options) (Result, error) {
	c := &conversion{clusterSize: options.ClusterSize}
	c.properties = newProperties(&c.report)
	var allocations *element
	for _, file := range files {
		document, err := readDocument(file.Content)
		switch {
		case err != nil:
			return Result{}, fmt.Errorf("read %s: %w", file.Name, err)
		case document.name == "configuration":
			c.properties.load(document)
		case document.name != "allocations":
			return Result{}, fmt.Errorf("read %s: the top element is <%s>, where YARN's files have <configuration> or <allocations>", file.Name, document.name)
		case allocations != nil:
			return Result{}, fmt.Errorf("read %s: only one file may hold <allocations>", file.Name)
		default:
			allocations = document
		}
	}
	c.properties.seal(options.Overrides)
	c.siteGiven = c.hasSite()

	switch {
	case allocations != nil:
		convertFair(c, allocations)
	case c.properties.has(capacityPrefix + "root.queues"):
		convertCapacity(c)
	default:
		return Result{}, errors.New("found no queues: expected the property " + capacityPrefix + "root.queues of capacity-scheduler.xml, or the <allocations> of fair-scheduler.xml")
	}
	if err := c.err(); err != nil {
		return Result{}, err
	}
	c.reportUnread()
	return Result{Queues: c.manifests(), Notes: c.notes}, nil
}

// conversion is the state that both schedulers' converters share.
type conversion struct {
	report
	properties  *properties
	clusterSize resource.Vector
	siteGiven   bool

	// queues lists parents before their children, so root is first.
	queues  []*queue
	byPath  map[string]*queue
	cluster v1alpha1.ClusterPolicy
}
