package cdp

import (
	"path/filepath"

	"github.com/drover-browser/drover/internal/driver"
	"github.com/drover-browser/drover/internal/notify"
	"github.com/drover-browser/drover/internal/wire"
)

func (b *Browser) onDownload(raw wire.Raw) {
	e := wire.Lenient[struct {
		GUID     string         `json:"guid"`
		FrameID  driver.FrameID `json:"frameId"`
		URL      string         `json:"url"`
		Name     string         `json:"suggestedFilename"`
		State    string         `json:"state"`
		FilePath string         `json:"filePath"`
	}](raw)
	if e.State == "inProgress" {
		return
	}
	p := notify.Read(&b.mu, func() *page {
		if e.State != "" {
			defer delete(b.downloads, e.GUID)
			return b.downloads[e.GUID]
		}
		if opener := b.openerOf(string(e.FrameID)); opener != nil {
			b.downloads[e.GUID] = opener // its popup may not be attached yet
		}
		for _, p := range b.pages {
			if p.frames[e.FrameID] != nil {
				b.downloads[e.GUID] = p
			}
		}
		return b.downloads[e.GUID]
	})
	switch {
	case p == nil:
	case e.State == "":
		p.emit(driver.DownloadStarted{ID: e.GUID, URL: e.URL, Name: e.Name})
	case e.State != "completed":
		p.emit(driver.DownloadEnded{ID: e.GUID})
	case e.FilePath != "":
		p.emit(driver.DownloadEnded{ID: e.GUID, Path: e.FilePath})
	default:
		p.emit(driver.DownloadEnded{ID: e.GUID, Path: filepath.Join(p.context.options.StagingDir, e.GUID)})
	}
}
