package main

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
)

// defaultUpstream is where `dsh web` listens unless told otherwise. Tests replace it.
var defaultUpstream = "http://127.0.0.1:3080"

// globalOptions are the flags that every command takes. Read them through the methods, which apply the defaults.
type globalOptions struct {
	upstreamFlag string
	stateDirFlag string
	dshHomeFlag  string
}

func (g *globalOptions) addFlags(cmd *cobra.Command) {
	flags := cmd.PersistentFlags()
	flags.StringVar(&g.upstreamFlag, "upstream", "", "`URL` of a running DSH, with its ?token= if it printed one")
	flags.StringVar(&g.stateDirFlag, "state-dir", "", "`folder` for checkpoints and undo history (default: rollback in DSH's home)")
	flags.StringVar(&g.dshHomeFlag, "dsh-home", "", "DSH's home `folder` (default: $DSH_HOME, else ~/.dsh)")
	cobra.CheckErr(errors.Join(cmd.MarkPersistentFlagDirname("state-dir"), cmd.MarkPersistentFlagDirname("dsh-home")))
}

// upstream returns DSH's address, with the login token if there is one, and
// whether the user named it. It does not check that DSH is there.
func (g *globalOptions) upstream() (address *url.URL, named bool, err error) {
	source, text := "--upstream", g.upstreamFlag
	if text == "" {
		source, text = "DSH_WEB_URL", os.Getenv("DSH_WEB_URL")
	}
	named = text != ""
	text = strings.TrimSpace(cmp.Or(text, defaultUpstream))
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}
	address, err = url.Parse(text)
	if err != nil || !isWebAddress(address) {
		// The message leaves out the text, which may hold a token.
		return nil, false, fmt.Errorf("%s is not a URL such as %s", source, defaultUpstream)
	}
	return address, named, nil
}

// isWebAddress refuses the slips that url.Parse lets through: a port alone,
// a port past 65535, and the full-width colon of a Chinese keyboard.
func isWebAddress(address *url.URL) bool {
	_, err := strconv.ParseUint(cmp.Or(address.Port(), "80"), 10, 16)
	host := address.Hostname()
	isHost := strings.Trim(host, "0123456789") != "" && !strings.ContainsFunc(host, func(r rune) bool { return r > unicode.MaxASCII })
	return err == nil && isHost && (address.Scheme == "http" || address.Scheme == "https")
}

// dshHome returns the absolute path of DSH's home.
func (g *globalOptions) dshHome() (string, error) {
	// DSH ignores a blank variable, but keeps the spaces around any other.
	home := os.Getenv("DSH_HOME")
	if strings.TrimSpace(home) == "" {
		home = "~/.dsh"
	}
	return absolutePath(cmp.Or(g.dshHomeFlag, home))
}

// stateDir returns the absolute path of our own folder, which may not exist yet.
func (g *globalOptions) stateDir() (string, error) {
	if g.stateDirFlag != "" {
		return absolutePath(g.stateDirFlag)
	}
	home, err := g.dshHome()
	return filepath.Join(home, "rollback"), err
}

// absolutePath expands a leading ~ as DSH does, since Windows shells and --flag=~/x leave it in.
func absolutePath(path string) (string, error) {
	if path == "~" || strings.HasPrefix(path, "~/") || strings.HasPrefix(path, `~\`) {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("cannot resolve %s: %w", path, err)
		}
		path = filepath.Join(home, path[min(2, len(path)):])
	}
	return filepath.Abs(path)
}
