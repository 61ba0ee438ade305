# A failed run, with the status that a controller writes: the exit code, and a copy of the template it ran.
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  name: with-status
spec:
  entrypoint: main
  templates:
    - name: main
      steps:
        - - name: probe
            templateRef:
              name: checks
              template: probe
              clusterScope: true
status:
  phase: Failed
  message: child 'with-status-2' failed
  startedAt: "2026-01-05T09:00:00Z"
  finishedAt: "2026-01-05T09:00:12Z"
  progress: 0/1
  conditions:
    - type: Completed
      status: "True"
  resourcesDuration:
    cpu: 1
    memory: 8
  artifactRepositoryRef:
    default: true
    artifactRepository: {}
  artifactGCStatus:
    notSpecified: true
  taskResultsCompletionStatus:
    with-status-2: true
  nodes:
    with-status:
      id: with-status
      name: with-status
      displayName: with-status
      type: Steps
      templateName: main
      phase: Failed
      children: [with-status-1]
      outboundNodes: [with-status-2]
    with-status-1:
      id: with-status-1
      name: with-status[0]
      displayName: "[0]"
      type: StepGroup
      boundaryID: with-status
      phase: Failed
      nodeFlag: {}
      children: [with-status-2]
    with-status-2:
      id: with-status-2
      name: with-status[0].probe
      displayName: probe
      type: Pod
      boundaryID: with-status
      templateRef:
        name: checks
        template: probe
        clusterScope: true
      phase: Failed
      message: "main: Error (exit code 1)"
      startedAt: "2026-01-05T09:00:00Z"
      finishedAt: "2026-01-05T09:00:09Z"
      hostNodeName: worker-1
      taskResultSynced: true
      inputs:
        parameters:
          - name: path
            default: ""
            value: ""
      outputs:
        exitCode: "1"
        result: ""
  storedTemplates:
    cluster/checks/probe:
      name: probe
      inputs:
        parameters:
          - name: path
            default: ""
      container:
        name: ""
        image: alpine:3.22
        command: [wget, -qO-, "http://localhost/{{inputs.parameters.path}}"]
        resources: {}
