# A plugin template has one key, the plugin's name. Everything below it is free-form.
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  name: plugin
spec:
  entrypoint: notify
  templates:
    - name: notify
      plugin:
        chat:
          channel: builds
          silent: false
          blocks:
            - text: The build is done.
              width: 2
