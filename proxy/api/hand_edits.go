package api

import (
	"context"
	"fmt"
	"time"
)

// settingsInterval is soon enough for someone who saves the file and looks at the page.
const settingsInterval = time.Second

// AnnounceHandEdits tells the tabs when settings.yaml changes, until ctx ends.
// It polls, because editors replace the file and a watch would be lost with it.
func (a *API) AnnounceHandEdits(ctx context.Context) {
	ticker := time.NewTicker(settingsInterval)
	defer ticker.Stop()
	for known := fmt.Sprint(a.Outline.Get()); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		if !a.Hub.hasTabs() {
			continue
		}
		if current := fmt.Sprint(a.Outline.Get()); current != known {
			known = current
			a.Hub.settingsChanged()
		}
	}
}
