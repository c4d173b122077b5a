package main

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"

	"dsh-rollback/proxy/dsh"
	"dsh-rollback/proxy/dsh/dshtest"
)

type params struct {
	Dir       string         `json:"dir"`
	SessionID string         `json:"sessionId"`
	Text      string         `json:"text"`
	Images    int            `json:"images"`
	Method    string         `json:"method"`
	Request   map[string]any `json:"request"`
}

type fields = map[string]any

// control sets DSH up in whichever protocol it speaks. Each route takes and returns JSON, or fails with status 500 and the reason.
func control(d *dshtest.DSH) http.Handler {
	images := func(p params) []dsh.Image { return slices.Repeat([]dsh.Image{dshtest.Pixel}, p.Images) }
	routes := map[string]func(params) (any, error){
		"/session": func(p params) (any, error) {
			id, err := d.NewSession(p.Dir)
			return fields{"sessionId": id}, err
		},
		"/sessions": func(params) (any, error) { return d.Sessions() },
		"/prompt":   func(p params) (any, error) { return fields{}, d.Turn(p.SessionID, p.Text, images(p)...) },
		"/send":     func(p params) (any, error) { return fields{}, d.Send(p.SessionID, p.Text, images(p)...) },
		"/steer":    func(p params) (any, error) { return fields{}, d.Steer(p.SessionID, p.Text) },
		"/slash":    func(p params) (any, error) { return fields{}, d.Slash(p.SessionID, p.Text) },
		"/idle":     func(p params) (any, error) { return fields{}, d.WaitIdle(p.SessionID) },
		"/call": func(p params) (any, error) {
			value, err := d.Call(p.Method, p.Request)
			return value.Value(), err
		},
		"/kill": func(params) (any, error) { //nolint:unparam // All routes have this type.
			d.Kill()
			return fields{}, nil
		},
		"/restart": func(params) (any, error) {
			err := d.Restart()
			return fields{"dshUrl": d.URL.String()}, err
		},
	}
	mux := http.NewServeMux()
	for path, route := range routes {
		mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
			p := params{Request: fields{}}
			if err := json.NewDecoder(r.Body).Decode(&p); err != nil && !errors.Is(err, io.EOF) {
				http.Error(w, err.Error(), http.StatusBadRequest)
				return
			}
			reply, err := route(p)
			if err != nil {
				http.Error(w, err.Error(), http.StatusInternalServerError)
				return
			}
			_ = json.NewEncoder(w).Encode(reply)
		})
	}
	return mux
}
