package passes

import (
	"github.com/crdpatch/crdpatch/internal/patches"
)

// StandIns returns the pass that comes first, since the repairs also apply to the types that it brings in.
func StandIns(set patches.Set) Pass {
	return Pass{
		Name: "stand-ins",
		Doc:  "Applies the operations as and useFields.",
		Run:  set.Reshape,
	}
}

// Patches returns the pass for all other operations on schemas.
func Patches(set patches.Set) Pass {
	return Pass{
		Name: "patches",
		Doc:  "Applies the +crdpatch: markers, and then the patches in crdpatch.yaml.",
		Run:  set.Apply,
	}
}

// EditCRDs returns the pass for what patches change outside the schemas.
func EditCRDs(set patches.Set) Pass {
	return Pass{
		Name: "crd-edits",
		Doc:  "Applies the crd key of the patches, and removes the versions that they remove.",
		Run:  set.EditCRDs,
	}
}
