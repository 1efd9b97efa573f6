package v1alpha1

import "github.com/provider-gha/provider-gha/apis/lenient"

// UnmarshalJSON leaves out what cannot be decoded, and notes it in Faults.
func (s *ScaleSet) UnmarshalJSON(data []byte) error {
	type plain ScaleSet
	return lenient.Unmarshal(data, (*plain)(s), &s.Faults)
}

// UnmarshalJSON leaves out what cannot be decoded, and notes it in Faults.
func (l *Listener) UnmarshalJSON(data []byte) error {
	type plain Listener
	return lenient.Unmarshal(data, (*plain)(l), &l.Faults)
}

// UnmarshalJSON leaves out what cannot be decoded, and notes it in Faults.
func (r *RunnerSet) UnmarshalJSON(data []byte) error {
	type plain RunnerSet
	return lenient.Unmarshal(data, (*plain)(r), &r.Faults)
}

// UnmarshalJSON leaves out what cannot be decoded, and notes it in Faults.
func (g *RunnerGroup) UnmarshalJSON(data []byte) error {
	type plain RunnerGroup
	return lenient.Unmarshal(data, (*plain)(g), &g.Faults)
}

// UnmarshalJSON leaves out what cannot be decoded, and notes it in Faults.
func (p *ProviderConfig) UnmarshalJSON(data []byte) error {
	type plain ProviderConfig
	return lenient.Unmarshal(data, (*plain)(p), &p.Faults)
}

// UnmarshalJSON leaves out what cannot be decoded, and notes it in Faults.
func (p *ClusterProviderConfig) UnmarshalJSON(data []byte) error {
	type plain ClusterProviderConfig
	return lenient.Unmarshal(data, (*plain)(p), &p.Faults)
}

// UnmarshalJSON leaves out what cannot be decoded, and notes it in Faults.
func (c *RunnerClass) UnmarshalJSON(data []byte) error {
	type plain RunnerClass
	return lenient.Unmarshal(data, (*plain)(c), &c.Faults)
}
