package gitrefs

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	tableFolder = "reftable"
	tableList   = "tables.list"
)

// refTables is git's newer ref store: a list of files that never change. Git
// works on a copy in a workshop, where no hook hears of it, and the new files
// are then put in place under the list's lock.
type refTables struct{ repo *repository }

func (r refTables) list(ctx context.Context, folder, _ string) (map[string]string, error) {
	commits := map[string]string{}
	err := r.inWorkshop(ctx, func(shop *workshop, tables *os.Root) error {
		if _, err := copyTables(tables, shop); err != nil {
			return err
		}
		output, err := shop.git(ctx, "", "for-each-ref", "--format=%(refname) %(objectname)", folder+"/")
		for line := range strings.Lines(output) {
			name, commit, _ := strings.Cut(strings.TrimSpace(line), " ")
			commits[name] = commit
		}
		return err
	})
	return commits, err
}

func (r refTables) set(ctx context.Context, name, commit string) error {
	return r.update(ctx, "update "+name+" "+commit+"\n")
}

func (r refTables) remove(ctx context.Context, names []string) error {
	return r.update(ctx, "delete "+strings.Join(names, "\ndelete ")+"\n")
}

func (r refTables) inWorkshop(ctx context.Context, work func(shop *workshop, tables *os.Root) error) error {
	shop, err := openWorkshop(ctx, r.repo, "refStorage=reftable")
	if err != nil {
		return err
	}
	defer shop.close()
	tables, err := openFolder(r.repo.root, tableFolder, false)
	if err != nil {
		return err
	}
	defer tables.Close()
	return work(shop, tables)
}

func (r refTables) update(ctx context.Context, commands string) error {
	return r.inWorkshop(ctx, func(shop *workshop, tables *os.Root) error { return r.replaceTables(ctx, shop, tables, commands) })
}

func (r refTables) replaceTables(ctx context.Context, shop *workshop, tables *os.Root, commands string) error {
	copies := filepath.Join(shop.dir, tableFolder)
	var before, after []string
	err := replaceLocked(ctx, tables, tableList, func(to io.Writer) (err error) {
		if before, err = copyTables(tables, shop); err != nil {
			return err
		}
		if _, err := shop.git(ctx, commands, "update-ref", "--no-deref", "--stdin"); err != nil {
			return err
		}
		list, err := os.ReadFile(filepath.Join(copies, tableList))
		if err != nil {
			return err
		}
		after = strings.Fields(string(list))
		for _, name := range after {
			if err := copyNew(os.DirFS(copies), name, r.repo.root, tableFolder+"/"+name); err != nil {
				return err
			}
		}
		_, err = to.Write(list)
		return err
	})
	for _, name := range before {
		if err == nil && !slices.Contains(after, name) {
			_ = tables.Remove(name) // It was merged into a new one. `git gc` would remove it too.
		}
	}
	return err
}

// copyTables copies the list and the tables on it, and returns their names.
func copyTables(tables *os.Root, to *workshop) ([]string, error) {
	list, err := readFile(tables, tableList)
	if err != nil {
		return nil, err
	}
	names := strings.Fields(string(list))
	for _, name := range append(slices.Clip(names), tableList) {
		data, err := readFile(tables, name)
		if err == nil {
			err = writeNew(filepath.Join(to.dir, tableFolder, filepath.Base(name)), data)
		}
		if err != nil {
			return nil, err
		}
	}
	return names, nil
}
