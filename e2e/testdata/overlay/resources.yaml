apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata: {name: build}
spec:
  arguments:
    parameters: [{name: branch, value: main}, {name: depth, value: "1"}]
  tolerations: [{key: spot, effect: NoSchedule}, {key: spot, effect: NoExecute}]
  hostAliases: [{ip: 10.0.0.1, hostnames: [a]}, {ip: 10.0.0.1, hostnames: [b]}]
  templates:
    - name: compile
      container:
        image: alpine:1
        env: [{name: MODE, value: debug}, {name: HOME, valueFrom: {configMapKeyRef: {name: settings, key: home}}}]
      sidecars: [{name: cache, image: "alpine:1"}]
    - name: main
      dag:
        tasks:
          - {name: first, template: compile}
          - name: second
            inline:
              steps:
                - - name: deep
                    inline:
                      script: {image: "alpine:1", envFrom: [{secretRef: {name: token}}]}
    - name: untouched
      volumes: [{name: v, secret: {secretName: token}}]
      containerSet:
        containers: [{name: one, image: "alpine:1"}]
---
apiVersion: argoproj.io/v1alpha1
kind: ClusterWorkflowTemplate
metadata: {name: shared}
spec: {entrypoint: main}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  template:
    spec:
      containers: [{name: web, image: web}, {name: proxy, image: proxy}]
