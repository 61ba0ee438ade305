# Three containers in one pod, after an init container. The set retries a command, the template the whole pod.
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  name: container-set
spec:
  entrypoint: sort-words
  templates:
    - name: sort-words
      volumes:
        - name: workspace
          emptyDir: {}
      initContainers:
        - name: seed
          image: alpine:3.22
          command: [sh, -c, 'printf "pear\napple\n" > /workspace/words']
          volumeMounts:
            - name: workspace
              mountPath: /workspace
      retryStrategy:
        limit: 2
        retryPolicy: OnError
        backoff:
          duration: 10s
          factor: 2
          cap: 1m
        affinity:
          nodeAntiAffinity: {}
      containerSet:
        retryStrategy:
          retries: "3"
          duration: 2s
        volumeMounts:
          - name: workspace
            mountPath: /workspace
        containers:
          - name: sort
            image: alpine:3.22
            command: [sort, -o, /workspace/sorted, /workspace/words]
          - name: count
            image: alpine:3.22
            command: [wc, -l, /workspace/words]
          - name: main
            image: alpine:3.22
            command: [cat, /workspace/sorted]
            dependencies: [sort, count]
