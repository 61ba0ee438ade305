# Nested metadata keeps generateName, labels and annotations.
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  name: volume-claim
spec:
  entrypoint: fill
  volumeClaimGC:
    strategy: OnWorkflowCompletion
  volumeClaimTemplates:
    - metadata:
        name: scratch
        generateName: scratch-
        labels:
          purpose: scratch
        annotations:
          example.com/backup: "false"
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: 1Gi
  templates:
    - name: fill
      container:
        image: alpine:3.22
        command: [sh, -c, date > /scratch/started]
        volumeMounts:
          - name: scratch
            mountPath: /scratch
