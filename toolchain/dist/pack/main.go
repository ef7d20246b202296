// Command pack writes a .tar.gz whose bytes depend only on its arguments and the files' contents.
//
//	pack ARCHIVE [MODE NAME FILE]...
package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"log"
	"os"
	"slices"
	"strconv"
	"time"
)

func add(archive *tar.Writer, octalMode, name, file string) error {
	mode, err := strconv.ParseInt(octalMode, 8, 32)
	if err != nil {
		return err
	}
	content, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	// tar warns of a time stamp of zero.
	stamp := time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)
	if err := archive.WriteHeader(&tar.Header{Name: name, Mode: mode, Size: int64(len(content)), ModTime: stamp}); err != nil {
		return err
	}
	_, err = archive.Write(content)
	return err
}

func pack(args []string) error {
	if len(args)%3 != 1 {
		return errors.New("usage: pack ARCHIVE [MODE NAME FILE]")
	}
	var packed bytes.Buffer
	compressed := gzip.NewWriter(&packed)
	archive := tar.NewWriter(compressed)
	for entry := range slices.Chunk(args[1:], 3) {
		if err := add(archive, entry[0], entry[1], entry[2]); err != nil {
			return err
		}
	}
	if err := errors.Join(archive.Close(), compressed.Close()); err != nil {
		return err
	}
	return os.WriteFile(args[0], packed.Bytes(), 0o644)
}

func main() {
	if err := pack(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}
