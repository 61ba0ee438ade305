packages: [./pkg/apis/...]
examples: [examples]

kustomize: {enabled: true}
chart: {name: workflow-crds, version: 0.1.0}
docs: docs/workflow-api.md

patches:
  - field: Template.Container
    optional: [name]
    reason: The controller names this container.
  - type: ScriptTemplate
    optional: [name]
    reason: The controller names this container.
  - field: Cache.ConfigMap
    optional: [key]
    reason: The controller chooses the key of each cache entry.
  - field: WorkflowSpec.TemplateDefaults
    depth: 0
    reason: Defaults rarely hold inline templates, and validating them would double the CRDs and kustomize's paths.
  - field: Inputs.Artifacts
    priority: high
    reason: Most artifacts are written in a template's inputs and outputs, so minimal keeps their checks longest.
  - field: Template.Outputs
    priority: high
    reason: Most artifacts are written in a template's inputs and outputs, so minimal keeps their checks longest.
  - type: EphemeralVolumeSource
    priority: low
    reason: It is large, and seldom written in a workflow.
  - type: PodAffinity
    priority: low
    reason: It is large, and seldom written in a workflow.
  - type: Lifecycle
    priority: low
    reason: It is large, and seldom written in a workflow.

  - field: WorkflowStep.Inline
    type: Memoize
    optional: [maxAge]
    reason: Argo's CRDs do not look into inline templates, and its controller does without this field.
  - field: WorkflowStep.Inline
    type: AnyString
    open: true
    reason: Argo's CRDs do not look into inline templates, and its controller also reads a number or a boolean.
  - field: DAGTask.Inline
    type: Memoize
    optional: [maxAge]
    reason: Argo's CRDs do not look into inline templates, and its controller does without this field.
  - field: DAGTask.Inline
    type: AnyString
    open: true
    reason: Argo's CRDs do not look into inline templates, and its controller also reads a number or a boolean.

  - path: status
    relax: true
    reason: The controller copies templates here with fields unset, and a refused write stalls the workflow.
  - kind: WorkflowTaskSet
    relax: true
    reason: The controller and its agent write the whole object.
  - kind: WorkflowTaskSet
    path: spec.tasks[*]
    open: true
    reason: The controller copies templates here that the server has checked, and each node costs the server memory.
  - kind: WorkflowArtifactGCTask
    relax: true
    reason: The controller and its clean-up pods write the whole object.
  - kind: WorkflowTaskResult
    relax: true
    reason: The executor writes the whole object.
  - field: WorkflowStatus.StoredTemplates
    open: true
    reason: The controller copies templates here that the server has checked and defaulted already.
  - field: WorkflowStatus.StoredWorkflowTemplateSpec
    open: true
    reason: The controller copies a spec here that the server has checked and defaulted already.

waivers:
  - rule: rule-dropped
    match: from nested copies of a recursive type
    reason: The server's CEL budget has room for these rules on a template, but not on every inline copy of it.
  - rule: fit-lost
    match: .inline.dag.tasks[*].inline)
    reason: etcd has no room to validate all templates that are inline twice over.
