package crdpatch

import (
	"github.com/crdpatch/crdpatch/internal/config"
	"github.com/crdpatch/crdpatch/internal/patches"
	"github.com/crdpatch/crdpatch/internal/waiver"
)

// Config is the content of crdpatch.yaml, with a field for each key in docs/configuration.md. The zero value has every
// default.
type Config = config.Config

// Patch is one entry of Config.Patches.
type Patch = patches.Patch

// Waiver is one entry of Config.Waivers.
type Waiver = waiver.Waiver

// Conversion declares the webhook that converts between the versions of a kind.
type Conversion = config.Conversion

// LoadConfig reads a configuration file. Its waivers may also name the codes that the program's own passes report.
func LoadConfig(path string, ownCodes ...string) (*Config, error) {
	return config.Load(path, ownCodes...)
}
