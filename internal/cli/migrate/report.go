package migrate

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
)

const maxErrors = 20

// A keyPath leads to a value in the input, as in template.spec.containers[0].image.
type keyPath string

var (
	plainKey  = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)
	printable = regexp.MustCompile(`^[ -~]*$`)
)

// field appends one or more field names, separated by dots.
func (p keyPath) field(names string) keyPath {
	if p == "" {
		return keyPath(names)
	}
	return p + "." + keyPath(names)
}

// key appends a map's key, which may be any text.
func (p keyPath) key(key string) keyPath {
	if plainKey.MatchString(key) {
		return p.field(key)
	}
	return keyPath(fmt.Sprintf("%s[%+q]", p, key))
}

// join appends a path that starts at p.
func (p keyPath) join(rest keyPath) keyPath {
	if rest == "" || rest[0] == '[' {
		return p + rest
	}
	return p.field(string(rest))
}

// within reports whether p is parent, or leads to something beneath it.
func (p keyPath) within(parent keyPath) bool {
	return p == parent || hasPrefix(string(p), string(parent)+".", string(parent)+"[")
}

func (p keyPath) index(i int) keyPath { return keyPath(fmt.Sprintf("%s[%d]", p, i)) }

// place names a value in a message. A path with an invisible character is quoted, so that the character shows.
func place(origin string, at keyPath) string {
	switch {
	case at == "":
		return origin
	case !printable.MatchString(string(at)):
		return origin + ": " + strconv.QuoteToASCII(string(at))
	}
	return origin + ": " + string(at)
}

// A report collects what there is to say about one source.
type report struct {
	origin string
	root   keyPath
	// input is the source as it was written. Paths start here.
	input map[string]any

	notes, errors []remark
	// credentials are those that the input spells out. No output may contain one.
	credentials []string
}

type remark struct {
	at   keyPath
	text string
}

// note says something about a setting that was carried over.
func (r *report) note(at keyPath, format string, args ...any) {
	r.notes = append(r.notes, remark{at, fmt.Sprintf(format, args...)})
}

// drop says that a setting was not carried over, if the input has it.
func (r *report) drop(at keyPath, format string, args ...any) {
	if r.has(at) {
		r.note(at, "not carried over: "+format, args...)
	}
}

// dropUnknown is drop for a key that is known to be in the input, though its path may be too odd to follow.
func (r *report) dropUnknown(at keyPath) {
	value, err := r.lookUp(at)
	if err != nil || !isEmpty(value) {
		r.note(at, "not carried over: ARC has no such setting; check its spelling and indentation")
	}
}

// fail keeps the source from being converted.
func (r *report) fail(at keyPath, format string, args ...any) {
	r.errors = append(r.errors, remark{at, fmt.Sprintf(format, args...)})
}

func (r *report) failed() bool { return len(r.errors) > 0 }

func (r *report) lookUp(at keyPath) (any, error) { return fieldpath.Pave(r.input).GetValue(string(at)) }

// has reports whether the input has a value at or below a path.
func (r *report) has(at keyPath) bool {
	value, _ := r.lookUp(at) // A path that leads nowhere gives nil.
	return !isEmpty(value)
}

// isEmpty reports whether a JSON value holds nothing but null and "", at any depth.
func isEmpty(value any) bool {
	switch value := value.(type) {
	case map[string]any:
		for _, child := range value {
			if !isEmpty(child) {
				return false
			}
		}
		return true
	case []any:
		return !slices.ContainsFunc(value, func(child any) bool { return !isEmpty(child) })
	}
	return value == nil || value == ""
}

func (r *report) err() error {
	lines := r.format(r.errors)
	if len(lines) == 0 {
		return nil
	}
	if len(lines) > maxErrors {
		lines = append(lines[:maxErrors], fmt.Sprintf("and %d more", len(lines)-maxErrors))
	}
	return errors.New(strings.Join(lines, "\n"))
}

// format returns one line for each remark, in the order of their paths.
func (r *report) format(remarks []remark) []string {
	slices.SortStableFunc(remarks, func(a, b remark) int { return cmp.Compare(a.at, b.at) })
	var lines []string
	for _, m := range remarks {
		lines = append(lines, r.redact(place(r.origin, r.root.join(m.at))+": "+m.text))
	}
	return slices.Compact(lines)
}
