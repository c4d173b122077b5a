package main

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/dustin/go-humanize"
)

// checkStore says how much the state folder holds, and whether checkpoints could be written to it.
func checkStore(stateDir string) (string, error) {
	if _, err := os.Stat(stateDir); errors.Is(err, fs.ErrNotExist) {
		return stateDir + ", not created yet", nil
	}
	var size uint64
	err := filepath.WalkDir(stateDir, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		// A running proxy may remove a file meanwhile.
		if info, err := entry.Info(); err == nil {
			size += uint64(info.Size())
		}
		return nil
	})
	if err != nil {
		return stateDir, err
	}
	summary := stateDir + ", " + humanize.IBytes(size)
	probe, err := os.CreateTemp(stateDir, "doctor-")
	if err != nil {
		return summary, err
	}
	return summary, errors.Join(probe.Close(), os.Remove(probe.Name()))
}
