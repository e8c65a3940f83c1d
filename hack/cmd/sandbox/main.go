// Command sandbox runs Bobbin on a local control plane whose nodes run pods'
// commands as processes, or only play them.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/bobbin-dev/bobbin/hack/sandbox"
	"github.com/bobbin-dev/bobbin/hack/sandbox/binaries"
)

const usage = `Usage: sandbox COMMAND [flags] [-- operator flags]

  prepare   build or install the control plane's programs
  up        run a cluster with all of Bobbin until interrupted
  demo      run the example applications to their end

"sandbox COMMAND -h" lists a command's flags.`

var commands = map[string]func(context.Context, *flag.FlagSet, []string, io.Writer) error{"prepare": prepare, "up": up, "demo": demo}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:], os.Stdout)
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx) // Whatever failed, the signal is why.
	}
	stop()
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, out io.Writer) error {
	if len(args) == 0 {
		return fmt.Errorf("no command given\n\n%s", usage)
	}
	command, known := commands[args[0]]
	if !known {
		return fmt.Errorf("unknown command %q\n\n%s", args[0], usage)
	}
	flags := flag.NewFlagSet(args[0], flag.ContinueOnError)
	flags.SetOutput(out)
	return command(ctx, flags, args[1:], out)
}

// parseFlags reads a command's own flags, and returns those after --.
func parseFlags(flags *flag.FlagSet, args []string) (operatorArgs []string, err error) {
	if at := slices.Index(args, "--"); at >= 0 {
		args, operatorArgs = args[:at], args[at+1:]
	}
	help := flags.Output()
	flags.SetOutput(io.Discard) // The list of flags would bury the error.
	err = flags.Parse(args)
	flags.SetOutput(help)
	switch {
	case errors.Is(err, flag.ErrHelp):
		flags.Usage()
		return nil, err
	case err != nil:
		return nil, fmt.Errorf("%w\n\"sandbox %s -h\" lists the flags", err, flags.Name())
	case flags.NArg() > 0:
		return nil, fmt.Errorf("unexpected argument %q: the operator's flags go after --", flags.Arg(0))
	default:
		return operatorArgs, nil
	}
}

func prepare(ctx context.Context, flags *flag.FlagSet, args []string, out io.Writer) error {
	version := flags.String("kubernetes", os.Getenv(sandbox.EnvVersion), "Kubernetes `version`: 1.37, or 1.34 with micromamba")
	if rest, err := parseFlags(flags, args); err != nil {
		return err
	} else if len(rest) > 0 {
		return errors.New("prepare runs no operator, so it takes no flags after --")
	}
	cache, err := binaries.Open(ctx, out)
	if err != nil {
		return err
	}
	dir, err := cache.Kubernetes(ctx, binaries.Version(*version))
	if err != nil {
		return err
	}
	if _, err := cache.Etcd(ctx); err != nil {
		return err
	}
	fmt.Fprintln(out, "Kubernetes is ready in", dir)
	return nil
}
