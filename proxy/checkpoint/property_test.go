package checkpoint

import (
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// scramble makes random changes of every kind, to few enough names that they collide.
func (f *fixture) scramble(random *rand.Rand, changes int) {
	f.Helper()
	randomPath := func() string {
		var names []string
		for range 1 + random.IntN(3) {
			names = append(names, []string{"a", "b", "a.b", "说 明"}[random.IntN(4)])
		}
		return path.Join(names...)
	}
	// makeWay replaces whatever stands where name's folders should be.
	makeWay := func(name string) {
		for i := range len(name) {
			if info, err := os.Lstat(f.path(name[:i])); name[i] == '/' && (err != nil || !info.IsDir()) {
				f.write(files{name[:i]: "/"})
			}
		}
	}
	for range changes {
		name := randomPath()
		makeWay(name)
		info, err := os.Lstat(f.path(name))
		isFile := err == nil && info.Mode().IsRegular()
		switch choice := random.IntN(10); {
		case choice == 0:
			f.write(files{name: gone})
		case choice == 1:
			f.write(files{name: "/"})
		case choice == 2:
			f.write(files{name: "->" + randomPath()})
		case choice == 3 && err == nil && info.Mode()&fs.ModeSymlink == 0:
			f.ok(os.Chmod(f.path(name), []fs.FileMode{0o700, 0o750, 0o755, 0o777}[random.IntN(4)]))
		case choice == 4 && err == nil:
			_ = os.Rename(f.path(name), f.path("a.b")) // It fails if one is in the other.
		case choice <= 6 && isFile && info.Size() > 0:
			// An edit that keeps both the size and the modification time.
			data, err := os.ReadFile(f.path(name))
			f.ok(err)
			data[random.IntN(len(data))]++
			f.ok(os.WriteFile(f.path(name), data, 0))
			f.ok(os.Chtimes(f.path(name), info.ModTime(), info.ModTime()))
		default:
			f.write(files{name: strings.Repeat(strconv.Itoa(random.IntN(50)), random.IntN(3)*random.IntN(1500))})
		}
	}
}

func forSeeds(t *testing.T, seeds int, test func(t *testing.T, random *rand.Rand)) {
	t.Helper()
	for seed := range seeds {
		t.Run("seed "+strconv.Itoa(seed), func(t *testing.T) {
			t.Parallel()
			test(t, rand.New(rand.NewPCG(uint64(seed), 0)))
		})
	}
}

func TestRandomTurnsRewindExactly(t *testing.T) {
	forSeeds(t, 30, func(t *testing.T, random *rand.Rand) {
		f := newFixture(t, nil)
		f.scramble(random, 20)
		var history []Interval
		var copies []fullCopy
		for range 10 {
			copies = append(copies, f.copy())
			switch random.IntN(8) {
			case 0:
				settle()
			case 1:
				f.reopen()
			}
			if len(history) == 0 || random.IntN(3) > 0 {
				history = append(history, f.during(func() { f.scramble(random, random.IntN(8)) }))
				continue
			}
			back := random.IntN(len(history)) // Earlier rewinds are undone too.
			history = append(history, f.rewind(history[back:]...))
			f.is(copies[back])
		}
		last := f.copy()
		restore := f.rewind(history...)
		f.is(copies[0])
		f.rewind(restore)
		f.is(last)
		f.verifies()
	})
}

func TestRandomSelectionsChangeOnlyWhatIsSelected(t *testing.T) {
	forSeeds(t, 60, func(t *testing.T, random *rand.Rand) {
		f := newFixture(t, nil)
		f.scramble(random, 20)
		start := f.copy()
		var turns []Interval
		targets := fullCopy{}
		for range 3 {
			before := f.copy()
			turns = append(turns, f.during(func() { f.scramble(random, 4) }))
			targets.noteFirstChanges(before, f.copy())
			f.scramble(random, random.IntN(3))
		}
		present, plan := f.copy(), f.plan(turns...)
		selected := slices.DeleteFunc(allPaths(plan), func(string) bool { return random.IntN(4) == 0 })
		restore, err := f.restore(plan, selected)
		if err != nil {
			f.fails(err, ErrRestoreFailed) // A folder cannot become a file and keep its content.
			f.is(present)
			selected = allPaths(plan)
			restore, err = f.restore(plan, selected)
			f.ok(err)
		}
		result := f.copy()
		for name, old := range present {
			if !old.mode.IsDir() && !slices.Contains(selected, name) && result[name] != old {
				t.Errorf("%q was not selected, and went from %v to %v", name, old, result[name])
			}
		}
		for _, file := range plan.Files {
			want, byTurn := targets[file.Path]
			if byTurn == (file.Origin == OriginOutside) {
				t.Errorf("%q has origin %s", file.Path, file.Origin)
			}
			if !byTurn {
				want = start[file.Path]
			}
			got := result[file.Path]
			staysForContent := want == node{} && got.mode.IsDir()
			if slices.Contains(selected, file.Path) && got != want && !staysForContent && !isBelowAFile(targets, file.Path) {
				t.Errorf("%q is %v, want %v", file.Path, got, want)
			}
		}
		f.rewind(restore)
		f.is(present)
	})
}

func (c fullCopy) noteFirstChanges(before, after fullCopy) {
	for _, name := range slices.Concat(slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(after))) {
		if _, noted := c[name]; !noted && before[name] != after[name] {
			c[name] = before[name]
		}
	}
}

func isBelowAFile(all fullCopy, name string) bool {
	for name = path.Dir(name); name != "."; name = path.Dir(name) {
		if above := all[name]; above != (node{}) && !above.mode.IsDir() {
			return true
		}
	}
	return false
}
