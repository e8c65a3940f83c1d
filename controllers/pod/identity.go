package pod

import (
	"cmp"
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
)

// Every ID starts with the namespace that its object is really in, so that nothing
// written on a pod can make it count for an application in another.

// AppID identifies an Application to the scheduler.
func AppID(namespace string, uid types.UID) facts.AppID {
	return facts.AppID(namespace + "/" + string(uid))
}

// AskID identifies a ContainerAllocation to the scheduler.
func AskID(namespace string, uid types.UID) facts.AskID {
	return facts.AskID(namespace + "/" + string(uid))
}

// ControlAskID identifies the ask for one attempt's master, or for one try of a clean-up.
func ControlAskID(app facts.AppID, role v1alpha1.Role, number int32) facts.AskID {
	return facts.AskID(fmt.Sprintf("%s.%s.%d", app, role, number))
}

// AskNumber returns the number that ControlAskID was given.
func AskNumber(ask facts.AskID) int32 {
	number, _ := strconv.ParseInt(string(ask[strings.LastIndexByte(string(ask), '.')+1:]), 10, 32)
	return int32(number)
}

// formatContainer writes the value of AnnotationContainer.
func formatContainer(id facts.ContainerID, failures int32) string {
	_, ask, _ := strings.Cut(string(id.Ask), "/")
	return fmt.Sprintf("%s/%d/%d/%d", ask, id.Index, id.Try, failures)
}

// parseContainer reads the value of AnnotationContainer.
func parseContainer(namespace, text string) (id facts.ContainerID, failures int32, ok bool) {
	parts := strings.SplitN(text, "/", 4)
	if len(parts) != 4 {
		return id, 0, false
	}
	id.Ask = AskID(namespace, types.UID(parts[0]))
	for i, field := range []*int32{&id.Index, &id.Try, &failures} {
		number, err := strconv.ParseUint(parts[i+1], 10, 30)
		if err != nil {
			return id, 0, false
		}
		*field = int32(number)
	}
	return id, failures, true
}

var lowerBase32 = base32.NewEncoding("abcdefghijklmnopqrstuvwxyz234567")

func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return lowerBase32.EncodeToString(sum[:5])
}

// label joins a readable stem and a suffix into a DNS label, shortening the stem if need be.
func label(stem, suffix string) string {
	stem = strings.ReplaceAll(stem, ".", "-")
	return strings.TrimRight(stem[:min(len(stem), validation.DNS1123LabelMaxLength-1-len(suffix))], "-") + "-" + suffix
}

// ServiceName is the name of the headless Service that gives an application's gangs their DNS names.
func ServiceName(app *v1alpha1.Application) string {
	stem := app.Name
	if stem[0] < 'a' {
		stem = "app-" + stem // A Service's name may not start with a digit.
	}
	return label(stem, hash(string(app.UID)))
}

// WorkloadName is the name of the Application that Bobbin writes for a workload. Runs that share an ID take successive numbers.
func WorkloadName(workload *v1alpha1.Workload, number int) string {
	stem := strings.Trim(notInName.ReplaceAllString(strings.ToLower(workload.Name), "-"), "-")
	return label(cmp.Or(stem, "workload"), hash(fmt.Sprint(workload.ID, "/", number)))
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)
