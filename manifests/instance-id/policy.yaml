apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: workflow-instance-id
spec:
  # An overlay sets the ids, and in doing so replaces this whole list: it must hold no other variable.
  variables:
    - name: ids
      expression: "['default']"
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [argoproj.io]
        apiVersions: [v1alpha1]
        resources: [workflows]
        operations: [CREATE, UPDATE]
  # A Workflow from before the policy, or with a retired id, must still be able to shed its finalizers.
  matchConditions:
    - name: created-or-relabelled
      expression: >-
        oldObject == null ||
        object.metadata.?labels[?'workflows.argoproj.io/controller-instanceid'] !=
        oldObject.metadata.?labels[?'workflows.argoproj.io/controller-instanceid']
  validations:
    - expression: >-
        object.metadata.?labels[?'workflows.argoproj.io/controller-instanceid'].optMap(id, id in variables.ids).orValue(false)
      message: the label workflows.argoproj.io/controller-instanceid must name a configured controller, or none would run this Workflow
      messageExpression: >-
        'the label workflows.argoproj.io/controller-instanceid is ' +
        object.metadata.?labels[?'workflows.argoproj.io/controller-instanceid']
        .optMap(id, '"' + id + '", which is not a configured id').orValue('missing') +
        ', so no controller would run this Workflow: set it to one of: ' + variables.ids.join(', ')
