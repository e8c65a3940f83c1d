package importer

import (
	"fmt"
	"math"
	"regexp"
	"strings"

	corev1 "k8s.io/api/core/v1"
	quantity "k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/importer/hadoop"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// unit says what a portion's number means.
type unit int

const (
	// ofAmount counts as the scheduler does: thousandths of a CPU, bytes, or devices.
	ofAmount unit = iota
	ofPercent
	ofWeight
)

// portion is how much of one resource a queue is given.
type portion struct {
	unit  unit
	value float64
}

// portions is YARN's resource vector, under Kubernetes' names.
type portions map[corev1.ResourceName]portion

func (p portion) share(name corev1.ResourceName) v1alpha1.Share {
	if p.unit == ofPercent {
		return v1alpha1.Share(percent(p.value))
	}
	amount := resource.Quantity(name, int64(p.value))
	return v1alpha1.Share(amount.String())
}

// uniform returns the percentage or weight, if every resource has the same.
func (p portions) uniform() (portion, bool) {
	common, ok := p[resource.Memory]
	for _, other := range p {
		ok = ok && other == common
	}
	return common, ok && common.unit != ofAmount && len(p) > 1
}

// amounts returns the entries that are amounts.
func (p portions) amounts() v1alpha1.Amounts {
	amounts := v1alpha1.Amounts{}
	for name, portion := range p {
		if portion.unit == ofAmount {
			amounts[name] = v1alpha1.Amount(portion.share(name))
		}
	}
	return amounts
}

var (
	namedEntry = regexp.MustCompile(`^([^=\s]+)\s*=\s*(.+)$`)
	// wordedEntry is the fair scheduler's older form: "1024 mb", "2vcores" or "50% memory".
	wordedEntry = regexp.MustCompile(`(?i)^([0-9.]+\s*%?)\s*(mb|vcores|memory|cpu)[\s,]*`)
)

// vector reads "[memory=1024,vcores=2w]", "memory-mb=1024, vcores=50%" or "1024 mb, 2 vcores".
func (t resourceTypes) vector(s hadoop.Setting) portions {
	const forms = "resources such as memory=4096,vcores=2"
	vector := portions{}
	for _, entry := range hadoop.SplitList(strings.TrimSuffix(strings.TrimPrefix(s.Text(), "["), "]")) {
		for entry != "" {
			var name, value string
			if match := namedEntry.FindStringSubmatch(entry); match != nil {
				name, value, entry = match[1], match[2], ""
			} else if match := wordedEntry.FindStringSubmatch(entry); match != nil {
				name, value, entry = strings.ToLower(match[2]), match[1], entry[len(match[0]):]
			} else {
				s.Expected(forms)
				return nil
			}
			if !t.addEntry(s, vector, name, value) {
				return nil
			}
		}
	}
	return vector
}

func (t resourceTypes) addEntry(s hadoop.Setting, vector portions, yarnName, value string) bool {
	name := readResourceName(s, yarnName)
	parsed, ok := parsePortion(name, t.withUnit(yarnName, value))
	switch {
	case len(validation.IsQualifiedName(string(name))) > 0:
		s.Expected(fmt.Sprintf("a resource name in place of %q", yarnName))
	case !ok:
		s.Expected("an amount, a percentage or a weight for " + yarnName)
	case len(vector) == maxMapEntries:
		s.Expected(fmt.Sprintf("at most %d resources", maxMapEntries))
	default:
		vector[name] = parsed
		return true
	}
	return false
}

func readResourceName(s hadoop.Setting, yarnName string) corev1.ResourceName {
	switch yarnName {
	case "memory", "memory-mb", "mb":
		return resource.Memory
	case "vcores", "cpu":
		return resource.CPU
	case "yarn.io/gpu", "gpu":
		s.Report.Notef(hadoop.Changed, yarnName, "became nvidia.com/gpu")
		return "nvidia.com/gpu"
	}
	s.Report.Notef(hadoop.Assumed, yarnName, "nodes offer a resource of this very name")
	return corev1.ResourceName(yarnName)
}

// parsePortion reads "30%", "2w" or an amount. Memory without a unit is in MiB.
func parsePortion(name corev1.ResourceName, text string) (portion, bool) {
	text = strings.TrimSpace(text)
	if number, ok := strings.CutSuffix(text, "%"); ok {
		value, ok := hadoop.ParseNumber(number, 0, 100)
		return portion{ofPercent, value}, ok
	}
	if number, ok := strings.CutSuffix(text, "w"); ok {
		value, ok := hadoop.ParseNumber(number, 0, maxCount)
		return portion{ofWeight, value}, ok
	}
	number := strings.TrimRight(text, "kKMGTPi")
	value, ok := hadoop.ParseNumber(number, 0, math.MaxInt64)
	switch suffix := text[len(number):]; {
	case suffix != "":
		scale, err := quantity.ParseQuantity("1" + suffix)
		value, ok = value*scale.AsApproximateFloat64(), ok && err == nil
	case name == resource.Memory:
		value *= 1 << 20
	}
	value *= float64(resource.Unit(name))
	return portion{ofAmount, min(math.Round(value), 1<<59)}, ok
}

// addSize adds one resource to a container's size, unless the setting is unset, 0 or negative.
func (t resourceTypes) addSize(size portions, yarnName string, s hadoop.Setting) {
	if _, none := hadoop.ParseNumber(s.Text(), math.MinInt64, 0); none || !s.IsSet() {
		return
	}
	if strings.HasSuffix(s.Text(), "%") || strings.HasSuffix(s.Text(), "w") {
		s.Expected("an amount")
		return
	}
	t.addEntry(s, size, yarnName, s.Text())
}

// setGuarantee writes a vector of guarantees into shares.
func setGuarantee(shares *v1alpha1.Shares, guarantee portions) {
	if common, ok := guarantee.uniform(); ok && common.unit == ofWeight {
		shares.Weight = new(common.value)
		return
	} else if ok {
		shares.Capacity = percent(common.value)
		return
	}
	for name, portion := range guarantee {
		editResource(shares, name, func(share *v1alpha1.ResourceShare) {
			if portion.unit == ofWeight {
				share.Weight = new(portion.value)
			} else {
				share.Capacity = portion.share(name)
			}
		})
	}
}

// setLimit writes a vector of limits, read from s, into shares.
func setLimit(shares *v1alpha1.Shares, limit portions, s hadoop.Setting) {
	for _, portion := range limit {
		if portion.unit == ofWeight {
			s.Expected("amounts or percentages, since a maximum is never a weight")
			return
		}
	}
	if common, ok := limit.uniform(); ok {
		if common.value < 100 {
			shares.MaxCapacity = percent(common.value)
		}
		return
	}
	for name, portion := range limit {
		editResource(shares, name, func(share *v1alpha1.ResourceShare) { share.MaxCapacity = portion.share(name) })
	}
	if len(shares.Resources) > maxMapEntries {
		s.Expected(fmt.Sprintf("at most %d resources in the guarantee and the maximum together", maxMapEntries))
	}
}

func editResource(shares *v1alpha1.Shares, name corev1.ResourceName, edit func(*v1alpha1.ResourceShare)) {
	if shares.Resources == nil {
		shares.Resources = map[corev1.ResourceName]v1alpha1.ResourceShare{}
	}
	share := shares.Resources[name]
	edit(&share)
	shares.Resources[name] = share
}

// everyResource gives all resources the same percentage or weight.
func everyResource(p portion) portions { return portions{resource.Memory: p, resource.CPU: p} }

const resourceTypesKey = "yarn.resource-types"

// resourceTypes are the resources that YARN knows besides memory and cores.
type resourceTypes []resourceType

type resourceType struct {
	yarnName string
	name     corev1.ResourceName
	// unit is that of an amount which states none, such as Gi.
	unit string
}

func (c *conversion) readResourceTypes() {
	list := c.properties.Get(resourceTypesKey)
	for _, yarnName := range list.List() {
		switch name := readResourceName(list, yarnName); {
		case name == resource.Memory || name == resource.CPU:
		case len(validation.IsQualifiedName(string(name))) > 0:
			list.Expected(fmt.Sprintf("a resource name in place of %q", yarnName))
		case len(c.types) == maxMapEntries-2:
			list.Expected(fmt.Sprintf("at most %d resources with memory and cores", maxMapEntries))
			return
		default:
			c.types = append(c.types, resourceType{yarnName, name, c.properties.Get(resourceTypesKey + "." + yarnName + ".units").Text()})
		}
	}
}

// withUnit gives an amount the unit of its resource, unless it states one or is no amount.
func (t resourceTypes) withUnit(yarnName, value string) string {
	for _, known := range t {
		if known.yarnName == yarnName && strings.Trim(value, "0123456789. ") == "" {
			return value + known.unit
		}
	}
	return value
}

// withOthers adds the resource types that a vector leaves out, each with the given portion.
func (t resourceTypes) withOthers(vector portions, p portion) portions {
	for _, known := range t {
		if _, named := vector[known.name]; !named && vector != nil && len(vector) < maxMapEntries {
			vector[known.name] = p
		}
	}
	return vector
}

func percent(value float64) v1alpha1.Percent { return v1alpha1.Percent(hadoop.Decimal(value) + "%") }
