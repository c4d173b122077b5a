package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"dsh-rollback/proxy/checkpoint"
)

const workspaceFlag = "workspace"

// invocation is one run of a checkpoint command. The commands use the store
// directly, so they work the same whether or not a proxy is running.
type invocation struct {
	console
	global *globalOptions
	store  *checkpoint.Store
	// folderFlag stands in for the current folder.
	folderFlag string
}

// storeCommand completes a command that works on the store.
func storeCommand(global *globalOptions, cmd *cobra.Command, run func(context.Context, *invocation, []string) error) *invocation {
	in := &invocation{console: console{cmd: cmd}, global: global}
	cmd.Flags().BoolVar(&in.json, "json", false, "print the result as JSON")
	cmd.ValidArgsFunction = cobra.NoFileCompletions
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		err := in.open()
		if err == nil {
			in.out = bufio.NewWriter(cmd.OutOrStdout())
			err = run(cmd.Context(), in, args)
			err = errors.Join(err, in.out.Flush(), in.store.Close())
		}
		if err != nil {
			return plainError{err}
		}
		return nil
	}
	return in
}

// workspaceCommand completes a command that can be pointed at a workspace.
func workspaceCommand(global *globalOptions, cmd *cobra.Command, run func(context.Context, *invocation, []string) error) *invocation {
	in := storeCommand(global, cmd, run)
	cmd.Flags().StringVarP(&in.folderFlag, workspaceFlag, "C", "", "act on the workspace that holds this `folder`")
	cobra.CheckErr(cmd.MarkFlagDirname(workspaceFlag))
	return in
}

// takes checks the number of arguments, and says which are wanted.
func takes(valid cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if valid(cmd, args) != nil {
			return fmt.Errorf("wrong number of arguments; usage: %s", cmd.UseLine())
		}
		return nil
	}
}

func (in *invocation) open() error {
	stateDir, err := in.global.stateDir()
	if err != nil {
		return err
	}
	// Opening would make a store of a mistyped folder.
	if _, err := os.Stat(filepath.Join(stateDir, "format")); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no checkpoint store at %s. If the proxy runs with --state-dir or --dsh-home, give the same here", stateDir)
	}
	home, err := in.global.dshHome()
	if err == nil {
		in.store, err = checkpoint.Open(stateDir, checkpoint.Options{Exclude: []string{home}})
	}
	return err
}

// folder returns the canonical path of the folder that the command acts in.
func (in *invocation) folder() (string, error) {
	if in.folderFlag == "" && in.cmd.Flags().Changed(workspaceFlag) { // as a script's unset variable gives
		return "", errors.New("-C names no folder")
	}
	path, err := absolutePath(cmp.Or(in.folderFlag, "."))
	if err != nil {
		return "", err
	}
	here, err := in.store.Workspace(path)
	if err != nil {
		return "", err
	}
	return here.Dir(), nil
}

// workspace returns the innermost workspace around the command's folder.
func (in *invocation) workspace() (*checkpoint.Workspace, error) {
	folder, err := in.folder()
	if err != nil {
		return nil, err
	}
	workspaces, err := in.store.Workspaces()
	if err != nil {
		return nil, err
	}
	for _, workspace := range slices.Backward(workspaces) {
		if _, inside := below(workspace.Dir(), folder); inside {
			return workspace, nil
		}
	}
	return nil, fmt.Errorf(`%s is in no workspace that has checkpoints. "dsh-rollback usage" lists those that do`, folder)
}

// workspaces returns all of them, unless the user named one.
func (in *invocation) workspaces() ([]*checkpoint.Workspace, error) {
	if !in.cmd.Flags().Changed(workspaceFlag) {
		return in.store.Workspaces()
	}
	workspace, err := in.workspace()
	return []*checkpoint.Workspace{workspace}, err
}

// below returns a path as a workspace spells it: with slashes, and "" for top itself.
func below(top, path string) (relative string, inside bool) {
	relative, err := filepath.Rel(top, path)
	if relative == "." {
		return "", true
	}
	return filepath.ToSlash(relative), err == nil && relative != ".." && !strings.HasPrefix(relative, ".."+string(filepath.Separator))
}
