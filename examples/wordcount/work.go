package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

type counts map[string]int

// work does this container's part of a wave.
func work(do func(index, count int) error) error {
	index, indexErr := strconv.Atoi(os.Getenv(v1alpha1.EnvIndex))
	count, countErr := strconv.Atoi(os.Getenv(v1alpha1.EnvCount))
	if err := errors.Join(indexErr, countErr); err != nil {
		return fmt.Errorf("not in a worker's pod: %w", err)
	}
	return do(index, count)
}

// mapPart counts the words of every count'th file.
func (j job) mapPart(index, count int) error {
	files, err := j.files()
	if err != nil {
		return err
	}
	found := counts{}
	for i := index; i < len(files); i += count {
		if err := countFile(files[i], found); err != nil {
			return err
		}
	}
	return j.save("map", index, found)
}

func countFile(path string, found counts) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	words := bufio.NewScanner(file)
	words.Split(bufio.ScanWords)
	for words.Scan() {
		if word := strings.TrimFunc(strings.ToLower(words.Text()), unicode.IsPunct); word != "" {
			found[word]++
		}
	}
	return words.Err()
}

// reducePart sums the words that hash to this index.
func (j job) reducePart(index, count int) error {
	sums, err := j.merge("map", func(word string) bool { return int(crc32.ChecksumIEEE([]byte(word))%uint32(count)) == index })
	if err != nil {
		return err
	}
	return j.save("reduce", index, sums)
}

// merge sums the wanted words over the results of a wave.
func (j job) merge(wave string, wanted func(string) bool) (counts, error) {
	parts, err := filepath.Glob(filepath.Join(j.dir, wave+"-*.json"))
	if err != nil {
		return nil, err
	}
	sums := counts{}
	for _, path := range parts {
		var part counts
		data, err := os.ReadFile(path)
		if err := errors.Join(err, json.Unmarshal(data, &part)); err != nil {
			return nil, fmt.Errorf("read %s: %w", path, err)
		}
		for word, n := range part {
			if wanted(word) {
				sums[word] += n
			}
		}
	}
	return sums, nil
}

func (j job) save(wave string, index int, result counts) error {
	data, err := json.Marshal(result)
	if err != nil {
		return err
	}
	return j.write(fmt.Sprintf("%s-%d.json", wave, index), data)
}

// write makes a file appear whole or not at all, since a container runs at least once and may be stopped at any time.
func (j job) write(name string, data []byte) error {
	partial := filepath.Join(j.dir, fmt.Sprintf(".%s.%d", name, rand.Int()))
	if err := os.WriteFile(partial, data, 0o644); err != nil {
		return err
	}
	return os.Rename(partial, filepath.Join(j.dir, name))
}

func (j job) files() ([]string, error) {
	pattern := j.input
	if pattern == "" {
		pattern = filepath.Join(j.dir, "text-*")
	}
	files, err := filepath.Glob(pattern)
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("no file matches %s", pattern)
	}
	return files, err
}

// prepare returns the input. If none was given it makes up 1.6 million words, the same each time.
func (j job) prepare() ([]string, error) {
	if err := os.MkdirAll(j.dir, 0o777); err != nil {
		return nil, err
	}
	if j.input != "" {
		return j.files()
	}
	vocabulary := strings.Fields("thread spool needle loom warp weft skein spindle shuttle stitch seam hem twill wool flax silk")
	for part := range uint64(16) {
		pick := rand.NewZipf(rand.New(rand.NewPCG(part, 0)), 1.2, 1, uint64(len(vocabulary)-1))
		var text bytes.Buffer
		for range 100_000 {
			fmt.Fprintln(&text, vocabulary[pick.Uint64()])
		}
		if err := j.write(fmt.Sprintf("text-%d", part), text.Bytes()); err != nil {
			return nil, err
		}
	}
	return j.files()
}
