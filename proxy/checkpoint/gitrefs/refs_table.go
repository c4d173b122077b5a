package gitrefs

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"dsh-rollback/proxy/checkpoint/gitrepo"
)

// refTables is git's newer ref store: a list of files that never change. Git
// works on a copy in a workshop, where no hook hears of it, and the new files
// are then put in place under the list's lock.
type refTables struct{ repo *repository }

func (r refTables) list(folder, _ string) (map[string]string, error) {
	return gitrepo.TableRefs(r.repo.CommonDir, folder+"/"), nil
}

func (r refTables) set(ctx context.Context, name, commit string) error {
	return r.update(ctx, "update "+name+" "+commit+"\n")
}

func (r refTables) remove(ctx context.Context, names []string) error {
	return r.update(ctx, "delete "+strings.Join(names, "\ndelete ")+"\n")
}

func (r refTables) update(ctx context.Context, commands string) error {
	shop, err := openWorkshop(ctx, r.repo, "refStorage=reftable")
	if err != nil {
		return err
	}
	defer shop.close()
	tables, err := openFolder(r.repo.root, gitrepo.TableFolder, false)
	if err != nil {
		return err
	}
	defer tables.Close()
	copies := filepath.Join(shop.dir, gitrepo.TableFolder)
	var before, after []string
	err = replaceLocked(ctx, tables, gitrepo.TableList, func(to io.Writer) (err error) {
		if before, err = copyTables(tables, copies); err != nil {
			return err
		}
		if _, err := shop.git(ctx, commands, "update-ref", "--no-deref", "--stdin"); err != nil {
			return err
		}
		list, err := os.ReadFile(filepath.Join(copies, gitrepo.TableList))
		if err != nil {
			return err
		}
		after = strings.Fields(string(list))
		for _, name := range after {
			if err := copyNew(os.DirFS(copies), name, r.repo.root, gitrepo.TableFolder+"/"+name); err != nil {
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
func copyTables(tables *os.Root, to string) ([]string, error) {
	list, err := readFile(tables, gitrepo.TableList)
	if err != nil {
		return nil, err
	}
	names := strings.Fields(string(list))
	for _, name := range append(slices.Clip(names), gitrepo.TableList) {
		data, err := readFile(tables, name)
		if err == nil {
			err = writeNew(filepath.Join(to, filepath.Base(name)), data)
		}
		if err != nil {
			return nil, err
		}
	}
	return names, nil
}
