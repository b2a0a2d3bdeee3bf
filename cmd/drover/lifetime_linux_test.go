package main

import (
	"os"
	"testing"
)

func TestALostBrowserIsReplacedByItsLike(t *testing.T) {
	m := newMachine(t)
	m.want(`"ok":true`, "go", m.page, "--browser-arg=--user-agent=Marked")
	m.kill(m.pid("status"))(nil)
	m.want(`BROWSER_LOST`, "wait", "#never")
	m.want(`"ok":true`, "go", m.page)
	m.want(`"value":"Marked"`, "eval", "navigator.userAgent")
	m.want(`"ok":true`, "quit")
	m.want(`"value":"Mozilla`, "eval", "navigator.userAgent")
}

func TestNoBlankTabAnswersForALostPage(t *testing.T) {
	m := newMachine(t)
	for _, victims := range []func() []int{func() []int { return m.processes("--type=renderer") }, func() []int { return []int{m.pid("status")} }} {
		m.works()
		m.expect(`BROWSER_LOST`, m.during(m.kill(victims()...)))
		for _, read := range [][]string{{"exists", "h1"}, {"text"}, {"snapshot"}, {"wait", "h1", "--state", "hidden"}, {"eval", "1"}, {"reload"}} {
			m.want(`STATE_INVALID.*crashed.*starts afresh`, read...)
		}
		m.want(`"pages":\[\]`, "pages")
	}
	m.works()
}

func TestTheDaemonKeepsTheSessionLimitThatItStartedWith(t *testing.T) {
	m := newMachine(t)
	start, _ := m.command("daemon", "start")
	start.Env = append(start.Env, "DROVER_MAX_SESSIONS=1")
	m.ok(start.Run())
	m.want(`"ok":true`, "go", m.page)
	m.want(`LIMIT.*default`, "go", m.page, "--session", "two")
}

func TestAnInterruptedScriptLeavesThePageFree(t *testing.T) {
	m := newMachine(t)
	m.want(`"ok":true`, "go", m.page)
	cmd, _ := m.command("eval", `const r = new XMLHttpRequest; r.open("GET", "/started", false); r.send(); for (;;);`)
	m.ok(cmd.Start())
	<-m.commandStarted
	m.ok(cmd.Process.Signal(os.Interrupt))
	_ = cmd.Wait() // it was interrupted
	m.want(`"value":2`, "eval", "1+1")
}
