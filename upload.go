package drover

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/drover-browser/drover/internal/driver"
	"github.com/drover-browser/drover/internal/engine"
)

// Upload gives files to a file input, hidden or not, or clicks the element and answers the file chooser that it opens.
func (l Locator) Upload(ctx context.Context, paths ...string) error {
	return l.page.act(ctx, l.named("upload"), func(op *operation) error {
		files, err := readable(paths)
		if err != nil {
			return err
		}
		there, err := op.sendFiles(files)
		if err != nil {
			return err
		}
		direct := false
		err = op.perform(l, func(args) (*delivery, error) {
			var input struct {
				ID int `json:"id"`
			}
			d, err := op.ask(l, "fileInput", args{"count": len(files)}, &input)
			if direct = input.ID != 0; err != nil || !direct {
				return nil, err
			}
			f, err := op.frameOf(d)
			return &delivery{on: element{d, input.ID}, unguarded: true, send: func() error {
				return op.page.setFiles(op.ctx, f.id, engine.Element(input.ID), files, there)
			}}, err
		})
		if err != nil || direct {
			return err
		}
		return op.uploadByChooser(l, there)
	})
}

// readable checks the files, since a browser takes a missing one for an empty one.
func readable(paths []string) (absolute []string, err error) {
	if len(paths) == 0 {
		return nil, Errorf(InvalidArgument, "no file was given")
	}
	for _, path := range paths {
		info, err := os.Stat(path)
		if err == nil && !info.Mode().IsRegular() {
			return nil, Errorf(InvalidArgument, "%s is not a file", path).WithHint("name the files one by one")
		}
		var file *os.File
		if err == nil {
			file, err = os.Open(path)
		}
		if err == nil {
			path, err = filepath.Abs(path)
			err = errors.Join(err, file.Close())
		}
		if err != nil {
			return nil, Errorf(InvalidArgument, "%w", err).WithHint("give the path of a file that can be read")
		}
		absolute = append(absolute, path)
	}
	return absolute, nil
}

func (op *operation) uploadByChooser(l Locator, files []string) error {
	p := op.page
	chooser, ok := p.driver.(driver.FileChooser)
	if !ok || files == nil {
		return unsupported("answer a file chooser").WithHint("name the file input itself")
	}
	if err := chooser.InterceptFileChooser(op.ctx, true); err != nil {
		return err
	}
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(op.life), grace/4)
		defer cancel()
		_ = chooser.InterceptFileChooser(ctx, false) // it has been sent, whether or not the page answers
	}()
	if err := op.click(l, clickOptions{presses: 1}); err != nil {
		return err
	}
	var opened *driver.FileChooserOpened
	if _, err := op.until(op.deadline, func() bool { opened = op.chooser; return opened != nil }); err != nil {
		return err
	}
	switch {
	case opened == nil:
		return Errorf(NotApplied, "the element was clicked, but no file chooser opened").WithHint("name the file input, or the button that opens the chooser")
	case len(files) > 1 && !opened.Multiple:
		return Errorf(NotActionable, "the chooser takes one file only").With("reason", "wrong-kind").WithHint("upload them one at a time")
	}
	err := op.performUnguarded(func() error { return opened.Choose(op.ctx, files) })
	if errors.Is(err, driver.ErrWantsFolder) {
		return Errorf(NotActionable, "%w", driver.ErrWantsFolder).With("reason", "wrong-kind").WithHint("use a control that takes files")
	}
	return err
}

// performUnguarded does something that no element receives, and waits for what it sets off.
func (op *operation) performUnguarded(send func() error) error {
	return op.perform(op.page.Root(), func(args) (*delivery, error) {
		d, err := op.call(op.page.main, "disarm", nil, nil)
		return &delivery{on: element{doc: d}, unguarded: true, send: send}, err
	})
}
