// Package bounds narrows a generated schema to what its Go types can decode. Markers cannot reach the types of
// other modules, and would be forgotten on the next field.
package bounds

import (
	"cmp"
	"math"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/provider-gha/provider-gha/apis/lenient"
)

const (
	// Kubernetes' own pattern admits exponents of any size, and with a fraction.
	quantityPattern = `^[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|` + lenient.ExponentPattern + `)?$`

	// maxQuantity bounds a quantity that is written as a number. The API server compares a whole number with its
	// bounds as an int64, so this must be one.
	maxQuantity = 9e18

	// The date-time format checks the calendar, but admits a lower-case t or z, any offset and text after the end.
	// The year 1 would be written back as null.
	timePattern = `^[12][0-9]{3}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]+)?` +
		`(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$`
)

// Apply bounds every value in s. It adds no CEL, which would cost more at each write of a status.
func Apply(s *extv1.JSONSchemaProps) {
	switch {
	case s.Format == "int32":
		// The API server does not enforce this format. Its integers do end where an int64 does.
		s.Minimum = cmp.Or(s.Minimum, new(float64(math.MinInt32)))
		s.Maximum = cmp.Or(s.Maximum, new(float64(math.MaxInt32)))
	case s.Format == "date-time":
		s.Pattern = timePattern
	case s.XIntOrString && s.Pattern != "":
		asQuantity(s)
	}
	for name, property := range s.Properties {
		Apply(&property)
		s.Properties[name] = property
	}
	if s.Items != nil && s.Items.Schema != nil {
		Apply(s.Items.Schema)
	}
	if s.AdditionalProperties != nil && s.AdditionalProperties.Schema != nil {
		Apply(s.AdditionalProperties.Schema)
	}
}

// asQuantity admits what a pod admits as a quantity. controller-gen's integer-or-string refuses "cpu: 0.5".
//
// A CRD has no type for a number or a string, so the value gets no type at all. Each keyword then binds only
// the values of its own type.
func asQuantity(s *extv1.JSONSchemaProps) {
	s.XIntOrString, s.AnyOf, s.XPreserveUnknownFields = false, nil, new(true)
	s.Pattern, s.MaxLength = quantityPattern, new(int64(lenient.MaxQuantityLength))
	s.Minimum, s.Maximum = new(-maxQuantity), new(maxQuantity)
	// No string and no number fits this schema, and every object, list and boolean does.
	s.Not = &extv1.JSONSchemaProps{
		MinLength: new(int64(1)), MaxLength: new(int64(0)), Minimum: new(1.0), Maximum: new(0.0),
	}
}

// IsQuantity reports whether Apply has found s to be a quantity.
func IsQuantity(s extv1.JSONSchemaProps) bool { return s.Pattern == quantityPattern }
