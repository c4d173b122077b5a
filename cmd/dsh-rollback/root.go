package main

import (
	"fmt"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// version is set by `make dist`. Other builds report what Go recorded.
var version string

// subcommands holds the constructor of each command below the root. A command's file adds its own.
var subcommands []func(*globalOptions) *cobra.Command

func newRootCommand() *cobra.Command {
	var global globalOptions
	var options serveOptions
	cmd := &cobra.Command{
		Use:   "dsh-rollback [flags] [-- dsh web flags]",
		Short: "Edit, roll back and withdraw turns in DeepSeek Harness, files included",
		Long: `Edit, roll back and withdraw turns in DeepSeek Harness (DSH), files included.

Run it instead of "dsh web". It serves DSH's own page with these actions added,
and checkpoints the workspace at every turn. Nothing is installed into DSH.

It uses the DSH at --upstream, else at $DSH_WEB_URL, else the one that answers
at ` + defaultUpstream + `. Otherwise it starts "dsh web", and stops it on exit.`,
		Example: `  dsh-rollback
  dsh-rollback --upstream "http://127.0.0.1:3080/?token=..."
  dsh-rollback --listen 127.0.0.1:0 --no-open -- --port 4000`,
		Version:       buildVersion(),
		Args:          onlyAfterDash,
		SilenceUsage:  true,
		SilenceErrors: true,
		RunE: func(cmd *cobra.Command, dshFlags []string) error {
			options.dshFlags = dshFlags
			return serve(cmd, &global, options)
		},
	}
	cmd.SetVersionTemplate("dsh-rollback {{.Version}}\n")
	cmd.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		// A glob can turn a file's name into a flag.
		return plainError{fmt.Errorf("%w (see %q)", err, cmd.CommandPath()+" --help")}
	})
	global.addFlags(cmd)
	options.addFlags(cmd)
	for _, newCommand := range subcommands {
		cmd.AddCommand(newCommand(&global))
	}
	return cmd
}

func onlyAfterDash(cmd *cobra.Command, args []string) error {
	if len(args) > 0 && cmd.ArgsLenAtDash() != 0 {
		return fmt.Errorf(`unknown command %q (see "dsh-rollback --help"; flags for dsh web go after "--")`, args[0])
	}
	return nil
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}
