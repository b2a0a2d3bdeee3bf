package driver

import "errors"

// FolderAttribute marks a file input that takes a folder. Browsers accept files for one, and give the page none.
const FolderAttribute = "webkitdirectory"

// ErrWantsFolder is the answer of [FileChooserOpened]'s Choose for such an input.
var ErrWantsFolder = errors.New("the chooser takes a folder, and upload gives only files")
