package cdp

import (
	"cmp"
	"strings"

	"github.com/drover-browser/drover/internal/driver"
	"github.com/drover-browser/drover/internal/wire"
)

// remoteObject is a JavaScript value as the protocol describes it.
type remoteObject struct {
	Type           string   `json:"type"`
	Subtype        string   `json:"subtype"`
	Value          wire.Raw `json:"value"`
	Unserializable string   `json:"unserializableValue"`
	Description    string   `json:"description"`
	ObjectID       string   `json:"objectId"`
	Preview        *struct {
		Overflow   bool `json:"overflow"`
		Properties []struct {
			Name  string `json:"name"`
			Value string `json:"value"`
		} `json:"properties"`
	} `json:"preview"`
}

// String gives the value as a console would print it on one line.
func (o remoteObject) String() string {
	switch {
	case o.Type == "string":
		return decode[string](o.Value)
	case o.Subtype == "error":
		message, _, _ := strings.Cut(o.Description, "\n    at ")
		return message
	case o.Preview != nil && (o.Subtype == "" || o.Subtype == "array"):
		parts := make([]string, 0, len(o.Preview.Properties)+1)
		for _, property := range o.Preview.Properties {
			if o.Subtype == "" {
				property.Value = property.Name + ": " + property.Value
			}
			parts = append(parts, property.Value)
		}
		if o.Preview.Overflow {
			parts = append(parts, "…")
		}
		if o.Subtype == "array" {
			return "[" + strings.Join(parts, ", ") + "]"
		}
		return "{" + strings.Join(parts, ", ") + "}"
	default:
		return cmp.Or(o.Description, string(o.Value), o.Type)
	}
}

type stackTrace struct {
	Frames []struct {
		URL  string `json:"url"`
		Line int    `json:"lineNumber"`
	} `json:"callFrames"`
}

type exceptionDetails struct {
	Text      string        `json:"text"`
	URL       string        `json:"url"`
	Line      int           `json:"lineNumber"`
	Exception *remoteObject `json:"exception"`
	Stack     stackTrace    `json:"stackTrace"`
}

func (d *exceptionDetails) message() string {
	if d.Exception == nil {
		return d.Text
	}
	return d.Exception.String()
}

// captured translates the log and network events that pages, frames and workers have in common.
func captured(method string, raw wire.Raw) driver.Event {
	switch method {
	case "Runtime.consoleAPICalled":
		return consoleMessage(raw)
	case "Runtime.exceptionThrown":
		d := decode[struct {
			Details exceptionDetails `json:"exceptionDetails"`
		}](raw).Details
		if d.URL == "" && len(d.Stack.Frames) > 0 {
			d.URL, d.Line = d.Stack.Frames[0].URL, d.Stack.Frames[0].Line
		}
		return driver.ExceptionThrown{Text: d.message(), URL: d.URL, Line: d.Line + 1}
	case "Network.requestWillBeSent":
		return requestStarted(raw)
	case "Network.responseReceived":
		return responseStarted(raw)
	case "Network.dataReceived":
		return driver.DataReceived{ID: decode[requestEnd](raw).ID}
	case "Network.loadingFinished", "Network.loadingFailed":
		e := decode[requestEnd](raw)
		return driver.RequestEnded{ID: e.ID, Failure: e.ErrorText, Cancelled: e.Canceled}
	}
	return nil
}

func consoleMessage(raw wire.Raw) driver.Event {
	e := decode[struct {
		Type  string         `json:"type"`
		Args  []remoteObject `json:"args"`
		Stack stackTrace     `json:"stackTrace"`
	}](raw)
	words := make([]string, len(e.Args))
	for i, arg := range e.Args {
		words[i] = arg.String()
	}
	message := driver.ConsoleMessage{Level: "log", Text: strings.Join(words, " ")}
	switch e.Type {
	case "error", "assert":
		message.Level = "error"
	case "warning":
		message.Level = "warn"
	case "debug", "info":
		message.Level = e.Type
	}
	if len(e.Stack.Frames) > 0 {
		message.URL, message.Line = e.Stack.Frames[0].URL, e.Stack.Frames[0].Line+1
	}
	return message
}

type requestEnd struct {
	ID        string `json:"requestId"`
	ErrorText string `json:"errorText"`
	Canceled  bool   `json:"canceled"`
}

func requestStarted(raw wire.Raw) driver.Event {
	e := decode[struct {
		ID      string         `json:"requestId"`
		FrameID driver.FrameID `json:"frameId"`
		Type    string         `json:"type"`
		Request struct {
			URL    string `json:"url"`
			Method string `json:"method"`
		} `json:"request"`
	}](raw)
	return driver.RequestStarted{ID: e.ID, Frame: e.FrameID, Method: e.Request.Method, URL: e.Request.URL, Type: strings.ToLower(e.Type)}
}

func responseStarted(raw wire.Raw) driver.Event {
	e := decode[struct {
		ID       string `json:"requestId"`
		Type     string `json:"type"`
		Response struct {
			URL      string            `json:"url"`
			Status   int               `json:"status"`
			MIMEType string            `json:"mimeType"`
			Headers  map[string]string `json:"headers"`
		} `json:"response"`
	}](raw)
	started := driver.ResponseStarted{ID: e.ID, URL: e.Response.URL, Status: e.Response.Status, MIMEType: e.Response.MIMEType}
	for name, value := range e.Response.Headers {
		// Chromium drains a fetch's body by itself, unless it may not be stored.
		if e.Type == "Fetch" && strings.EqualFold(name, "cache-control") && strings.Contains(value, "no-store") {
			started.OnDemand = true
		}
	}
	return started
}
