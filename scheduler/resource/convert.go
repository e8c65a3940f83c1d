package resource

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	resourcev1 "k8s.io/api/resource/v1"

	corev1 "k8s.io/api/core/v1"
	quantity "k8s.io/apimachinery/pkg/api/resource"
	podresource "k8s.io/component-helpers/resource"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

// MaxSize is the most of one resource that a container or a node can have: 64Ti, or
// 70 billion CPUs. More than 130,000 such sizes add up without saturating.
const MaxSize int64 = 1 << 46

// maxDevices is that for a device. Some vendors count bytes under such a name, and may have 4Ti.
const maxDevices = 4 << 40 * Device

// absurd is the amount from which a limit means no limit.
const absurd int64 = 1e18

// FromList converts sizes. The error names the first resource that is negative or above
// MaxSize, and the vector then holds the nearest amount that is neither.
func FromList(list corev1.ResourceList) (Vector, error) {
	var (
		v   Vector
		err error
	)
	names := slices.AppendSeq(make([]Name, 0, 8), maps.Keys(list))
	slices.Sort(names)
	for _, name := range slices.Backward(names) {
		amount, fault := asSize(name, amountOf(name, list[name]))
		if err = cmp.Or(fault, err); !IsExtended(name) {
			v = v.With(name, amount)
		} else if amount != 0 {
			v.extended = &entry{name, amount, v.extended}
		}
	}
	return v, err
}

// FromAmounts converts sizes as FromList does. An amount that cannot be read counts as zero.
func FromAmounts(amounts v1alpha1.Amounts) (Vector, error) {
	var (
		v   Vector
		err error
	)
	for _, name := range slices.Sorted(maps.Keys(amounts)) {
		amount, unreadable := ParseAmount(name, amounts[name])
		amount, outOfRange := asSize(name, amount)
		v, err = v.With(name, amount), cmp.Or(err, unreadable, outOfRange)
	}
	return v, err
}

// OfPod returns what a pod occupies on its node as the kubelet counts it, and one of pods.
// It leaves out the devices that are requested by the name of their class, which are counted as a claim's.
func OfPod(pod *corev1.Pod) (Vector, error) {
	requests := podresource.PodRequests(pod, podresource.PodResourcesOptions{
		UseStatusResources: true,
		InPlacePodLevelResourcesVerticalScalingEnabled: true,
		UseDRANodeAllocatableResourceClaimStatus:       true,
	})
	maps.DeleteFunc(requests, func(name Name, _ quantity.Quantity) bool {
		return strings.HasPrefix(string(name), resourcev1.ResourceDeviceClassPrefix)
	})
	v, err := FromList(requests)
	return v.With(Pods, 1), err
}

// amountSyntax leaves out exponents, with which a few characters can take minutes to parse.
var amountSyntax = regexp.MustCompile(`^[0-9]{1,19}(\.[0-9]{1,9})?([KMGTPE]i|[mkMGTPE])?$`)

// ParseAmount reads an amount of the named resource, rounding a fraction of a unit up.
// From 10^18 units on it is Unlimited.
func ParseAmount(name Name, text v1alpha1.Amount) (int64, error) {
	if amountSyntax.MatchString(string(text)) {
		if q, err := quantity.ParseQuantity(string(text)); err == nil {
			return amountOf(name, q), nil
		}
	}
	return 0, fmt.Errorf("%.40q is not an amount of %s, such as 8, 500m or 16Gi", text, name)
}

// amountOf is -1 for any negative quantity and Unlimited for an absurd one.
func amountOf(name Name, q quantity.Quantity) int64 {
	scale, perUnit := quantity.Scale(0), float64(Unit(name))
	if perUnit > 1 {
		scale = quantity.Milli
	}
	switch {
	case q.Sign() <= 0:
		return int64(q.Sign())
	case q.AsApproximateFloat64()*perUnit >= float64(absurd):
		return Unlimited
	}
	return q.ScaledValue(scale)
}

func asSize(name Name, amount int64) (int64, error) {
	most := MaxSize
	if IsDevice(name) {
		most = maxDevices
	}
	switch {
	case amount < 0:
		return 0, fmt.Errorf("the amount of %s is negative", name)
	case amount > most:
		return most, fmt.Errorf("the amount of %s is too large: the most is %s", name, Format(name, most))
	}
	return amount, nil
}

// Quantity returns an amount in the notation that people use for the resource.
func Quantity(name Name, amount int64) quantity.Quantity {
	switch {
	case Unit(name) > 1:
		return *quantity.NewMilliQuantity(amount, quantity.DecimalSI)
	case inBytes(name) && amount%1024 == 0 && (amount%(1<<20) == 0 || amount%1e6 != 0):
		return *quantity.NewQuantity(amount, quantity.BinarySI)
	}
	return *quantity.NewQuantity(amount, quantity.DecimalSI)
}

func inBytes(name Name) bool {
	return name == Memory || name == Storage || strings.HasPrefix(string(name), corev1.ResourceHugePagesPrefix)
}

// Format writes one amount for a message, such as 500m, 2000, 16Gi or unlimited.
func Format(name Name, amount int64) string {
	switch {
	case amount == Unlimited:
		return "unlimited"
	case amount%Unit(name) == 0 && !inBytes(name):
		return strconv.FormatInt(amount/Unit(name), 10)
	case IsDevice(name):
		return strconv.FormatFloat(float64(amount)/float64(Device), 'f', -1, 64)
	}
	q := Quantity(name, amount)
	return q.String()
}

// List returns the amounts that are not zero, and nil if there are none.
func (v Vector) List() corev1.ResourceList {
	if v.IsZero() {
		return nil
	}
	list := corev1.ResourceList{}
	for name, amount := range v.All() {
		list[name] = Quantity(name, amount)
	}
	return list
}

// String writes the vector as "cpu=500m memory=16Gi", or as "nothing".
func (v Vector) String() string { return cmp.Or(formatAll(v.All()), "nothing") }

func formatAll(amounts iter.Seq2[Name, int64]) string {
	var parts []string
	for name, amount := range amounts {
		parts = append(parts, string(name)+"="+Format(name, amount))
	}
	return strings.Join(parts, " ")
}
