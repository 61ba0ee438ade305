package config

import (
	"slices"

	"github.com/crdpatch/crdpatch/pkg/compat"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/yamldoc"
)

// CheckedWaivers returns the waivers with their positions. All of their mistakes come back in one [diag.UsageError].
func (c *Config) CheckedWaivers() ([]compat.Waiver, error) {
	waivers := slices.Clone(c.Waivers)
	var findings diag.List
	for i := range waivers {
		waivers[i].At = c.Position("waivers", i)
		for _, f := range waivers[i].Check() {
			f.Position, f.Path = c.Position("waivers", i, f.Path), yamldoc.Field("waivers", i, f.Path)
			findings = append(findings, f)
		}
	}
	if len(findings) > 0 {
		return nil, usageError(findings)
	}
	return waivers, nil
}
