package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"runtime"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"dsh-rollback/assets"
	"dsh-rollback/inject"
	"dsh-rollback/proxy/dsh"
	"dsh-rollback/proxy/dsh/connect"
)

const (
	doctorTimeout = time.Minute
	// desktopPlugin is in the page of a DSH that DSH Desktop hosts.
	desktopPlugin = "dsh-plugin-desktop"
)

func init() { subcommands = append(subcommands, newDoctorCommand) }

func newDoctorCommand(global *globalOptions) *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check DSH and the checkpoint store, for a bug report",
		Long: `Check a running DSH and the checkpoint store, and print what was found.

It changes no session. The output holds no token, cookie or prompt, and is fit
to paste into a bug report. The exit status is 1 if a check fails.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return doctor(cmd, global) },
	}
}

func doctor(cmd *cobra.Command, global *globalOptions) error {
	upstream, _, err := global.upstream()
	if err != nil {
		return err
	}
	stateDir, err := global.stateDir()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(cmd.Context(), doctorTimeout)
	defer cancel()

	r := &doctorReport{out: cmd.OutOrStdout()}
	r.add("dsh-rollback", fmt.Sprintf("%s, %s/%s, %s", buildVersion(), runtime.GOOS, runtime.GOARCH, runtime.Version()), nil)
	checkDSH(ctx, r, upstream)
	summary, err := checkStore(stateDir)
	r.add("store", summary, err)
	if r.failed > 0 {
		return fmt.Errorf("%d of %d checks failed", r.failed, r.total)
	}
	return nil
}

func checkDSH(ctx context.Context, r *doctorReport, upstream *url.URL) {
	origin := upstream.Scheme + "://" + upstream.Host
	found, err := connect.New(upstream, slog.New(slog.DiscardHandler)).Inspect(ctx)
	if err != nil {
		r.add("upstream", "", fmt.Errorf(`%s: %w. Start "dsh web", or name it with --upstream`, origin, err))
		return
	}
	r.add("upstream", origin, nil)
	r.add("protocol", found.Protocol, nil)
	summary, err := describeLogin(found, upstream.Query().Has("token"))
	r.add("login", summary, err)
	if err != nil {
		return
	}
	if found.PageErr == nil {
		desktop := "not in use"
		if strings.Contains(found.Page, desktopPlugin) {
			desktop = "hosts this DSH"
		}
		r.add("DSH Desktop", desktop, nil)
	}
	r.add("injection", "the client into the page", checkInjection(found))
	for _, call := range found.Calls {
		if call.Err != nil {
			call.Err = fmt.Errorf("%w. Needed for %s", call.Err, call.Feature)
		}
		r.add("call", call.Name, call.Err)
	}
}

func describeLogin(found connect.Inspection, hasToken bool) (string, error) {
	const advice = `Pass the URL that "dsh web" printed, token included, as --upstream`
	switch {
	case errors.Is(found.LoginErr, dsh.ErrUnauthorized) && hasToken:
		return "", errors.New("DSH refuses the token, which changes each time it starts. " + advice)
	case errors.Is(found.LoginErr, dsh.ErrUnauthorized):
		return "", errors.New("no token, so DSH's page and calls cannot be checked. " + advice)
	case found.HasLogin && hasToken:
		return "signed in with the token", found.LoginErr
	default:
		return "none needed", found.LoginErr
	}
}

func checkInjection(found connect.Inspection) error {
	if found.PageErr != nil {
		return fmt.Errorf("get DSH's page: %w", found.PageErr)
	}
	client, err := inject.New(assets.Files)
	if err == nil {
		_, err = client.Page([]byte(found.Page))
	}
	return err
}
