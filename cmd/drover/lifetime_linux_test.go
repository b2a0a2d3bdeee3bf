package main

import (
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

func TestTheDaemonKeepsTheSessionLimitThatItStartedWith(t *testing.T) {
	m := newMachine(t)
	start, _ := m.command("daemon", "start")
	start.Env = append(start.Env, "DROVER_MAX_SESSIONS=1")
	m.ok(start.Run())
	m.want(`"ok":true`, "go", m.page)
	m.want(`LIMIT.*default`, "go", m.page, "--session", "two")
}
