package diag

import "slices"

// Code describes one kind of finding. docs/findings.md is generated from these.
type Code struct {
	Name string
	// Topic groups the codes in the docs.
	Topic string
	// Commands are those that can report it.
	Commands []string
	Waiver   Waivability
	Meaning  string
}

// Waivability says whether a waiver in crdpatch.yaml can accept a finding.
type Waivability int8

// The answers.
const (
	// NotWaivable findings leave no usable result.
	NotWaivable Waivability = iota
	// Waivable findings are nearly always mistakes, so no hint offers the waiver.
	Waivable
	// WaiverOffered findings are often intended, so their hint offers the waiver.
	WaiverOffered
)

// TopicFiles is the topic of the faults in a file as such, whatever it holds.
const TopicFiles = "Reading files"

// LookupCode returns the description of a code, if it is one of crdpatch's.
func LookupCode(name string) (Code, bool) {
	i := slices.IndexFunc(codes, func(c Code) bool { return c.Name == name })
	if i < 0 {
		return Code{}, false
	}
	return codes[i], true
}

// Codes returns every code, in the order of the docs.
func Codes() []Code { return slices.Clone(codes) }

type row struct {
	name    string
	waiver  Waivability
	meaning string
}

func topic(title string, commands []string, rows ...row) []Code {
	var list []Code
	for _, r := range rows {
		list = append(list, Code{Name: r.name, Topic: title, Commands: commands, Waiver: r.waiver, Meaning: r.meaning})
	}
	return list
}

var codes = slices.Concat(
	topic("Any command", nil,
		row{"usage", NotWaivable, "The command line is wrong."},
		row{"config", NotWaivable, "The configuration is wrong."},
		row{"patch-invalid", NotWaivable, "A patch in the configuration is wrong, or selects nothing."},
		row{"waiver-unused", NotWaivable, "Warning: a waiver accepts nothing."},
		row{"failure", NotWaivable, "crdpatch or its environment failed."},
	),
	topic(TopicFiles, []string{"patch", "validate", "verify", "diff"},
		row{"syntax", Waivable, "A file is not YAML or JSON."},
		row{"unreadable", NotWaivable, "A file cannot be read."},
		row{"input-limit", NotWaivable, "A file is past a limit of size or nesting."},
		row{"duplicate-key", Waivable, "Warning: the later of two equal keys wins."},
		row{"no-crds", NotWaivable, "A bundle has no CRD."},
		row{"duplicate-crd", NotWaivable, "A bundle has a CRD twice."},
		row{"crd-api-version", NotWaivable, "A CRD is not in apiextensions.k8s.io/v1."},
		row{"kustomize", NotWaivable, "kustomize cannot build a folder."},
	),
	topic("Go code", []string{"generate"},
		row{"go-compile", NotWaivable, "A type that a kind uses does not compile, or its package does not load."},
		row{"no-kinds", NotWaivable, "No struct is a kind."},
		row{"group-missing", WaiverOffered, "A kind's package has no +groupName, so it gets no CRD."},
		row{"kind-invalid", NotWaivable, "A kind has no metadata in JSON."},
		row{"kind-skipped", WaiverOffered, "Warning: a type is marked as a root, is no list, and gets no CRD."},
		row{"versions", NotWaivable, "A kind's versions do not add up, as with two storage versions."},
		row{"marker-unknown", WaiverOffered, "No such marker exists. A warning if another tool may read it."},
		row{
			"marker-misplaced", WaiverOffered,
			"A marker does nothing where it is. A warning if another tool may read it.",
		},
		row{"marker-invalid", WaiverOffered, "A marker has a wrong value, or does not fit its type."},
		row{"type-unsupported", NotWaivable, "JSON cannot carry the type."},
		row{"custom-json", WaiverOffered, "Warning: a type's JSON methods hide its shape, so it is not validated."},
		row{"not-read-back", WaiverOffered, "Warning: Kubernetes clients write the field, and cannot read it back."},
		row{
			"default-hides-zero", WaiverOffered,
			"Warning: omitempty drops a false, and the server then stores the default of true.",
		},
	),
	topic("Adopting CRDs", []string{"init"},
		row{"not-reproduced", NotWaivable, "Warning: generate will not write this part of a shipped CRD as it is."},
	),
	topic("Making CRDs", []string{"generate", "patch"},
		row{"crd-invalid", NotWaivable, "The API server would refuse the CRD."},
		row{"cel-compile", NotWaivable, "A validation rule does not compile."},
		row{
			"cel-cost", NotWaivable,
			"A validation rule costs too much. The finding names the lists and strings to bound.",
		},
		row{"cel-total-cost", NotWaivable, "The validation rules of a version cost too much together."},
		row{"column-path", WaiverOffered, "Warning: a printer column names no field, so it is always empty."},
		row{"scale-path", WaiverOffered, "Warning: the scale subresource names no field, so scaling does nothing."},
		row{"rule-dropped", WaiverOffered, "Warning: a validation rule is left out where the server would refuse it."},
		row{"fit-lost", WaiverOffered, "Warning: some objects are not validated, so that the CRD fits its budget."},
		row{
			"outgrows-apply", WaiverOffered, "Warning: crdpatch's checks make a CRD too large for plain kubectl apply.",
		},
		row{"too-large", NotWaivable, "A CRD or the chart does not fit its budget, or etcd."},
		row{"kustomize-paths", WaiverOffered, "Warning: the Component cannot list every image or reference of a kind."},
		row{"rule-replaced", WaiverOffered, "Warning: set replaces a validation rule."},
		row{
			"list-keys-lost", WaiverOffered,
			"Warning: a list in a CRD file loses its keys, since its items have no schema.",
		},
		row{"field-ignored", WaiverOffered, "Warning: the target release of Kubernetes drops a field of the CRD."},
		row{"crd-lost", NotWaivable, "A CRD would leave an output without --prune."},
		row{
			"version-lost", NotWaivable,
			"A version would leave a CRD without --prune, or because the run lacks its package.",
		},
		row{"crd-not-listed", WaiverOffered, "Warning: your kustomization does not list a generated CRD."},
		row{"crd-defined-twice", WaiverOffered, "Warning: another file in the folder defines the same CRD."},
		row{"drift", NotWaivable, "Under --check, a file is missing or out of date."},
	),
	// Every command reports it, and only generate sees every cause.
	topic("Versions", []string{"generate"},
		row{"field-not-stored", WaiverOffered, "One version has a field that another prunes, and no webhook converts."},
	),
	topic("Resources", []string{"validate"},
		row{"unknown-field", Waivable, "The schema lacks the field."},
		row{"wrong-type", Waivable, "A value has the wrong JSON type."},
		row{"missing-field", Waivable, "A required field is missing."},
		row{"duplicate-entry", Waivable, "A set, or a list with keys, has an entry twice."},
		row{"invalid-value", Waivable, "The server would refuse a value for another reason."},
		row{
			"unknown-kind", WaiverOffered,
			"The kind or group looks like a mistake for a known one. A warning if only the kind's name is known.",
		},
		row{"version-not-served", Waivable, "The CRD, or the target release, does not serve the version."},
		row{"object-too-large", Waivable, "An object is too large for etcd, or for plain kubectl apply."},
		row{
			"not-checked", WaiverOffered,
			"Under --require-crds, an object has no CRD, or a kustomization is not built.",
		},
		row{"nothing-checked", Waivable, "No document is of a known kind."},
		row{"deprecated", Waivable, "Warning: the version is deprecated, or the field's description says Deprecated:."},
		row{"no-update", Waivable, "Warning: no object in --old matches a resource."},
	),
	topic("Installing CRDs", []string{"verify"},
		row{"crd-refused", NotWaivable, "The server refuses the CRD."},
		row{"server-warning", WaiverOffered, "Warning: the server accepts the CRD with a remark."},
		row{"client-side-limit", NotWaivable, "The CRD is too large for plain kubectl apply."},
		row{"name-conflict", NotWaivable, "Another CRD of the bundle has one of its names."},
		row{"example-refused", Waivable, "The server refuses an example."},
		row{"example-field-lost", Waivable, "A field of an example is not stored as written."},
		row{"example-not-served", Waivable, "No CRD serves an example's kind and version."},
		row{"no-examples", Waivable, "A configured path of examples holds none."},
	),
	topic("On a cluster", []string{"verify --kubeconfig"},
		row{"field-conflict", NotWaivable, "Another field manager owns a field that the bundle changes."},
		row{"stale-annotation", Waivable,
			"The CRD fits in etcd only without the annotation of an earlier client-side apply. " +
				"A warning if the apply removes it."},
		row{"kubeconfig", NotWaivable, "The kubeconfig cannot be read, or its context leads to no usable server."},
		row{
			"cluster-unreachable", NotWaivable,
			"No connection, an untrusted certificate, a redirect, or no API server at the address.",
		},
		row{"cluster-timeout", NotWaivable, "A request took longer than --timeout."},
		row{"cluster-unauthorized", NotWaivable, "The server does not accept the credentials (401)."},
		row{"cluster-denied", NotWaivable, "The user may not make a request (403). The other CRDs are still checked."},
	),
	topic("What a cluster holds", []string{"verify --installed"},
		row{"crd-missing", Waivable, "The cluster lacks the CRD."},
		row{
			"crd-not-established", Waivable,
			"The CRD is not served, has names that were not accepted, or is being deleted.",
		},
		row{
			"crd-differs", Waivable, "The cluster's CRD has another spec. The finding counts the places and shows one.",
		},
		row{"object-refused", Waivable, "The bundle would refuse a stored object."},
		row{"object-field-lost", Waivable, "The bundle would prune a field of a stored object."},
		row{
			"version-still-stored", Waivable,
			"status.storedVersions lists a version that the bundle retires. A warning while the bundle has it.",
		},
		row{"version-in-managed-fields", Waivable, "An object's managedFields name a version that the bundle lacks."},
		row{"ca-bundle-left", Waivable, "The cluster's CRD has a caBundle, and the bundle has no webhook."},
		row{
			"objects-not-checked", Waivable,
			"The objects of a kind cannot be listed in a version that the bundle can judge.",
		},
	),
	topic("Changes between releases", []string{"diff"},
		row{"crd-added", Waivable, "A CRD is new."},
		row{"crd-removed", Waivable, "A CRD is gone."},
		row{"scope-changed", Waivable, "A kind moves between Namespaced and Cluster."},
		row{"names-changed", Waivable, "A name, short name or category changed."},
		row{"conversion-changed", Waivable, "spec.conversion changed."},
		row{"version-added", Waivable, "A version is new, or now served."},
		row{"version-removed", Waivable, "A version is gone, or no longer served."},
		row{"version-deprecated", Waivable, "A version is now deprecated."},
		row{
			"unserved-version-changed", Waivable, "A version that is not served, and may hold stored objects, changed.",
		},
		row{"storage-changed", Waivable, "Another version is the storage version."},
		row{"subresource-changed", Waivable, "The status or scale subresource changed."},
		row{"selectable-field-changed", Waivable, "The selectable fields changed."},
		row{"columns-changed", Waivable, "The printer columns changed."},
		row{"field-added", Waivable, "A field is new."},
		row{"field-removed", Waivable, "A field is gone."},
		row{"required-added", Waivable, "A field is now required."},
		row{"required-removed", Waivable, "A field is now optional."},
		row{"type-changed", Waivable, "A JSON type changed."},
		row{"subtree-opened", Waivable, "An object now keeps unknown fields."},
		row{"subtree-closed", Waivable, "Free-form content now has a schema."},
		row{"embedding-changed", Waivable, "An object became an embedded resource, or is no longer one."},
		row{"enum-changed", Waivable, "An enum changed."},
		row{"format-changed", Waivable, "A format changed."},
		row{"pattern-changed", Waivable, "A pattern changed."},
		row{"bound-changed", Waivable, "A limit on a number, a length or a count changed."},
		row{"logic-changed", Waivable, "allOf, anyOf, oneOf or not changed."},
		row{"nullable-changed", Waivable, "nullable changed."},
		row{"default-changed", Waivable, "A default changed."},
		row{"list-type-changed", Waivable, "A list's type or keys changed."},
		row{"map-type-changed", Waivable, "A map's type changed."},
		row{"rule-added", Waivable, "A validation rule is new."},
		row{"rule-changed", Waivable, "A validation rule changed."},
		row{"rule-removed", Waivable, "A validation rule is gone."},
		row{"check-input-changed", Waivable, "A check sees a new default, a kept null or another type."},
		row{"go-type-checked", Waivable, "Fields are now held to what their Go types can decode."},
		row{"unknown-keyword", Waivable, "A keyword that diff does not understand changed."},
	),
)
