package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/dustin/go-humanize"

	"dsh-rollback/proxy/checkpoint"
)

// checkStore says how much the store holds, and whether this version could add to it.
func checkStore(stateDir string) (string, error) {
	if _, err := os.Stat(stateDir); errors.Is(err, fs.ErrNotExist) {
		return stateDir + ", not created yet", nil
	}
	store, err := checkpoint.Open(stateDir, checkpoint.Options{})
	if err != nil {
		return "", err
	}
	defer store.Close()
	workspaces, err := store.Workspaces()
	if err != nil {
		return "", err
	}
	var size int64
	for _, workspace := range workspaces {
		usage, err := workspace.Usage()
		if err != nil {
			return "", err
		}
		size += usage.Bytes
	}
	summary := fmt.Sprintf("%s, workspaces: %d, %s", stateDir, len(workspaces), humanize.IBytes(uint64(size)))
	probe, err := os.CreateTemp(stateDir, "doctor-")
	if err != nil {
		return summary, err
	}
	return summary, errors.Join(probe.Close(), os.Remove(probe.Name()))
}
