package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/dustin/go-humanize"

	"dsh-rollback/cmd/internal/drive"
)

// reportMemory prints a figure from Linux's status of a process: VmRSS now, or VmHWM at its peak.
func reportMemory(row string, server *drive.Server, field string) error {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", server.Cmd.Process.Pid))
	if err != nil {
		return err
	}
	_, value, _ := strings.Cut(string(status), field+":")
	kibibytes, _, _ := strings.Cut(value, "kB")
	size, err := humanize.ParseBytes(strings.TrimSpace(kibibytes) + " KiB")
	report(row, byteSize, figure{"ours", float64(size)})
	return err
}
