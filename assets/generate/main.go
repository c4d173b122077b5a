// Command generate rewrites assets/bundle. It runs in the assets folder.
package main

import (
	"bytes"
	"log"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"

	"dsh-rollback/assets/bundler"
)

const bundleDir = "bundle"

func main() {
	log.SetFlags(0)
	if err := generate(); err != nil {
		log.Fatal(err)
	}
}

func generate() error {
	files, err := bundler.Build(".")
	if err != nil {
		return err
	}
	for name, content := range files {
		// A proxy in development mode may be reading the folder.
		if err := atomic.WriteFile(filepath.Join(bundleDir, name), bytes.NewReader(content)); err != nil {
			return err
		}
	}
	present, err := os.ReadDir(bundleDir)
	if err != nil {
		return err
	}
	for _, entry := range present {
		if _, current := files[entry.Name()]; !current {
			if err := os.Remove(filepath.Join(bundleDir, entry.Name())); err != nil {
				return err
			}
		}
	}
	return nil
}
