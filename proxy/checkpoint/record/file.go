package record

import (
	"errors"
	"os"
	"path/filepath"

	"dsh-rollback/proxy/checkpoint/fault"
)

// WriteFile replaces a file durably and whole. The caller holds a lock: the
// temporary name is fixed, so that repeated crashes leave one stray file at most.
func WriteFile(path string, data []byte) error {
	temp := path + ".tmp"
	err := writeSynced(temp, data)
	if err == nil {
		err = fault.At("replace file")
	}
	if err == nil {
		err = RetryLocked(func() error { return os.Rename(temp, path) })
	}
	if err != nil {
		_ = os.Remove(temp)
		return err
	}
	return SyncDir(filepath.Dir(path))
}

func writeSynced(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Sync(), file.Close())
}
