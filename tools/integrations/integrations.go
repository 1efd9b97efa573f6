// Package integrations pins the APIs of other operators, against whose CRDs the examples and
// cluster/monitoring are tested.
package integrations

import (
	_ "github.com/external-secrets/external-secrets/apis/meta/v1"
	_ "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/v1"
)
