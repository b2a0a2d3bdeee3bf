package drover

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/drover-browser/drover/internal/engine"
	"github.com/drover-browser/drover/internal/urlmatch"
)

// StorageItem is one entry of local or session storage.
type StorageItem struct {
	Name  string `json:"name"`
	Value string `json:"value"`

	// read is the JSON that Value came from. A page can store text that is not valid Unicode,
	// as string compressors do, and this carries it through unharmed.
	read string
}

// UnmarshalJSON implements [json.Unmarshaler].
func (i *StorageItem) UnmarshalJSON(data []byte) error {
	var given struct {
		Name  *string
		Value json.RawMessage
	}
	if json.Unmarshal(data, &given) != nil || given.Name == nil || string(given.Value) == "null" || json.Unmarshal(given.Value, &i.Value) != nil {
		return errors.New("a storage item lacks its name or its value, as text")
	}
	if i.Name = *given.Name; strings.ContainsRune(i.Value, utf8.RuneError) {
		i.read = string(given.Value)
	}
	return nil
}

// MarshalJSON implements [json.Marshaler].
func (i StorageItem) MarshalJSON() ([]byte, error) {
	var value any = i.Value
	if was := ""; json.Unmarshal([]byte(i.read), &was) == nil && was == i.Value {
		value = json.RawMessage(i.read)
	}
	return json.Marshal(map[string]any{"name": i.Name, "value": value})
}

// The two areas of web storage.
const (
	localArea   = "localStorage"
	sessionArea = "sessionStorage"
)

// Storage is the local or the session storage of the origin that a page shows.
type Storage struct {
	page *Page
	area string
}

// LocalStorage returns the local storage of whatever origin the page shows when it is used.
func (p *Page) LocalStorage() Storage { return Storage{p, localArea} }

// SessionStorage is [Page.LocalStorage] for session storage.
func (p *Page) SessionStorage() Storage { return Storage{p, sessionArea} }

// Items returns the items in the order of their names. Credentials are masked unless revealed.
func (s Storage) Items(ctx context.Context, options ...ReadOption) (items []StorageItem, err error) {
	err = s.call(ctx, "storage get", storageRequest{Method: "read"}, &items)
	if !reveals(options) {
		known := s.page.context.masker()
		for i, item := range items {
			items[i] = StorageItem{Name: item.Name, Value: known.Header(item.Name, known.Body("", item.Value))}
		}
	}
	return items, err
}

// Set adds or replaces an item.
func (s Storage) Set(ctx context.Context, name, value string) error {
	return s.call(ctx, "storage set", storageRequest{Method: "set", Items: []StorageItem{{Name: name, Value: value}}}, nil)
}

// Remove deletes an item, if it is there.
func (s Storage) Remove(ctx context.Context, name string) error {
	return s.call(ctx, "storage clear", storageRequest{Method: "remove", Items: []StorageItem{{Name: name}}}, nil)
}

// Clear deletes every item.
func (s Storage) Clear(ctx context.Context) error {
	return s.call(ctx, "storage clear", storageRequest{Method: "replace"}, nil)
}

func (s Storage) call(ctx context.Context, name string, request storageRequest, result any) error {
	return s.page.do(ctx, name, func(op *operation) error {
		request.Area = s.area
		if _, err := op.until(op.deadline, func() bool { return !s.page.main.isNavigating() }); err != nil {
			return err
		}
		err := s.page.originStore(op.ctx).call(request, result)
		if errors.Is(err, errElsewhere) {
			return Errorf(StateInvalid, "%s has no storage", shownURL(s.page.URL())).WithHint("`go` to a page of the site first")
		}
		return err
	})
}

// storageRequest is that of the engine's storage/main.ts.
type storageRequest struct {
	Method    string            `json:"method"`
	Origin    string            `json:"origin"`
	Area      string            `json:"area,omitempty"`
	Items     []StorageItem     `json:"items"`
	Databases []json.RawMessage `json:"databases,omitempty"`
}

func (r storageRequest) expression() (string, error) {
	r.Items = append([]StorageItem{}, r.Items...)
	encoded, err := json.Marshal(r)
	return engine.Storage(encoded), err
}

// originStore is a document through which an origin's storage is reached.
type originStore struct {
	origin string
	run    func(expression string) (string, error)
}

var errElsewhere = errors.New("the document is of another origin")

func (p *Page) originStore(ctx context.Context) originStore {
	return originStore{urlmatch.Origin(p.URL()), func(expression string) (string, error) { return p.driver.Run(ctx, p.main.id, expression) }}
}

func (s originStore) call(request storageRequest, result any) error {
	request.Origin = s.origin
	expression, err := request.expression()
	if err != nil {
		return err
	}
	answer, err := s.run(expression)
	if err != nil {
		return err
	}
	reply := struct {
		Value     any
		Error     string
		Elsewhere bool
	}{Value: result}
	switch err := json.Unmarshal([]byte(answer), &reply); {
	case err != nil:
		return err
	case reply.Elsewhere:
		return errElsewhere
	case reply.Error == "QuotaExceededError":
		return Errorf(Limit, "that is more than the browser lets %s store", s.origin).WithHint("store less; nothing was changed")
	case reply.Error != "":
		return Errorf(StateInvalid, "the storage of %s refused (%s)", s.origin, reply.Error).WithHint("the data is malformed, or the browser blocks that site's storage")
	}
	return nil
}
