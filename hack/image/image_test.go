package image

import (
	"archive/tar"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// sample builds an image from files of the given age.
func sample(t *testing.T, modified time.Time) v1.ImageIndex {
	dir := t.TempDir()
	program := filepath.Join(dir, "program")
	must(t, errors.Join(
		os.WriteFile(program, []byte("code"), 0o700),
		os.WriteFile(filepath.Join(dir, "notes"), []byte("text"), 0o600),
		os.Symlink("program", filepath.Join(dir, "alias")),
		os.Chtimes(program, modified, modified)))
	contents := Contents{
		Files:   map[string]string{"/opt/app": dir, "/main": filepath.Join(dir, "alias")},
		Links:   map[string]string{"/bin/app": "/main"},
		Scratch: []string{"/tmp"},
	}
	index, err := Build(Spec{Architecture: "amd64", Contents: contents}, Spec{Architecture: "arm64", Contents: contents})
	must(t, err)
	return index
}

func TestAnyUserCanRunWhatIsCopied(t *testing.T) {
	index := sample(t, time.Now())
	manifest, err := index.IndexManifest()
	must(t, err)
	image, err := index.Image(manifest.Manifests[1].Digest)
	must(t, err)

	got := []string{manifest.Manifests[1].Platform.String()}
	for files := tar.NewReader(mutate.Extract(image)); ; {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		must(t, err)
		got = append(got, fmt.Sprint(header.FileInfo().Mode(), " ", header.Name, " ", header.Size))
	}
	want := []string{
		"linux/arm64",
		"drwxr-xr-x bin 0", "Lrwxrwxrwx bin/app 0", "-rwxr-xr-x main 4",
		"drwxr-xr-x opt 0", "drwxr-xr-x opt/app 0", "Lrwxrwxrwx opt/app/alias 0", "-rw-r--r-- opt/app/notes 4", "-rwxr-xr-x opt/app/program 4",
		"dtrwxrwxrwx tmp 0",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestSameFilesGiveSameDigest(t *testing.T) {
	first, firstErr := sample(t, time.Unix(1000, 0)).Digest()
	second, secondErr := sample(t, time.Now()).Digest()
	must(t, errors.Join(firstErr, secondErr))
	if first != second {
		t.Errorf("digests differ: %s and %s", first, second)
	}
}

func TestMissingFileIsAnError(t *testing.T) {
	_, err := Build(Spec{Architecture: "amd64", Contents: Contents{Files: map[string]string{"/main": "absent"}}})
	if !errors.Is(err, os.ErrNotExist) {
		t.Errorf("got %v, want the file's absence", err)
	}
}
