package rewind

import "testing"

func TestSuccessorOfASessionThatWasUnarchivedAndReplacedAgain(t *testing.T) {
	operations := history{
		{State: finished, From: "s", To: "old"},
		{State: finished, From: "s", To: "new"},
		{State: abandoned, From: "new", To: "never"},
		{State: finished, From: "new", To: "kept apart", KeepSource: true},
		{State: committed, From: "new", To: "newest"},
	}
	if got, archiving := operations.successor("s"); got != "newest" || !archiving {
		t.Errorf("got %s, archiving %v", got, archiving)
	}
}
