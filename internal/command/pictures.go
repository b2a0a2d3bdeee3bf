package command

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/drover-browser/drover"
)

// pictureKeys are the keys, of a result or of an error's detail, under which a command names the files that it wrote.
// No key that holds a page's text belongs here, or a page could have any picture on the machine shown.
var pictureKeys = []string{"path", "paths", "picture", "diffPath"}

// pictures lists the PNG files that a command, or the steps of a script, wrote.
func pictures(r *Result, e *drover.Error) (paths []string) {
	add := func(found ...string) {
		for _, path := range found {
			if strings.HasSuffix(path, ".png") && !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
	}
	values := map[string]any{}
	if e != nil {
		maps.Copy(values, e.Detail)
	}
	if r != nil {
		for _, f := range r.fields {
			values[f.key] = f.value
		}
	}
	for _, key := range pictureKeys {
		if list, ok := values[key].([]string); ok {
			add(list...)
		} else if value := reflect.ValueOf(values[key]); value.Kind() == reflect.String {
			add(value.String())
		}
	}
	steps, _ := values["steps"].([]StepReport)
	for _, step := range steps {
		add(pictures(step.Result, step.Error)...)
	}
	return paths
}
