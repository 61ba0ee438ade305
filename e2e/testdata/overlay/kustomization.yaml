namespace: team
resources: [resources.yaml]
images: [{name: alpine, newTag: "9"}]
generatorOptions: {disableNameSuffixHash: true}
namePrefix: team-
configMapGenerator: [{name: settings}]
secretGenerator: [{name: token}]
patches:
  - patch: |
      apiVersion: argoproj.io/v1alpha1
      kind: WorkflowTemplate
      metadata: {name: build}
      spec:
        arguments:
          parameters: [{name: branch, value: next}]
        templates:
          - name: compile
            container:
              env: [{name: MODE, value: release}]
          - name: main
            dag:
              tasks: [{name: first, when: "true"}]
  - patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        template:
          spec:
            containers: [{name: web, args: [--quiet]}]
