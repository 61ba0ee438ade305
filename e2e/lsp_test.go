//go:build e2e

package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/textproto"
	"strconv"
	"strings"
	"testing"
	"time"
)

// editor is a client of the real yaml-language-server.
type editor struct {
	t        *testing.T
	in       io.Writer
	out      *textproto.Reader
	settings string
	count    int
}

type lspMessage struct {
	ID     json.RawMessage
	Method string
	Params json.RawMessage
	Result json.RawMessage
}

type diagnostic struct {
	Message string
	Range   struct{ Start struct{ Line int } }
}

// startEditor starts a server that applies a schema to the files that match a pattern, and uses no network.
func startEditor(t *testing.T, schemaFile, pattern string) *editor {
	t.Helper()
	cmd := command(t, "yaml-language-server", "--stdio")
	in, err := cmd.StdinPipe()
	must(t, err)
	out, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	watchdog := time.AfterFunc(3*time.Minute, func() { _ = cmd.Process.Kill() })
	t.Cleanup(func() {
		watchdog.Stop()
		_ = cmd.Wait() // The end of the test has killed it.
	})
	e := &editor{t: t, in: in, out: textproto.NewReader(bufio.NewReader(out)), settings: fmt.Sprintf(`{"validate": true, "hover": true, "completion": true,
		"schemaStore": {"enable": false}, "kubernetesCRDStore": {"enable": false}, "schemas": {%q: [%q]}}`, "file://"+schemaFile, pattern)}
	e.request("initialize", `{"processId": null, "rootUri": null, "capabilities": {"workspace": {"configuration": true}}}`)
	e.send(`"method": "initialized", "params": {}`)
	e.await(func(m lspMessage) bool { return m.Method == "workspace/configuration" })
	return e
}

func (e *editor) send(members string) {
	body := `{"jsonrpc": "2.0", ` + members + "}"
	_, err := fmt.Fprintf(e.in, "Content-Length: %d\r\n\r\n%s", len(body), body)
	must(e.t, err)
}

// await answers the server's requests until a message is the wanted one.
func (e *editor) await(wanted func(lspMessage) bool) lspMessage {
	for {
		header, err := e.out.ReadMIMEHeader()
		must(e.t, err)
		length, err := strconv.Atoi(header.Get("Content-Length"))
		must(e.t, err)
		body := make([]byte, length)
		_, err = io.ReadFull(e.out.R, body)
		must(e.t, err)
		var m lspMessage
		must(e.t, json.Unmarshal(body, &m))
		switch {
		case m.Method == "telemetry/event" && strings.Contains(string(m.Params), ".error"):
			// The server then publishes no diagnostics, which would pass for a clean file.
			e.t.Fatalf("the server threw on document %d: %s", e.count, m.Params)
		case m.Method == "workspace/configuration":
			e.send(fmt.Sprintf(`"id": %s, "result": [%s, {}, {}, {}, {}]`, m.ID, e.settings))
		case m.Method != "" && m.ID != nil:
			e.send(fmt.Sprintf(`"id": %s, "result": null`, m.ID))
		}
		if wanted(m) {
			return m
		}
	}
}

func (e *editor) request(method, params string) string {
	e.count++
	e.send(fmt.Sprintf(`"id": %d, "method": %q, "params": %s`, e.count, method, params))
	return string(e.await(func(m lspMessage) bool { return m.Method == "" && string(m.ID) == strconv.Itoa(e.count) }).Result)
}

// open opens a new document, and returns its address and what the server finds in it.
func (e *editor) open(text string) (uri string, found []diagnostic) {
	e.count++
	uri = fmt.Sprintf("file:///project/%d.yaml", e.count)
	quoted, err := json.Marshal(text)
	must(e.t, err)
	e.send(fmt.Sprintf(`"method": "textDocument/didOpen", "params": {"textDocument": {"uri": %q, "languageId": "yaml", "version": 1, "text": %s}}`, uri, quoted))
	var published struct{ Diagnostics []diagnostic }
	must(e.t, json.Unmarshal(e.await(func(m lspMessage) bool {
		return m.Method == "textDocument/publishDiagnostics" && strings.Contains(string(m.Params), strconv.Quote(uri))
	}).Params, &published))
	return uri, published.Diagnostics
}

// ask returns the answer to a request about a place in a document. Lines and columns count from 0.
func (e *editor) ask(method, uri string, line, column int) string {
	return e.request("textDocument/"+method, fmt.Sprintf(`{"textDocument": {"uri": %q}, "position": {"line": %d, "character": %d}}`, uri, line, column))
}
