//go:build !darwin

package checkpoint

// trueSpelling has nothing to do: on Windows EvalSymlinks corrects the case.
func trueSpelling(path string) string { return path }
