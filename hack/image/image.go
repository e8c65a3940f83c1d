// Package image builds container images from local files, with no daemon and
// no base image. The same files always give the same digest.
package image

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

// Spec describes the image for one Linux architecture.
type Spec struct {
	// Architecture is a GOARCH value.
	Architecture string
	Contents     Contents
	Config       v1.Config
}

// Build returns an index that holds one single-layer image for each spec.
func Build(specs ...Spec) (v1.ImageIndex, error) {
	var index v1.ImageIndex = empty.Index
	for _, spec := range specs {
		image, err := spec.build()
		if err != nil {
			return nil, fmt.Errorf("build image for %s: %w", spec.Architecture, err)
		}
		index = mutate.AppendManifests(index, mutate.IndexAddendum{
			Add:        image,
			Descriptor: v1.Descriptor{Platform: &v1.Platform{OS: "linux", Architecture: spec.Architecture}},
		})
	}
	return index, nil
}

func (s Spec) build() (v1.Image, error) {
	var packed bytes.Buffer
	zipper, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed) // Only a bad level is an error.
	if err := errors.Join(s.Contents.writeTar(zipper), zipper.Close()); err != nil {
		return nil, err
	}
	layer, err := tarball.LayerFromOpener(func() (io.ReadCloser, error) {
		return io.NopCloser(bytes.NewReader(packed.Bytes())), nil
	}, tarball.WithMediaType(types.OCILayer))
	if err != nil {
		return nil, err
	}
	base := mutate.ConfigMediaType(mutate.MediaType(empty.Image, types.OCIManifestSchema1), types.OCIConfigJSON)
	base, err = mutate.ConfigFile(base, &v1.ConfigFile{
		OS: "linux", Architecture: s.Architecture, Config: s.Config, RootFS: v1.RootFS{Type: "layers"},
	})
	if err != nil {
		return nil, err
	}
	return mutate.AppendLayers(base, layer)
}

// WriteArchive saves the index as an OCI archive, which is imported under the tag.
func WriteArchive(path string, tag name.Tag, index v1.ImageIndex) error {
	dir, err := os.MkdirTemp("", "oci-layout-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	store, err := layout.Write(dir, empty.Index)
	if err != nil {
		return err
	}
	if err := store.AppendIndex(index, layout.WithAnnotations(map[string]string{
		"io.containerd.image.name":          tag.String(),
		"org.opencontainers.image.ref.name": tag.String(),
	})); err != nil {
		return fmt.Errorf("lay out %s: %w", tag, err)
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(Contents{Files: map[string]string{"/": dir}}.writeTar(file), file.Close())
}

// Contents is a file system. Everything in it belongs to root and can be read by all.
type Contents struct {
	// Files maps a path in the image to the local file or directory that is
	// copied there. Symbolic links inside a directory stay links.
	Files map[string]string
	// Links maps the path of a symbolic link to its target.
	Links map[string]string
	// Scratch lists directories that anyone may write to.
	Scratch []string
}

type entry struct {
	header tar.Header
	source string
}

// tree holds entries by their name in the archive.
type tree map[string]entry

func (t tree) add(at string, header tar.Header, source string) {
	header.Name = strings.TrimPrefix(path.Clean(at), "/")
	if header.Name == "" {
		return
	}
	t[header.Name] = entry{header, source}
	if parent := path.Dir(header.Name); parent != "." && t[parent].header.Name == "" {
		t.add(parent, tar.Header{Typeflag: tar.TypeDir, Mode: 0o755}, "")
	}
}

func (t tree) copy(at, root string) error {
	root, err := filepath.EvalSymlinks(root)
	if err != nil {
		return err
	}
	return filepath.Walk(root, func(source string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		header := tar.Header{Typeflag: tar.TypeReg, Mode: 0o644, Size: info.Size()}
		switch {
		case info.IsDir():
			header = tar.Header{Typeflag: tar.TypeDir, Mode: 0o755}
		case info.Mode()&fs.ModeSymlink != 0:
			header = tar.Header{Typeflag: tar.TypeSymlink, Mode: 0o777}
			header.Linkname, err = os.Readlink(source)
		case info.Mode()&0o100 != 0:
			header.Mode = 0o755
		}
		t.add(path.Join(at, filepath.ToSlash(strings.TrimPrefix(source, root))), header, source)
		return err
	})
}

// writeTar writes the entries in order of name, with no times or owners.
func (c Contents) writeTar(w io.Writer) error {
	entries := tree{}
	for _, at := range slices.Sorted(maps.Keys(c.Files)) {
		if err := entries.copy(at, c.Files[at]); err != nil {
			return err
		}
	}
	for at, target := range c.Links {
		entries.add(at, tar.Header{Typeflag: tar.TypeSymlink, Mode: 0o777, Linkname: target}, "")
	}
	for _, at := range c.Scratch {
		entries.add(at, tar.Header{Typeflag: tar.TypeDir, Mode: 0o1777}, "")
	}
	archive := tar.NewWriter(w)
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		if err := entries[name].write(archive); err != nil {
			return err
		}
	}
	return archive.Close()
}

func (e entry) write(archive *tar.Writer) error {
	if err := archive.WriteHeader(&e.header); err != nil || e.header.Typeflag != tar.TypeReg {
		return err
	}
	file, err := os.Open(e.source)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(archive, file)
	return err
}
