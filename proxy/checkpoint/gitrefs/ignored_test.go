package gitrefs

import "testing"

func TestAWorkspaceThatItsRepositoryIgnoresPublishesOnlyTrackedFiles(t *testing.T) {
	s := newScene(t, "private", `git init -q; mkdir private; echo /private > .gitignore; echo 0 > private/tracked; git add -f private; commit`)
	s.expectChanges(s.turn(`echo 1 > tracked; echo secret > .env`), "M private/tracked")
	s.expectNoObject(".env")
}

func TestWhatOnlyGitKnowsToBeIgnoredStaysOut(t *testing.T) {
	s := newScene(t, ".", `git init -q; echo 0 > a; commit; echo .env > .git/mine
git config -f .git/more core.excludesFile .git/mine; git config includeIf.onbranch:main.path more`)
	s.expectChanges(s.turn(`echo secret > .env; echo 1 > ':(odd)*'`), "A :(odd)*")
	s.expectNoObject(".env")
}
