// Package image builds container images from local files, with no daemon and
// no base image. The same files always give the same digest.
package image

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"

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
