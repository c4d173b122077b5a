package api

import (
	"bytes"
	"fmt"
	"io"
	"net/http"

	"dsh-rollback/proxy/dsh"
)

// maxPrompt is the largest body that any DSH accepts.
const maxPrompt = 300 << 20

// holdPrompt relays a request that may start a turn, once its checkpoint is
// taken, and to the successor if its session was replaced.
func (a *API) holdPrompt(w http.ResponseWriter, r *http.Request, relay http.Handler) {
	ctx := dsh.WithCaller(r.Context(), r)
	if r.ContentLength > maxPrompt || a.Host.Admit(ctx) != nil {
		relay.ServeHTTP(w, r) // for DSH to refuse
		return
	}
	buffer := bytes.NewBuffer(make([]byte, 0, max(r.ContentLength, 0)+bytes.MinRead))
	if _, err := buffer.ReadFrom(http.MaxBytesReader(w, r.Body, maxPrompt)); err != nil {
		http.Error(w, fmt.Sprintf("cannot read the request: %v", err), http.StatusBadRequest)
		return
	}
	body := buffer.Bytes()
	if request, ok := dsh.ParseTurnRequest(r.URL.Path, body); ok {
		addressee, done := a.Rewind.AdmitPrompt(ctx, request.SessionID)
		defer done()
		if addressee != request.SessionID {
			body = request.Readdress(addressee)
		}
	}
	r.Body, r.ContentLength, r.TransferEncoding = io.NopCloser(bytes.NewReader(body)), int64(len(body)), nil
	relay.ServeHTTP(w, r)
}
