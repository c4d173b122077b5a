// Command serve runs DSH and the scripted model for the browser tests. It prints
// one line of JSON, {dshUrl, modelUrl, controlUrl, home}, and stops when its input closes.
package main

import (
	"context"
	"encoding/json"
	"io"
	"log"
	"net/http/httptest"
	"os"
	"os/signal"
	"syscall"

	"dsh-rollback/proxy/dsh/dshtest"
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	d, err := dshtest.Start(dshtest.Options{Stderr: os.Stderr})
	if err != nil {
		return err
	}
	defer d.Close()
	server := httptest.NewServer(control(d))
	defer server.Close()

	addresses := map[string]string{"dshUrl": d.URL.String(), "modelUrl": d.Model.URL, "controlUrl": server.URL, "home": d.Home}
	if err := json.NewEncoder(os.Stdout).Encode(addresses); err != nil {
		return err
	}
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		stop()
	}()
	<-ctx.Done()
	d.Stop() // First, so that no control request is left waiting for a turn.
	return nil
}
