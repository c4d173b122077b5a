// Package bundler turns the client's sources into the files of assets/bundle.
package bundler

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// Build bundles the sources in dir/client and returns the files by name:
// client.js, and one style sheet for each CSS file in a feature's folder.
func Build(dir string) (map[string][]byte, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	sheets, err := fs.Glob(os.DirFS(dir), "client/*/*.css")
	if err != nil {
		return nil, err
	}
	entries := []api.EntryPoint{{InputPath: "client/main.ts", OutputPath: "client"}}
	for _, sheet := range sheets {
		entries = append(entries, api.EntryPoint{InputPath: sheet, OutputPath: strings.TrimSuffix(path.Base(sheet), ".css")})
	}
	result := api.Build(api.BuildOptions{
		AbsWorkingDir:       dir,
		EntryPointsAdvanced: entries,
		Outdir:              "bundle",
		Bundle:              true,
		Format:              api.FormatCommonJS,
		Target:              api.ES2022,
		Charset:             api.CharsetUTF8,
		JSX:                 api.JSXAutomatic,
		// The page supplies these.
		External: []string{"react", "react-dom", "@deepseek-ai/*"},
	})
	if problems := api.FormatMessages(result.Errors, api.FormatMessagesOptions{Kind: api.ErrorMessage}); len(problems) > 0 {
		return nil, errors.New(strings.Join(problems, ""))
	}
	files := make(map[string][]byte, len(result.OutputFiles))
	for _, file := range result.OutputFiles {
		files[filepath.Base(file.Path)] = file.Contents
	}
	return files, nil
}
