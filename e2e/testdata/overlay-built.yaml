apiVersion: v1
kind: ConfigMap
metadata: {name: team-settings, namespace: team}
---
apiVersion: v1
kind: Secret
metadata: {name: team-token, namespace: team}
type: Opaque
data: {}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: team-web, namespace: team}
spec:
  template:
    spec:
      containers: [{name: web, image: web, args: [--quiet]}, {name: proxy, image: proxy}]
---
apiVersion: argoproj.io/v1alpha1
kind: ClusterWorkflowTemplate
metadata: {name: team-shared}
spec: {entrypoint: main}
---
apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata: {name: team-build, namespace: team}
spec:
  arguments:
    parameters: [{name: branch, value: next}, {name: depth, value: "1"}]
  tolerations: [{key: spot, effect: NoSchedule}, {key: spot, effect: NoExecute}]
  hostAliases: [{ip: 10.0.0.1, hostnames: [a]}, {ip: 10.0.0.1, hostnames: [b]}]
  templates:
    - name: compile
      container:
        image: alpine:9
        env: [{name: MODE, value: release}, {name: HOME, valueFrom: {configMapKeyRef: {name: team-settings, key: home}}}]
      sidecars: [{name: cache, image: "alpine:9"}]
    - name: main
      dag:
        tasks:
          - {name: first, template: compile, when: "true"}
          - name: second
            inline:
              steps:
                - - name: deep
                    inline:
                      script: {image: "alpine:9", envFrom: [{secretRef: {name: team-token}}]}
    - name: untouched
      volumes: [{name: v, secret: {secretName: team-token}}]
      containerSet:
        containers: [{name: one, image: "alpine:9"}]
