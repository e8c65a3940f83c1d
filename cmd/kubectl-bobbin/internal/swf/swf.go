// Package swf reads job traces in the Standard Workload Format of the Parallel Workloads Archive.
package swf

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/tracefile"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
)

// MaxJobs bounds a trace, all of which is held in memory.
const MaxJobs = 2_000_000

// The fields that are read, counted from 0.
const (
	fieldNumber, fieldSubmitted, fieldRan, fieldAllocated = 0, 1, 3, 4
	fieldRequested, fieldLimit, fieldStatus, fieldUser    = 7, 8, 10, 11
)

// Job is one job that ran.
type Job struct {
	Number, Processors int
	// User is -1 if the trace does not say.
	User int
	// Submitted counts from the start of the trace. Ran is at most Limit, which is zero if the user gave none.
	Submitted, Ran, Limit time.Duration
}

// Trace is the jobs of one file.
type Trace struct {
	// Processors is the size of the machine by the header, or zero.
	Processors int
	Jobs       []Job
	// Skipped counts the jobs that never ran, or whose time or size is unknown.
	Skipped int
}

// Read reads a trace, which may be gzipped.
func Read(file io.Reader) (*Trace, error) {
	text, err := tracefile.Text(file)
	if err != nil {
		return nil, err
	}
	r := reader{lines: map[int]int{}}
	lines := bufio.NewScanner(text)
	for lines.Scan() {
		r.line++
		// After an error the scanner still hands over what it has, which may be half a line.
		if err := r.readLine(lines.Text()); err != nil {
			return nil, fmt.Errorf("line %d: %w", r.line, cmp.Or(lines.Err(), err))
		}
	}
	if err := lines.Err(); err != nil {
		return nil, fmt.Errorf("line %d: %w", r.line+1, err)
	}
	if len(r.Jobs) == 0 {
		return nil, errors.New("it has no job that ran")
	}
	r.Processors = cmp.Or(r.Processors, r.nodes)
	return &r.Trace, nil
}

type reader struct {
	Trace
	nodes int
	line  int
	lines map[int]int // Where each job's number was read.
}

func (r *reader) readLine(line string) error {
	line, comment, _ := strings.Cut(line, ";")
	r.readHeader(comment)
	words := strings.Fields(line)
	if len(words) == 0 {
		return nil
	}
	if len(words) <= fieldUser {
		return fmt.Errorf("a job has 18 fields, of which the first %d are needed, and this one has %d", fieldUser+1, len(words))
	}
	var fields [fieldUser + 1]float64
	for _, i := range [...]int{fieldNumber, fieldSubmitted, fieldRan, fieldAllocated, fieldRequested, fieldLimit, fieldStatus, fieldUser} {
		var err error
		if fields[i], err = strconv.ParseFloat(words[i], 64); err != nil || !(math.Abs(fields[i]) <= math.MaxInt32) {
			return fmt.Errorf("field %d is %.40q, and must be a number of at most %d", i+1, words[i], math.MaxInt32)
		}
	}
	return r.addJob(&fields)
}

func (r *reader) readHeader(comment string) {
	name, value, _ := strings.Cut(comment, ":")
	var number int
	if _, err := fmt.Sscan(value, &number); err != nil || number < 1 {
		return
	}
	switch strings.TrimSpace(name) {
	case "MaxProcs":
		r.Processors = number
	case "MaxNodes":
		r.nodes = number
	}
}

func (r *reader) addJob(fields *[fieldUser + 1]float64) error {
	seconds := func(field int) time.Duration { return time.Duration(max(fields[field], 0)) * time.Second }
	job := Job{
		Number: int(fields[fieldNumber]), User: max(int(fields[fieldUser]), -1), Processors: cmp.Or(max(int(fields[fieldRequested]), 0), int(fields[fieldAllocated])),
		Submitted: seconds(fieldSubmitted), Ran: seconds(fieldRan), Limit: min(seconds(fieldLimit), facts.LongestTime),
	}
	if job.Limit > 0 {
		job.Ran = min(job.Ran, job.Limit)
	}
	switch status := fields[fieldStatus]; {
	case status >= 2 && status <= 4: // One part of a job that was swapped out. Another line sums it up.
	case job.Ran == 0 || job.Processors < 1 || fields[fieldSubmitted] < 0:
		r.Skipped++
	case job.Submitted > facts.LongestTime || job.Ran > facts.LongestTime:
		return errors.New("a time is over ten years; the time of submission counts seconds from the start of the trace")
	case job.Number < 0:
		return fmt.Errorf("the job's number is %d", job.Number)
	case r.lines[job.Number] > 0:
		return fmt.Errorf("job %d is on line %d too", job.Number, r.lines[job.Number])
	case len(r.Jobs) == MaxJobs:
		return fmt.Errorf("the limit is %d jobs", MaxJobs)
	default:
		r.lines[job.Number], r.Jobs = r.line, append(r.Jobs, job)
	}
	return nil
}
