package image

import (
	"archive/tar"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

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
