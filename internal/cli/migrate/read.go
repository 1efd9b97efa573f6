package migrate

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	kyaml "k8s.io/apimachinery/pkg/util/yaml"
	kjson "sigs.k8s.io/json"
	"sigs.k8s.io/yaml"

	"github.com/provider-gha/provider-gha/internal/github"
)

// MaxFileSize is the size in bytes of the largest file that is read.
const MaxFileSize = 4 << 20

// A document is one YAML document, as the JSON value that Helm and kubectl make of it.
type document struct {
	// origin names the file, and the document if the file has several.
	origin string
	value  any
}

func readDocuments(f File) ([]document, error) {
	data, err := io.ReadAll(io.LimitReader(f.Content, MaxFileSize+1))
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", f.Name, err)
	}
	if len(data) > MaxFileSize {
		return nil, fmt.Errorf("%s is larger than %d MiB: split it, or pass only the values or the AutoscalingRunnerSets",
			f.Name, MaxFileSize>>20)
	}
	texts, err := splitDocuments(github.StripBOM(data))
	if err != nil {
		return nil, syntaxError(f.Name, data, err)
	}

	documents := make([]document, len(texts))
	for i, text := range texts {
		d := &documents[i]
		d.origin = f.Name
		if len(texts) > 1 {
			d.origin = fmt.Sprintf("%s (document %d)", f.Name, i+1)
		}
		asJSON, err := yaml.YAMLToJSON(text)
		if err != nil {
			return nil, syntaxError(d.origin, text, err)
		}
		if err := kjson.UnmarshalCaseSensitivePreserveInts(asJSON, &d.value); err != nil {
			return nil, syntaxError(d.origin, text, err)
		}
	}
	return documents, nil
}

func splitDocuments(data []byte) ([][]byte, error) {
	reader := kyaml.NewYAMLReader(bufio.NewReader(bytes.NewReader(data)))
	var texts [][]byte
	for {
		text, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return texts, nil
		}
		if err != nil {
			return nil, err
		}
		texts = append(texts, text)
	}
}

var (
	anchorName = regexp.MustCompile(`anchor '.*' `)
	// A message with a line number is fixed text. Any other may go on to quote the input after its first words.
	withoutInput = regexp.MustCompile(`^(line \d+: .*|(json: )?[\w -]*\w)`)
	// usualCauses explains the library's two most obscure messages.
	usualCauses = strings.NewReplacer(
		"cannot start any token", "cannot start any token, such as a tab or the backquote of a Markdown fence",
		"in this context", "here: check the indentation, and that a plain space follows each colon",
	)
)

// syntaxError passes on the library's message without what it quotes, which could be a credential.
func syntaxError(origin string, text []byte, err error) error {
	message := anchorName.ReplaceAllString(strings.TrimPrefix(err.Error(), "yaml: "), "anchor ")
	message = usualCauses.Replace(withoutInput.FindString(message))
	if templateSyntax.Match(text) {
		message += "\nif this is a template, " + renderAdvice
	}
	return fmt.Errorf("%s: not valid YAML: %s", origin, message)
}
