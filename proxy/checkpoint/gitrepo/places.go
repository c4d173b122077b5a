package gitrepo

import (
	"cmp"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
)

// UserFile is where git looks for one of the user's files by default.
func UserFile(name string) string {
	return filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home(), ".config")), "git", name)
}

// home prefers HOME on Windows too, as git does.
func home() string {
	profile, _ := os.UserHomeDir()
	return cmp.Or(os.Getenv("HOME"), profile)
}

// installPrefix is the folder that the git on PATH is installed in, such as Homebrew's.
var installPrefix = sync.OnceValue(func() string {
	program, err := exec.LookPath("git")
	if err != nil {
		return "/usr"
	}
	programs, _ := filepath.EvalSymlinks(filepath.Dir(program))
	return filepath.Dir(programs)
})

func systemFile() string {
	if installPrefix() == "/usr" {
		return "/etc/gitconfig"
	}
	return filepath.Join(installPrefix(), "etc", "gitconfig")
}

// namedFolder returns the folder that the first part of a path stands for, if it does for one.
func namedFolder(first string) string {
	switch name, tilde := strings.CutPrefix(first, "~"); {
	case first == "%(prefix)":
		return installPrefix()
	case first == "~":
		return home()
	case tilde && runtime.GOOS != "windows": // There git knows no other user.
		if account, err := user.Lookup(name); err == nil {
			return account.HomeDir
		}
	}
	return ""
}
