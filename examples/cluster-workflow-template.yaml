# Templates for every namespace: a probe of a sidecar, an HTTP call and a Kubernetes resource.
apiVersion: argoproj.io/v1alpha1
kind: ClusterWorkflowTemplate
metadata:
  name: checks
spec:
  templates:
    - name: probe
      inputs:
        parameters:
          - name: path
            default: ""
      container:
        image: alpine:3.22
        command: [wget, -qO-, "http://localhost/{{inputs.parameters.path}}"]
      sidecars:
        - name: web
          image: nginx:1.29-alpine
          mirrorVolumeMounts: true
          ports:
            - containerPort: 80
    - name: ping
      http:
        url: https://status.example.com/health
        timeoutSeconds: 5
        successCondition: response.statusCode == 200
        headers:
          - name: Authorization
            valueFrom:
              secretKeyRef:
                name: status-credentials
                key: header
    - name: record
      resource:
        action: create
        setOwnerReference: true
        manifest: |
          apiVersion: v1
          kind: ConfigMap
          metadata:
            generateName: checked-
