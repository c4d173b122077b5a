package scan

import (
	"os"
	"slices"
	"sync"

	"dsh-rollback/proxy/checkpoint/gitrepo"
)

// indexCache keeps each repository's tracked paths until git replaces its index.
type indexCache struct{ byPath sync.Map }

type parsedIndex struct {
	file   os.FileInfo
	config gitrepo.Config
	paths  []string
}

func (c *indexCache) tracked(repository gitrepo.Repository, config gitrepo.Config) []string {
	file, err := os.Stat(repository.IndexPath())
	if err != nil {
		return nil
	}
	if cached, ok := c.byPath.Load(repository.IndexPath()); ok {
		index := cached.(parsedIndex)
		if index.config == config && os.SameFile(index.file, file) && index.file.ModTime().Equal(file.ModTime()) && index.file.Size() == file.Size() {
			return index.paths
		}
	}
	// Without an index, ignored files stay out of scope, and so are left alone.
	paths, _ := repository.Tracked(config)
	if names := spellingOf(config); names != (spelling{}) {
		for i, path := range paths {
			paths[i] = names.fold(path)
		}
		slices.Sort(paths)
	}
	c.byPath.Store(repository.IndexPath(), parsedIndex{file, config, paths})
	return paths
}
