// Package openb reads the lists of GPU nodes and pods that Alibaba has published under that name.
package openb

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/tracefile"
)

const (
	// MaxRows bounds a list, and the pods that Inflate returns.
	MaxRows = 1_000_000
	// WholeGPU is the Share of a pod that shares its GPUs with nobody.
	WholeGPU = 1000
	maxGPUs  = 128
)

// Node is one machine.
type Node struct {
	MilliCPU, MemoryMiB, GPUs int64
	Model                     string
}

// Pod asks for a share, in thousandths, of each of some GPUs.
type Pod struct {
	MilliCPU, MemoryMiB, GPUs, Share int64
	// Models is empty if any will do.
	Models []string
}

// row is one line, by the names in the header. It keeps the first fault.
type row struct {
	header, fields []string
	err            error
}

func (r *row) text(column string) string {
	if i := slices.Index(r.header, column); i >= 0 {
		return strings.TrimSpace(r.fields[i])
	}
	return ""
}

func (r *row) number(column string, most int64) int64 {
	n, err := strconv.ParseInt(r.text(column), 10, 64)
	if err != nil || n < 0 || n > most {
		r.err = cmp.Or(r.err, fmt.Errorf("column %s must hold a whole number from 0 to %d, and has %.40q", column, most, r.text(column)))
	}
	return n
}

func (r *row) models(column string) []string {
	models := strings.FieldsFunc(r.text(column), func(c rune) bool { return c == '|' })
	for _, model := range models {
		if len(validation.IsValidLabelValue(model)) > 0 {
			r.err = cmp.Or(r.err, fmt.Errorf("column %s has %.40q, which no label can hold", column, model))
		}
	}
	slices.Sort(models)
	return slices.Compact(models)
}

func read[T any](file io.Reader, convert func(*row) T) (list []T, err error) {
	text, err := tracefile.Text(file)
	if err != nil {
		return nil, err
	}
	reader := csv.NewReader(text)
	reader.TrimLeadingSpace = true
	var r row
	for r.header, err = reader.Read(); err == nil; {
		if r.fields, err = reader.Read(); err != nil {
			break
		}
		if list = append(list, convert(&r)); r.err != nil {
			line, _ := reader.FieldPos(0)
			return nil, fmt.Errorf("line %d: %w", line, r.err)
		}
		if len(list) > MaxRows {
			return nil, fmt.Errorf("the limit is %d rows", MaxRows)
		}
	}
	switch {
	case !errors.Is(err, io.EOF):
		return nil, err
	case len(list) == 0:
		return nil, errors.New("it has no rows below its header")
	}
	return list, nil
}

// ReadNodes reads a CSV file, which may be gzipped, with the columns cpu_milli, memory_mib, gpu and perhaps model.
func ReadNodes(file io.Reader) ([]Node, error) {
	return read(file, func(r *row) Node {
		return Node{r.number("cpu_milli", 1e9), r.number("memory_mib", 1<<26), r.number("gpu", maxGPUs), strings.Join(r.models("model"), "-")}
	})
}

// ReadPods reads one with the columns cpu_milli, memory_mib, num_gpu, gpu_milli and perhaps gpu_spec.
func ReadPods(file io.Reader) ([]Pod, error) {
	return read(file, func(r *row) Pod {
		p := Pod{r.number("cpu_milli", 1e9), r.number("memory_mib", 1<<26), r.number("num_gpu", maxGPUs), r.number("gpu_milli", WholeGPU), r.models("gpu_spec")}
		if p.GPUs > 0 && p.Share == 0 {
			r.err = cmp.Or(r.err, errors.New("a pod with GPUs needs a gpu_milli above 0"))
		}
		return p
	})
}

// Inflate shuffles the pods, and adds random copies until they ask for 1.3 times the nodes' GPUs.
func Inflate(pods []Pod, nodes []Node, seed uint64) []Pod {
	random, all := rand.New(rand.NewPCG(seed, 0)), slices.Clone(pods)
	random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	var asked, target int64
	for _, n := range nodes {
		target += n.GPUs * WholeGPU * 13 / 10
	}
	for _, p := range pods {
		asked += p.GPUs * p.Share
	}
	for asked > 0 && asked < target && len(all) < MaxRows {
		p := pods[random.IntN(len(pods))]
		all, asked = append(all, p), asked+p.GPUs*p.Share
	}
	return all
}
