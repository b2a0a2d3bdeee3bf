package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/drover-browser/drover"
	"github.com/drover-browser/drover/internal/script"
)

func init() {
	register("features", "each feature on small and large pages: the CLI beside two other CLIs, then run, MCP and the library", timeFeatures)
}

// feature is one command on one page.
type feature struct {
	verb string
	args []string
	// want is in the answer, or else in that of the script proof, which is not timed.
	want, proof string
	// own is set where the peers have no such command.
	own     bool
	library func(context.Context, *drover.Page) (any, error)
}

// clickProof tells whether the element was clicked since it last ran. Its first run, after the round that warms up, only starts listening.
func clickProof(css string) string {
	return fmt.Sprintf(`(said => (window.missed = true, document.querySelector(%q).onmouseup = () => window.missed = false, said))(window.missed ? 'missed' : 'clicked')`, css)
}

func featuresOf(p benchPage, picture string) []feature {
	type page = *drover.Page
	field := fmt.Sprintf("document.querySelector(%q)", p.field)
	all := []feature{
		{verb: "go", args: []string{p.url}, want: "complete", proof: "document.readyState", library: func(ctx context.Context, t page) (any, error) { return t.Go(ctx, p.url) }},
		{verb: "eval", args: []string{"6*7"}, want: "42", library: func(ctx context.Context, t page) (any, error) {
			value, err := t.Eval(ctx, "6*7")
			return string(value), err
		}},
		{verb: "text", args: []string{"h1"}, want: p.heading, library: func(ctx context.Context, t page) (any, error) { return t.Find("h1").InnerText(ctx) }},
		{verb: "fill", args: []string{p.field, "ada"}, want: "is ada", proof: "(f => ['is ' + f.value, f.value = ''])(" + field + ")",
			library: func(ctx context.Context, t page) (any, error) { return nil, t.Find(p.field).Fill(ctx, "ada") }},
		{verb: "click", args: []string{p.button}, want: "clicked", proof: clickProof(p.button),
			library: func(ctx context.Context, t page) (any, error) { return nil, t.Find(p.button).Click(ctx) }},
		{verb: "snapshot", want: p.control, library: func(ctx context.Context, t page) (any, error) { return t.Snapshot(ctx, drover.SnapshotOptions{}) }},
		{verb: "screenshot -o", args: []string{picture}, want: ".png", library: func(ctx context.Context, t page) (any, error) {
			png, err := t.Screenshot(ctx)
			return "." + strings.ToLower(string(png[min(1, len(png)):min(4, len(png))])), err
		}},
		{verb: "find", args: []string{"text=" + p.control}, want: p.control, own: true, library: func(ctx context.Context, t page) (any, error) {
			matches, _, err := t.Text(p.control).Matches(ctx, drover.Span{Limit: 1})
			return matches, err
		}},
		{verb: "md", want: p.control, own: true, library: func(ctx context.Context, t page) (any, error) {
			return t.Root().ReadMarkdown(ctx, drover.MarkdownOptions{})
		}},
	}
	return slices.DeleteFunc(all, func(f feature) bool { return f.want == "" })
}

// way is one interface to one tool. It runs a feature, and can run a script in its own page.
type way struct {
	name string
	do   func(feature) (string, error)
	eval func(js string) (string, error)
}

func (w way) contender(f feature) Contender {
	return Contender{w.name, func() (time.Duration, error) {
		if f.proof == "" {
			return Timed(f.want, func() (string, error) { return w.do(f) })()
		}
		took, err := Timed("", func() (string, error) { return w.do(f) })()
		if err == nil {
			_, err = Timed(f.want, func() (string, error) { return w.eval(f.proof) })()
		}
		return took, err
	}}
}

func (f feature) words() []string { return append(strings.Fields(f.verb), f.args...) }

func timeFeatures(ctx context.Context, lab *Lab) (err error) {
	peers, err := lab.peerCLIs()
	if err != nil {
		return err
	}
	cli := way{name: "drover", do: func(f feature) (string, error) { return lab.CLI(ctx, append(f.words(), "--timeout", "60s")...) }}
	cli.eval = func(js string) (string, error) { return lab.CLI(ctx, "eval", js) }
	rivals := []way{cli}
	for _, peer := range peers {
		defer func() { _, _ = peer.run(context.WithoutCancel(ctx), lab, "stop") }() // it may never have started
		rivals = append(rivals, way{peer.name,
			func(f feature) (string, error) { return peer.run(ctx, lab, f.verb, f.args...) },
			func(js string) (string, error) { return peer.run(ctx, lab, "eval", js) }})
	}
	others, stop, err := otherInterfaces(ctx, lab, cli)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, stop()) }()

	for _, p := range lab.pages() {
		if only := os.Getenv("ONLY"); only != "" && !strings.Contains(only, p.name) {
			continue
		}
		for _, f := range featuresOf(p, filepath.Join(lab.Dir, "shot.png")) {
			ways := rivals
			if f.own {
				ways = ways[:1]
			}
			rounds := int(float64(lab.Runs) * p.share)
			if err := lab.Row(p.name+": "+strings.Fields(f.verb)[0], rounds, contenders(ways, f)...); err != nil {
				return err
			}
			if err := printOthers(others, f, rounds); err != nil {
				return err
			}
		}
	}
	return nil
}

func contenders(ways []way, f feature) (all []Contender) {
	for _, w := range ways {
		all = append(all, w.contender(f))
	}
	return all
}

func printOthers(others []func(feature) Contender, f feature, rounds int) error {
	line := fmt.Sprintf("%-26s", "")
	for _, other := range others {
		c := other(f)
		times := make([]time.Duration, max(1, rounds))
		for i := range times {
			var err error
			if times[i], err = c.Round(); err != nil {
				return fmt.Errorf("%s through %s: %w", f.verb, c.Name, err)
			}
		}
		line += fmt.Sprintf(" %s %-8.2f", c.Name, median(times).Seconds()*1000)
	}
	fmt.Println(line)
	return nil
}

// otherInterfaces starts drover's MCP server and a browser of the library's. The first two use the CLI's session.
func otherInterfaces(ctx context.Context, lab *Lab, cli way) (others []func(feature) Contender, stop func() error, err error) {
	server := &mcpServer{name: "drover"}
	if server.session, err = sdk.NewClient(&sdk.Implementation{Name: "bench", Version: "1"}, nil).
		Connect(ctx, &sdk.CommandTransport{Command: lab.Command(ctx, lab.Drover, "mcp")}, nil); err != nil {
		return nil, nil, err
	}
	browser, page, err := lab.NewPage(ctx)
	if err != nil {
		return nil, nil, errors.Join(err, server.session.Close())
	}
	mcp := way{name: "MCP", eval: cli.eval, do: func(f feature) (string, error) {
		return server.call(ctx, toolCall{"browser_batch", map[string]any{"script": script.Join(append(f.words(), "--timeout", "60s")...)}})
	}}
	library := way{"library", func(f feature) (string, error) {
		answer, err := f.library(ctx, page)
		return fmt.Sprint(answer), err
	}, func(js string) (string, error) {
		value, err := page.Eval(ctx, js)
		return string(value), err
	}}
	step := func(f feature) Contender {
		var report struct {
			Result struct {
				Steps []struct{ DurationMs float64 }
			}
		}
		checked := way{eval: cli.eval, do: func(f feature) (string, error) {
			cmd := lab.Command(ctx, lab.Drover, "run", "--timeout", "60s")
			cmd.Stdin = strings.NewReader(script.Join(f.words()...))
			out, err := output(cmd)
			return out, errors.Join(err, json.Unmarshal([]byte(out), &report))
		}}.contender(f)
		return Contender{"run", func() (time.Duration, error) {
			if _, err := checked.Round(); err != nil {
				return 0, err
			}
			return time.Duration(report.Result.Steps[0].DurationMs * float64(time.Millisecond)), nil
		}}
	}
	return []func(feature) Contender{step, mcp.contender, library.contender}, func() error { return errors.Join(server.session.Close(), browser.Close(ctx)) }, nil
}
