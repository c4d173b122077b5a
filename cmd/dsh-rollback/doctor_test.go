package main

import (
	"cmp"
	"errors"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"dsh-rollback/proxy/dsh/dshtest"
)

// runDoctor returns the report, with single spaces, and the lines of it that failed.
func runDoctor(t *testing.T, upstream, stateDir string) (report string, failures []string) {
	t.Helper()
	var out strings.Builder
	cmd := newRootCommand()
	cmd.SetArgs([]string{"doctor", "--upstream", upstream, "--state-dir", stateDir})
	cmd.SetOut(&out)
	err := cmd.ExecuteContext(t.Context())
	for line := range strings.Lines(out.String()) {
		line = strings.Join(strings.Fields(line), " ")
		report += line + "\n"
		if strings.HasPrefix(line, "FAIL") {
			failures = append(failures, line)
		}
	}
	if (err != nil) != (len(failures) > 0) {
		t.Errorf("error %v does not fit the report:\n%s", err, report)
	}
	return report, failures
}

func wantOneFailure(t *testing.T, failures []string, words ...string) {
	t.Helper()
	for _, word := range words {
		if len(failures) != 1 || !strings.Contains(failures[0], word) {
			t.Fatalf("failures = %q, want one with %q", failures, word)
		}
	}
}

func TestDoctorPassesAndChangesNothing(t *testing.T) {
	for _, standIn := range append([]string{""}, dshtest.StandIns...) {
		t.Run(cmp.Or(standIn, "real"), func(t *testing.T) {
			d := dshtest.New(t, dshtest.Options{StandIn: standIn})
			_, createErr := d.NewSession(t.TempDir())
			before, beforeErr := d.Sessions()
			stateDir := filepath.Join(t.TempDir(), "state")
			report, failures := runDoctor(t, d.URL.String(), stateDir)
			after, afterErr := d.Sessions()
			if err := errors.Join(createErr, beforeErr, afterErr); err != nil {
				t.Fatal(err)
			}
			if len(failures) > 0 || !strings.Contains(report, "ok call fork") || !strings.Contains(report, "DSH Desktop not in use") {
				t.Errorf("report:\n%s", report)
			}
			if token := d.URL.Query().Get("token"); token != "" && strings.Contains(report, token) {
				t.Error("the report holds the token")
			}
			if _, err := os.Stat(stateDir); err == nil || !reflect.DeepEqual(before, after) {
				t.Errorf("it made the state folder, or changed sessions %v to %v", before, after)
			}
		})
	}
}

func TestDoctorNamesWhatIsWrong(t *testing.T) {
	t.Setenv("STANDIN_MISSING", "session/attachment")
	d := dshtest.New(t, dshtest.Options{StandIn: "0.1.5"})

	_, failures := runDoctor(t, d.URL.String(), t.TempDir())
	wantOneFailure(t, failures, "session/attachment", "editing a prompt with images")
	_, failures = runDoctor(t, d.Origin(), t.TempDir())
	wantOneFailure(t, failures, "login no token")
	_, failures = runDoctor(t, d.Origin()+"/?token=stale", t.TempDir())
	wantOneFailure(t, failures, "refuses the token")

	d.Stop()
	report, failures := runDoctor(t, d.URL.String(), t.TempDir())
	wantOneFailure(t, failures, "upstream", "does not answer")
	if strings.Contains(report, d.URL.Query().Get("token")) {
		t.Error("the report holds the token")
	}
}

func TestDoctorReadsThePage(t *testing.T) {
	d := dshtest.New(t, dshtest.Options{StandIn: "0.1.5"})
	mux := http.NewServeMux()
	relay := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: d.URL.Scheme, Host: d.URL.Host})
	mux.Handle("/", relay)
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Has("token") {
			relay.ServeHTTP(w, r)
			return
		}
		_, _ = w.Write([]byte(`<script src="/plugins/dsh-plugin-desktop/client.js"></script>`))
	})
	desktop := httptest.NewServer(mux)
	defer desktop.Close()

	report, failures := runDoctor(t, desktop.URL+"/?"+d.URL.RawQuery, t.TempDir())
	wantOneFailure(t, failures, "injection")
	if !strings.Contains(report, "DSH Desktop hosts this DSH") {
		t.Errorf("report:\n%s", report)
	}
}

func TestDoctorFailsOnAStoreFromANewerVersion(t *testing.T) {
	stateDir := t.TempDir()
	if _, err := checkStore(stateDir); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(stateDir, "format"), []byte("999\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := checkStore(stateDir); err == nil || !strings.Contains(err.Error(), "upgrade") {
		t.Errorf("got %v", err)
	}
}

func TestDoctorOutputIsPlainAndAnonymous(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	if got, want := fitToPaste(filepath.Join(home, "状态")+"\n\x1b[2J"), filepath.Join("~", "状态")+"  [2J"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
