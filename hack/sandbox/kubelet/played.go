package kubelet

import (
	"context"
	"math"
	"os"
	"path"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const forever = time.Duration(math.MaxInt64)

var (
	statementEnd = regexp.MustCompile(`[;&\n]+`)
	trapTerm     = regexp.MustCompile(`trap +['"](?:exit (\d+))?['"] +(?:SIG)?TERM`)
)

// script is what a command would do if it ran.
type script struct {
	duration time.Duration
	exitCode int
	// termCode is the exit code after SIGTERM, unless the script ignoresTerm.
	termCode    int
	ignoresTerm bool
}

// parseScript reads a command, given directly or to a shell with -c. Anything
// that it does not know runs for ever.
func parseScript(command command) script {
	s := script{termCode: exitTerminated}
	argv := command.argv
	text := strings.Join(argv, " ")
	if len(argv) == 0 {
		s.duration = forever
	} else if len(argv) >= 3 && strings.HasSuffix(argv[0], "sh") && argv[1] == "-c" {
		text = os.Expand(argv[2], func(name string) string { return command.env[name] })
	}
	if trap := trapTerm.FindStringSubmatch(text); trap != nil {
		code, err := strconv.Atoi(trap[1])
		s.termCode, s.ignoresTerm = code, err != nil
		text = strings.Replace(text, trap[0], "", 1)
	}
	for _, statement := range statementEnd.Split(text, -1) {
		if words := strings.Fields(statement); len(words) > 0 && !s.add(path.Base(words[0]), strings.Join(words[1:], " ")) {
			break
		}
	}
	return s
}

// add appends one statement, and reports whether another can follow it.
func (s *script) add(program, argument string) bool {
	switch program {
	case "true", "echo", "wait":
		s.exitCode = 0
		return true
	case "false":
		s.exitCode = 1
		return true
	case "sleep":
		if strings.TrimRight(argument, "smh") == argument {
			argument += "s"
		}
		if duration, err := time.ParseDuration(argument); err == nil {
			s.duration, s.exitCode = s.duration+duration, 0
			return true
		}
	case "exit":
		if code, err := strconv.Atoi(argument); err == nil {
			s.exitCode = code
			return false
		}
	}
	s.duration = forever
	return false
}

// play returns a task that acts the script out.
func (s script) play() task {
	end := time.After(s.duration)
	return func(stopping, killing context.Context, exit <-chan int) int {
		if s.ignoresTerm {
			stopping = killing
		}
		select {
		case <-end:
			return s.exitCode
		case code := <-exit:
			return code
		case <-stopping.Done():
			if killing.Err() != nil {
				return exitKilled
			}
			return s.termCode
		}
	}
}
