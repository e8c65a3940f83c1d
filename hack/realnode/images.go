package realnode

import (
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/bobbin-dev/bobbin/hack/image"
	"github.com/bobbin-dev/bobbin/hack/sandbox/process"
)

const (
	// BusyboxImage has a shell and the usual commands. Every node has it.
	BusyboxImage = "localhost/busybox:e2e"

	pauseImage = "localhost/pause:e2e"
	busybox    = "/bin/busybox"
)

// Busybox returns the contents of BusyboxImage, with more files.
func Busybox(ctx context.Context, files map[string]string) (image.Contents, error) {
	contents := image.Contents{Files: map[string]string{busybox: busybox}, Links: map[string]string{}, Scratch: []string{"/tmp"}}
	maps.Copy(contents.Files, files)
	commands, err := process.Output(exec.CommandContext(ctx, busybox, "--list"))
	for command := range strings.FieldsSeq(commands) {
		if path := "/bin/" + command; contents.Files[path] == "" {
			contents.Links[path] = busybox
		}
	}
	return contents, err
}

func (c *Cluster) loadBasics(ctx context.Context) error {
	contents, err := Busybox(ctx, nil)
	if err != nil {
		return err
	}
	if err := c.Load(ctx, BusyboxImage, contents, v1.Config{Cmd: []string{"sh"}}); err != nil {
		return err
	}
	return c.Load(ctx, pauseImage, contents, v1.Config{Entrypoint: []string{"sleep", "inf"}})
}

// Load builds an image and gives it to the node.
func (c *Cluster) Load(ctx context.Context, reference string, contents image.Contents, config v1.Config) error {
	tag, err := name.NewTag(reference)
	if err != nil {
		return err
	}
	config.Env = append(config.Env, "PATH=/usr/local/bin:/usr/bin:/bin")
	index, err := image.Build(image.Spec{Architecture: runtime.GOARCH, Contents: contents, Config: config})
	if err != nil {
		return err
	}
	archive := c.settings.path("image.tar")
	defer os.Remove(archive)
	if err := image.WriteArchive(archive, tag, index); err != nil {
		return err
	}
	return c.Import(ctx, archive)
}

// Import gives the node the images in an archive.
func (c *Cluster) Import(ctx context.Context, archive string) error {
	return ctr(ctx, "images", "import", archive)
}

// Signal signals a container's main process behind the kubelet's back.
func (c *Cluster) Signal(ctx context.Context, container corev1.ContainerStatus, signal syscall.Signal) error {
	return ctr(ctx, "tasks", "kill", fmt.Sprintf("--signal=%d", int(signal)), strings.TrimPrefix(container.ContainerID, "containerd://"))
}

func ctr(ctx context.Context, args ...string) error {
	_, err := process.Output(exec.CommandContext(ctx, "ctr", append([]string{"--address=" + socket, "--namespace=k8s.io"}, args...)...))
	return err
}
