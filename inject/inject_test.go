package inject_test

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/PuerkitoBio/goquery"
	"github.com/tidwall/gjson"

	"dsh-rollback/assets"
	"dsh-rollback/inject"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func smallClient(css string) *inject.Client {
	return must(inject.New(fstest.MapFS{
		"client.js": {Data: []byte("module.exports = { createPlugin() { return {} } } // no line end")},
		"rail.css":  {Data: []byte(css)},
	}))
}

func page(name string) []byte { return must(os.ReadFile("../testdata/pages/" + name)) }

func eachPage(t *testing.T, check func(t *testing.T, name string)) {
	paths := must(filepath.Glob("../testdata/pages/*.html"))
	if len(paths) == 0 {
		t.Fatal("no pages")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) { check(t, filepath.Base(path)) })
	}
}

func TestPagesMatchTheirGoldenFiles(t *testing.T) {
	client := smallClient(".a > .b { color: #ff0000; }")
	eachPage(t, func(t *testing.T, name string) {
		got := must(client.Page(page(name)))
		if *update {
			if err := os.WriteFile("../testdata/pages/"+name+".golden", got, 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if !bytes.Equal(got, page(name+".golden")) {
			t.Errorf("got:\n%s", got)
		}
		if marked := must(client.Page(append([]byte("\ufeff"), page(name)...))); !bytes.Equal(marked, got) {
			t.Errorf("a byte order mark changes the result:\n%s", marked)
		}
		if twice := must(client.Page(got)); bytes.Count(twice, []byte(inject.EntryID)) != bytes.Count(got, []byte(inject.EntryID)) {
			t.Errorf("a second proxy adds a second copy:\n%s", twice)
		}
	})
}

// DSH refuses to boot from a graph that breaks one of these rules.
func TestGraphStaysBootable(t *testing.T) {
	client := smallClient("")
	eachPage(t, func(t *testing.T, name string) {
		injected := must(client.Page(page(name)))
		scripts := must(goquery.NewDocumentFromReader(bytes.NewReader(injected))).Find("script").Text()
		_, boot, _ := strings.Cut(scripts, "__DSH_BOOT__")
		_, assigned, _ := strings.Cut(boot, "= ")
		graph := gjson.Parse(assigned)

		if got := graph.Get(`entries.#(id=="conversation-rollback")#.url`).Raw; got != `["`+inject.ScriptPath+"?rev="+client.Rev()+`"]` {
			t.Errorf("our entries: %s", got)
		}
		if bytes.Contains(injected, []byte("dsh-session-toc")) || bytes.Contains(injected, []byte(",conversation-rollback/")) {
			t.Errorf("a replaced plugin is still loaded:\n%s", injected)
		}
		if !graph.Get("batches").Exists() {
			return
		}
		batchesOf := map[string]int{}
		for _, id := range graph.Get("batches.#.entries|@flatten").Array() {
			batchesOf[id.Str]++
		}
		ids := graph.Get("entries.#.id").Array()
		for _, id := range ids {
			if batchesOf[id.Str] != 1 {
				t.Errorf("%s is in %d batches", id.Str, batchesOf[id.Str])
			}
		}
		if len(batchesOf) != len(ids) {
			t.Errorf("the batches hold %v, the entries are %v", batchesOf, ids)
		}
	})
}

func TestGraphFrameGainsTheClient(t *testing.T) {
	graph := must(smallClient("").Graph([]byte(`{"entries":[{"id":"a"},{"id":"dsh-session-toc"}],"batches":[]}`)))
	if got := gjson.GetBytes(graph, "[entries.#.id,batches.#.entries]").Raw; got != `[["a","conversation-rollback"],[["conversation-rollback"]]]` {
		t.Errorf("got %s", got)
	}
}

func TestUnknownPagesAreRefused(t *testing.T) {
	const boot = `<script>window.__DSH_BOOT__ = {"entries":[{"id":"a"}]}</script>`
	for name, html := range map[string]string{
		"empty":            "",
		"another site":     "<h1>It works</h1>",
		"only a mention":   "<p>window.__DSH_BOOT__ = {}</p>",
		"not JSON":         "<script>window.__DSH_BOOT__ = {entries: load()}</script>",
		"cut short":        `<script>window.__DSH_BOOT__ = {"entries":[`,
		"no entries":       `<script>window.__DSH_BOOT__ = {"modules":[]}</script>`,
		"other entry type": `<script>window.__DSH_BOOT__ = {"entries":["a"]}</script>`,
		"two graphs":       boot + boot,
	} {
		if got, err := smallClient("").Page([]byte(html)); err == nil {
			t.Errorf("%s: accepted as %s", name, got)
		}
	}
}

func TestRevFollowsTheStyles(t *testing.T) {
	red, blue := smallClient("a{color:red}"), smallClient("a{color:blue}")
	if red.Rev() == blue.Rev() || red.Rev() != smallClient("a{color:red}").Rev() {
		t.Errorf("revs %s and %s", red.Rev(), blue.Rev())
	}
}

func TestBrokenBundleIsRefused(t *testing.T) {
	for name, files := range map[string]fstest.MapFS{"missing": {}, "syntax error": {"client.js": {Data: []byte("const = ;")}}} {
		if _, err := inject.New(files); err == nil || !strings.Contains(err.Error(), "client.js") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func BenchmarkNew(b *testing.B) {
	for b.Loop() {
		must(inject.New(assets.Files))
	}
}

func BenchmarkPage(b *testing.B) {
	client, index := must(inject.New(assets.Files)), page("dsh-0.1.0.html")
	for b.Loop() {
		must(client.Page(index))
	}
}
