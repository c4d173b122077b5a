package wire

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"
)

func TestFlushTellsAFailedWriteFromADSHThatStoresNothing(t *testing.T) {
	for reason, fails := range map[string]bool{"session log export is unavailable": false, "session log export failed": true} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, reason, http.StatusInternalServerError)
		}))
		client := NewClient(&url.URL{Scheme: "http", Host: server.Listener.Addr().String()})
		if err := client.Flush(t.Context(), "", "session"); (err != nil) != fails {
			t.Errorf("%s: got %v", reason, err)
		}
		server.Close()
	}
}
