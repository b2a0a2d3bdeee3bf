// Command signin serves a small app on loopback, and runs a shell script against it with its address in $APP.
package main

import (
	"crypto/rand"
	_ "embed"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
)

//go:embed app.html
var app []byte

func main() {
	password := rand.Text()
	routes := http.NewServeMux()
	routes.HandleFunc("GET /", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write(app) // the browser may have hung up
	})
	routes.HandleFunc("POST /login", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("password") != password {
			w.WriteHeader(http.StatusUnauthorized)
		}
	})
	server := httptest.NewServer(routes)
	script := exec.Command("sh", os.Args[1:]...)
	script.Env = append(os.Environ(), "APP="+server.URL, "APP_PASSWORD="+password)
	script.Stdout, script.Stderr = os.Stdout, os.Stderr
	err := script.Run()
	server.Close()
	if err != nil {
		log.Fatal(err)
	}
}
