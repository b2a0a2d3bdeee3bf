package drover

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/drover-browser/drover/internal/driver"
	"github.com/drover-browser/drover/internal/urlmatch"
)

// StateOptions say what a [StorageState] holds beside cookies and local storage.
type StateOptions struct {
	// SessionStorageOf adds that tab's session storage, for the origin that it shows.
	SessionStorageOf *Page
	IndexedDB        bool
}

// State returns the context's cookies, and the storage of each origin that it has shown or was given.
func (c *Context) State(ctx context.Context, options StateOptions) (*StorageState, error) {
	state := &StorageState{Origins: []OriginState{}}
	var session []StorageItem
	sessionOrigin := ""
	if p := options.SessionStorageOf; p != nil {
		var err error
		if session, err = p.SessionStorage().Items(ctx, Reveal()); err != nil {
			return nil, err
		}
		sessionOrigin = urlmatch.Origin(p.URL())
	}
	err := c.withJar(ctx, "save the state", func(ctx context.Context, jar driver.CookieJar) error {
		cookies, err := jar.Cookies(ctx)
		if err != nil {
			return err
		}
		cookies, others := c.ownCookies(cookies)
		if state.Cookies = publicCookies(cookies); others > 0 {
			state.Omitted = append(state.Omitted, fmt.Sprintf("%d of the person's cookies, for sites that no tab of this session has shown", others))
		}
		unreached, err := c.visitOrigins(ctx, c.knownOrigins(), func(store originStore) error {
			saved := OriginState{Origin: store.origin}
			if store.origin == sessionOrigin {
				saved.SessionStorage = session
			}
			return state.add(saved, store, options.IndexedDB)
		})
		for _, origin := range unreached {
			state.Omitted = append(state.Omitted, origin+": this browser reaches it only while a tab shows it")
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	slices.SortFunc(state.Origins, func(a, b OriginState) int { return strings.Compare(a.Origin, b.Origin) })
	return state, nil
}

func (s *StorageState) add(saved OriginState, store originStore, withDatabases bool) error {
	if err := store.call(storageRequest{Method: "read", Area: localArea}, &saved.LocalStorage); err != nil {
		return err
	}
	if withDatabases {
		var read struct {
			IndexedDB []json.RawMessage
			Skipped   int
		}
		if err := store.call(storageRequest{Method: "readDatabases"}, &read); err != nil {
			return err
		}
		if saved.IndexedDB = read.IndexedDB; read.Skipped > 0 {
			s.Omitted = append(s.Omitted, fmt.Sprintf("%s: %d IndexedDB records that hold a file or a key", store.origin, read.Skipped))
		}
	}
	if len(saved.LocalStorage)+len(saved.SessionStorage)+len(saved.IndexedDB) > 0 {
		s.Origins = append(s.Origins, saved)
	}
	return nil
}
