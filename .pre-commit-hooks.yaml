- id: crdpatch-validate
  name: crdpatch validate
  description: Checks the Kubernetes resources and kustomizations of the repository.
  language: golang
  entry: crdpatch validate .
  # A change to one file can break an overlay or a resource elsewhere.
  pass_filenames: false
  files: (\.ya?ml|\.json|Kustomization)$
