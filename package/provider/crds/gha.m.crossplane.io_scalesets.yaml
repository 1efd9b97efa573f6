---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.20.1
  name: scalesets.gha.m.crossplane.io
spec:
  group: gha.m.crossplane.io
  names:
    categories:
    - crossplane
    - managed
    - gha
    kind: ScaleSet
    listKind: ScaleSetList
    plural: scalesets
    singular: scaleset
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=='Ready')].status
      name: READY
      type: string
    - jsonPath: .status.conditions[?(@.type=='Synced')].status
      name: SYNCED
      type: string
    - jsonPath: .metadata.annotations.crossplane\.io/external-name
      name: EXTERNAL-NAME
      type: string
    - jsonPath: .status.atProvider.name
      name: RUNS-ON
      type: string
    - jsonPath: .status.atProvider.reason
      name: REASON
      type: string
    - jsonPath: .status.atProvider.runnerClassName
      name: CLASS
      type: string
    - jsonPath: .status.atProvider.minRunners
      name: MIN
      type: integer
    - jsonPath: .status.atProvider.maxRunners
      name: MAX
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: AGE
      type: date
    - jsonPath: .status.atProvider.url
      name: URL
      priority: 1
      type: string
    - jsonPath: .status.atProvider.runnerGroup
      name: GROUP
      priority: 1
      type: string
    - jsonPath: .status.atProvider.message
      name: MESSAGE
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          A ScaleSet is a GitHub Actions runner scale set, with its listener, RBAC and runners in this namespace.
          It is Ready when a job could run now, also with no runner started.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: Spec is the desired state.
            properties:
              forProvider:
                description: ForProvider describes the scale set. Every field is optional.
                properties:
                  cache:
                    description: |-
                      Cache keeps directories from one job to the next, on a volume for each runner. Only a job that succeeded on the
                      default branch can change what later jobs get. It cannot share a namespace with a Kubernetes container mode.
                    properties:
                      disabled:
                        description: Disabled turns the cache off, also that of the
                          class, and deletes its volumes.
                        type: boolean
                      docker:
                        description: Docker also keeps the Docker daemon's images
                          and build cache, in the container mode DinD. Defaults to
                          false.
                        type: boolean
                      maxAge:
                        description: |-
                          MaxAge is how long files may pile up. That long after an empty volume was first published, the cache starts
                          empty again. Defaults to 168h; 0s means never.
                        maxLength: 18
                        type: string
                        x-kubernetes-validations:
                        - message: must be a duration in h, m and s, such as 90s,
                            10m or 1h30m
                          rule: self.matches('^([0-9]{1,5}[smh]){1,3}$')
                      maxWait:
                        description: |-
                          MaxWait is how long a runner's pod may wait for its volume and a node beside it. Then a runner without a cache
                          takes its place. Defaults to 1m. Raise it where nodes are started on demand.
                        maxLength: 18
                        type: string
                        x-kubernetes-validations:
                        - message: maxWait must be above 0, such as 1m
                          rule: self.matches('[1-9]')
                        - message: must be a duration in h, m and s, such as 90s,
                            10m or 1h30m
                          rule: self.matches('^([0-9]{1,5}[smh]){1,3}$')
                      paths:
                        description: |-
                          Paths are the directories of the runner container that are kept, such as /home/runner/.cache.
                          Each hides what the image has there. Changing them replaces idle runners. At most 20.
                        items:
                          maxLength: 512
                          type: string
                          x-kubernetes-validations:
                          - message: must be an absolute path such as /home/runner/.cache,
                              with no '~', ':', '.' or '..' part and no space at its
                              end
                            rule: self.matches('^(/[^/:[:cntrl:]]+)+/?$') && !self.matches('/[.][.]?(/|$)')
                              && self == self.trim()
                        maxItems: 20
                        type: array
                        x-kubernetes-list-type: set
                      size:
                        description: Size is the size of each volume. Defaults to
                          10Gi. Changing it empties the cache.
                        maxLength: 16
                        type: string
                        x-kubernetes-validations:
                        - message: size must be a number from 1 with one of the units
                            Mi, Gi, Ti, M, G and T, such as 20Gi
                          rule: self.matches('^[1-9][0-9]{0,5}([.][0-9]{1,3})?(Mi|Gi|Ti|M|G|T)$')
                      storageClassName:
                        description: |-
                          StorageClassName names a storage class whose driver can clone volumes. Defaults to the cluster's default.
                          Changing it empties the cache.
                        maxLength: 253
                        type: string
                        x-kubernetes-validations:
                        - message: 'storageClassName must be a name from kubectl get
                            storageclasses: lower-case letters, digits, hyphens and
                            dots'
                          rule: self.matches('^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$')
                      trustedRepositories:
                        description: |-
                          TrustedRepositories, as owner/name, are those whose default branch may fill the cache, and so put files into
                          every job of the set. Defaults to the repository in the set's URL. A set for an organisation or an enterprise
                          keeps nothing without it. Changing it empties the cache. At most 50.
                        items:
                          maxLength: 140
                          type: string
                          x-kubernetes-validations:
                          - message: must be a repository as owner/name, such as acme/app,
                              with no server or wildcard
                            rule: self.matches('^[-_.A-Za-z0-9]+/[-_.A-Za-z0-9]+$')
                        maxItems: 50
                        type: array
                        x-kubernetes-list-type: set
                    type: object
                  containerMode:
                    description: |-
                      ContainerMode adds what container jobs need to the runner pod.
                      Changing it replaces idle runners; busy ones finish first.
                    properties:
                      dind:
                        description: DinD tunes the Docker sidecar. A container named
                          "dind" in the template merges over it.
                        properties:
                          image:
                            description: Image is the Docker daemon's image. Defaults
                              to docker:dind.
                            type: string
                          registryMirror:
                            description: RegistryMirror is the URL of a Docker Hub
                              mirror.
                            type: string
                          resources:
                            description: Resources are the daemon's requests and limits,
                              which the job's containers share.
                            properties:
                              claims:
                                description: |-
                                  Claims lists the names of resources, defined in spec.resourceClaims,
                                  that are used by this container.

                                  This field depends on the
                                  DynamicResourceAllocation feature gate.

                                  This field is immutable. It can only be set for containers.
                                items:
                                  description: ResourceClaim references one entry
                                    in PodSpec.ResourceClaims.
                                  properties:
                                    name:
                                      description: |-
                                        Name must match the name of one entry in pod.spec.resourceClaims of
                                        the Pod where this field is used. It makes that resource available
                                        inside a container.
                                      type: string
                                    request:
                                      description: |-
                                        Request is the name chosen for a request in the referenced claim.
                                        If empty, everything from the claim is made available, otherwise
                                        only the result of this request.
                                      type: string
                                  required:
                                  - name
                                  type: object
                                type: array
                                x-kubernetes-list-map-keys:
                                - name
                                x-kubernetes-list-type: map
                              limits:
                                additionalProperties:
                                  maxLength: 64
                                  maximum: 9000000000000000000
                                  minimum: -9000000000000000000
                                  not:
                                    maxLength: 0
                                    maximum: 0
                                    minLength: 1
                                    minimum: 1
                                  pattern: ^[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE](\+?0*[0-9]{1,2}|-0*[0-9]{1,3}))?$
                                  x-kubernetes-preserve-unknown-fields: true
                                description: |-
                                  Limits describes the maximum amount of compute resources allowed.
                                  More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                                type: object
                              requests:
                                additionalProperties:
                                  maxLength: 64
                                  maximum: 9000000000000000000
                                  minimum: -9000000000000000000
                                  not:
                                    maxLength: 0
                                    maximum: 0
                                    minLength: 1
                                    minimum: 1
                                  pattern: ^[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE](\+?0*[0-9]{1,2}|-0*[0-9]{1,3}))?$
                                  x-kubernetes-preserve-unknown-fields: true
                                description: |-
                                  Requests describes the minimum amount of compute resources required.
                                  If Requests is omitted for a container, it defaults to Limits if that is explicitly specified,
                                  otherwise to an implementation-defined value. Requests cannot exceed Limits.
                                  More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                                type: object
                            type: object
                        type: object
                      extraRoleRules:
                        description: |-
                          ExtraRoleRules are added to the runners' Role in the Kubernetes modes.
                          The provider config's allowedRoleRules must cover them.
                        items:
                          description: |-
                            PolicyRule holds information that describes a policy rule, but does not contain information
                            about who the rule applies to or which namespace the rule applies to.
                          properties:
                            apiGroups:
                              description: |-
                                APIGroups is the name of the APIGroup that contains the resources.  If multiple API groups are specified, any action requested against one of
                                the enumerated resources in any API group will be allowed. "" represents the core API group and "*" represents all API groups.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            nonResourceURLs:
                              description: |-
                                NonResourceURLs is a set of partial urls that a user should have access to.  *s are allowed, but only as the full, final step in the path
                                Since non-resource URLs are not namespaced, this field is only applicable for ClusterRoles referenced from a ClusterRoleBinding.
                                Rules can either apply to API resources (such as "pods" or "secrets") or non-resource URL paths (such as "/api"),  but not both.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            resourceNames:
                              description: ResourceNames is an optional white list
                                of names that the rule applies to.  An empty set means
                                that everything is allowed.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            resources:
                              description: Resources is a list of resources this rule
                                applies to. '*' represents all resources.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            verbs:
                              description: Verbs is a list of Verbs that apply to
                                ALL the ResourceKinds contained in this rule. '*'
                                represents all verbs.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - verbs
                          type: object
                        maxItems: 50
                        type: array
                        x-kubernetes-list-type: atomic
                      jobPodTemplate:
                        description: |-
                          JobPodTemplate is a pod template that the hooks merge into job pods in the Kubernetes modes.
                          Its container named "$job" is the job's. At most 256 KiB.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      type:
                        description: |-
                          Type is None (the template as written), DinD (a privileged Docker sidecar), Kubernetes
                          (job containers as pods that share a volume) or KubernetesNoVolume. Defaults to the class's, or None.
                        enum:
                        - None
                        - DinD
                        - Kubernetes
                        - KubernetesNoVolume
                        type: string
                      workVolumeClaim:
                        description: |-
                          WorkVolumeClaim is the PersistentVolumeClaim spec of the work directory in Kubernetes mode.
                          Defaults to 1Gi, ReadWriteOnce, in the default storage class. A template volume named "work" wins.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                    type: object
                  disruptionProtection:
                    description: |-
                      DisruptionProtection keeps node drains, Cluster Autoscaler and Karpenter from evicting
                      busy runners. Idle ones stay evictable. Defaults to true.
                    type: boolean
                  drainTimeout:
                    description: |-
                      DrainTimeout ends the jobs that still run this long after the ScaleSet was deleted.
                      Unset means that deletion waits for every job. It can be set during deletion.
                    maxLength: 18
                    type: string
                    x-kubernetes-validations:
                    - message: must be a duration in h, m and s, such as 90s, 10m
                        or 1h30m
                      rule: self.matches('^([0-9]{1,5}[smh]){1,3}$')
                  labels:
                    description: |-
                      Labels are further runs-on labels; the name is always one. Changing them replaces the scale set
                      on GitHub, so the id changes; jobs that the old one has carry on. At most 100, of 255 characters each.
                    items:
                      maxLength: 255
                      minLength: 1
                      type: string
                    maxItems: 100
                    type: array
                    x-kubernetes-list-type: atomic
                  listener:
                    description: |-
                      Listener configures the loop that receives jobs from GitHub.
                      A dedicated listener needs a namespaced ProviderConfig.
                    properties:
                      metrics:
                        description: Metrics shapes the job metrics.
                        properties:
                          buckets:
                            description: Buckets are the histograms' upper bounds
                              in seconds, such as "0.5". Defaults to 45 bounds up
                              to an hour.
                            items:
                              pattern: ^[0-9]{1,9}(\.[0-9]{1,6})?$
                              type: string
                            maxItems: 100
                            type: array
                            x-kubernetes-list-type: atomic
                          jobLabels:
                            description: JobLabels are the labels that describe the
                              job. Defaults to repository and event_name.
                            items:
                              description: A JobLabel is a metric label that describes
                                a job.
                              enum:
                              - repository
                              - event_name
                              - job_name
                              - job_workflow_ref
                              - job_workflow_name
                              - job_workflow_target
                              type: string
                            type: array
                            x-kubernetes-list-type: set
                          maxLabelSets:
                            description: MaxLabelSets bounds the combinations of job
                              labels. Further ones count as "other". Defaults to 100.
                            format: int32
                            maximum: 2000
                            minimum: 1
                            type: integer
                        type: object
                      mode:
                        description: |-
                          Mode is Embedded (inside the provider; the default) or Dedicated (a Deployment with a
                          copy of the credential). Changing it leaves runners alone.
                        enum:
                        - Embedded
                        - Dedicated
                        type: string
                      template:
                        description: |-
                          Template is a pod template for a dedicated listener. Its container named "listener" merges
                          over the default; others are sidecars. The service account cannot be changed. At most 256 KiB.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                    type: object
                  maxIdleAge:
                    description: MaxIdleAge replaces a runner that has waited this
                      long for a job. Unset or 0s means never.
                    maxLength: 18
                    type: string
                    x-kubernetes-validations:
                    - message: must be a duration in h, m and s, such as 90s, 10m
                        or 1h30m
                      rule: self.matches('^([0-9]{1,5}[smh]){1,3}$')
                  maxRunners:
                    description: |-
                      MaxRunners caps the total, busy and idle. Unset means the provider config's limit, or no cap; 0 takes no jobs.
                      Lowering it never ends a running job. A job that is queued while it is 0 may need a re-run.
                    format: int32
                    maximum: 2147483647
                    minimum: 0
                    type: integer
                  minRunners:
                    description: MinRunners is the number of idle runners kept ready
                      on top of the jobs. Defaults to 0.
                    format: int32
                    maximum: 2147483647
                    minimum: 0
                    type: integer
                  name:
                    description: |-
                      Name is the scale set's name on GitHub, which workflows put in runs-on.
                      Defaults to metadata.name. Changing it replaces the scale set on GitHub, so the id
                      changes; jobs that the old one has carry on. At most 255 characters.
                    maxLength: 255
                    minLength: 1
                    type: string
                    x-kubernetes-validations:
                    - message: 'name must not start or end with white space: remove
                        it'
                      rule: self == self.trim()
                  podSecurity:
                    description: |-
                      PodSecurity is the Pod Security Standard that the runners must meet: Privileged, Baseline or Restricted.
                      The strictest of this, the class's and the namespace's applies. Under Restricted, jobs cannot use sudo.
                    enum:
                    - Privileged
                    - Baseline
                    - Restricted
                    type: string
                  rerunLostJobs:
                    description: |-
                      RerunLostJobs re-runs a job whose pod was evicted, preempted or deleted, or whose node was lost, once its
                      workflow run has ended. It is off unless present, and needs allowReruns in the provider config.
                    properties:
                      maxAttempts:
                        description: MaxAttempts is how often a workflow run may be
                          re-run. Re-runs by people count too. Defaults to 1.
                        format: int32
                        maximum: 10
                        minimum: 1
                        type: integer
                      outOfMemory:
                        description: OutOfMemory also re-runs a job that ran out of
                          memory, which it will probably do again.
                        type: boolean
                    type: object
                  resourceMeta:
                    description: ResourceMeta adds labels and annotations to the children.
                      They inherit none from the ScaleSet.
                    properties:
                      all:
                        description: |-
                          All is for every child and every pod. An entry for one kind of child, or in a pod's template, wins.
                          The dedicated listener of a claim or composite gets only the keys in the provider config's allowedListenerKeys.
                        properties:
                          annotations:
                            additionalProperties:
                              type: string
                            description: Annotations are added to the child. Keys
                              under gha.crossplane.io/ are reserved.
                            type: object
                          labels:
                            additionalProperties:
                              type: string
                            description: Labels are added to the child. Keys under
                              gha.crossplane.io/ are reserved.
                            type: object
                        type: object
                      listener:
                        description: Listener is for the Listener.
                        properties:
                          annotations:
                            additionalProperties:
                              type: string
                            description: Annotations are added to the child. Keys
                              under gha.crossplane.io/ are reserved.
                            type: object
                          labels:
                            additionalProperties:
                              type: string
                            description: Labels are added to the child. Keys under
                              gha.crossplane.io/ are reserved.
                            type: object
                        type: object
                      listenerDeployment:
                        description: ListenerDeployment is for a dedicated listener's
                          Deployment.
                        properties:
                          annotations:
                            additionalProperties:
                              type: string
                            description: Annotations are added to the child. Keys
                              under gha.crossplane.io/ are reserved.
                            type: object
                          labels:
                            additionalProperties:
                              type: string
                            description: Labels are added to the child. Keys under
                              gha.crossplane.io/ are reserved.
                            type: object
                        type: object
                      listenerRole:
                        description: ListenerRole is for a dedicated listener's Role.
                        properties:
                          annotations:
                            additionalProperties:
                              type: string
                            description: Annotations are added to the child. Keys
                              under gha.crossplane.io/ are reserved.
                            type: object
                          labels:
                            additionalProperties:
                              type: string
                            description: Labels are added to the child. Keys under
                              gha.crossplane.io/ are reserved.
                            type: object
                        type: object
                      listenerRoleBinding:
                        description: ListenerRoleBinding is for a dedicated listener's
                          RoleBinding.
                        properties:
                          annotations:
                            additionalProperties:
                              type: string
                            description: Annotations are added to the child. Keys
                              under gha.crossplane.io/ are reserved.
                            type: object
                          labels:
                            additionalProperties:
                              type: string
                            description: Labels are added to the child. Keys under
                              gha.crossplane.io/ are reserved.
                            type: object
                        type: object
                      listenerSecret:
                        description: ListenerSecret is for a dedicated listener's
                          credential Secret.
                        properties:
                          annotations:
                            additionalProperties:
                              type: string
                            description: Annotations are added to the child. Keys
                              under gha.crossplane.io/ are reserved.
                            type: object
                          labels:
                            additionalProperties:
                              type: string
                            description: Labels are added to the child. Keys under
                              gha.crossplane.io/ are reserved.
                            type: object
                        type: object
                      listenerServiceAccount:
                        description: ListenerServiceAccount is for a dedicated listener's
                          ServiceAccount.
                        properties:
                          annotations:
                            additionalProperties:
                              type: string
                            description: Annotations are added to the child. Keys
                              under gha.crossplane.io/ are reserved.
                            type: object
                          labels:
                            additionalProperties:
                              type: string
                            description: Labels are added to the child. Keys under
                              gha.crossplane.io/ are reserved.
                            type: object
                        type: object
                      runnerRole:
                        description: RunnerRole is for the runners' Role.
                        properties:
                          annotations:
                            additionalProperties:
                              type: string
                            description: Annotations are added to the child. Keys
                              under gha.crossplane.io/ are reserved.
                            type: object
                          labels:
                            additionalProperties:
                              type: string
                            description: Labels are added to the child. Keys under
                              gha.crossplane.io/ are reserved.
                            type: object
                        type: object
                      runnerRoleBinding:
                        description: RunnerRoleBinding is for the runners' RoleBinding.
                        properties:
                          annotations:
                            additionalProperties:
                              type: string
                            description: Annotations are added to the child. Keys
                              under gha.crossplane.io/ are reserved.
                            type: object
                          labels:
                            additionalProperties:
                              type: string
                            description: Labels are added to the child. Keys under
                              gha.crossplane.io/ are reserved.
                            type: object
                        type: object
                      runnerSecret:
                        description: RunnerSecret is for the Secret of each new runner.
                        properties:
                          annotations:
                            additionalProperties:
                              type: string
                            description: Annotations are added to the child. Keys
                              under gha.crossplane.io/ are reserved.
                            type: object
                          labels:
                            additionalProperties:
                              type: string
                            description: Labels are added to the child. Keys under
                              gha.crossplane.io/ are reserved.
                            type: object
                        type: object
                      runnerServiceAccount:
                        description: RunnerServiceAccount is for the runners' ServiceAccount,
                          where cloud identity is attached.
                        properties:
                          annotations:
                            additionalProperties:
                              type: string
                            description: Annotations are added to the child. Keys
                              under gha.crossplane.io/ are reserved.
                            type: object
                          labels:
                            additionalProperties:
                              type: string
                            description: Labels are added to the child. Keys under
                              gha.crossplane.io/ are reserved.
                            type: object
                        type: object
                      runnerSet:
                        description: RunnerSet is for the RunnerSet.
                        properties:
                          annotations:
                            additionalProperties:
                              type: string
                            description: Annotations are added to the child. Keys
                              under gha.crossplane.io/ are reserved.
                            type: object
                          labels:
                            additionalProperties:
                              type: string
                            description: Labels are added to the child. Keys under
                              gha.crossplane.io/ are reserved.
                            type: object
                        type: object
                    type: object
                  rollout:
                    description: Rollout says how runners are replaced after a change
                      of the template or the class.
                    properties:
                      strategy:
                        description: |-
                          Strategy is Verified (the default) or Immediate. Under Verified, jobs keep starting on the last good template
                          until a runner of the new one has connected. Immediate gives up the old template at once, as a security fix needs.
                        enum:
                        - Verified
                        - Immediate
                        type: string
                    type: object
                  runnerClassName:
                    description: |-
                      RunnerClassName names the RunnerClass that the runners are made from. Settings here win over the class's.
                      Defaults to the provider config's defaultRunnerClassName. Changing it replaces idle runners.
                    maxLength: 253
                    type: string
                    x-kubernetes-validations:
                    - message: 'runnerClassName must be a name from kubectl get runnerclasses:
                        lower-case letters, digits, hyphens and dots'
                      rule: self.matches('^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$')
                  runnerGroup:
                    description: |-
                      RunnerGroup is the name of an existing runner group. Defaults to GitHub's default group.
                      Changing it moves the scale set, and running jobs carry on.
                    maxLength: 255
                    type: string
                  runnerGroupRef:
                    description: RunnerGroupRef names a RunnerGroup whose name fills
                      runnerGroup.
                    properties:
                      name:
                        description: Name of the referenced object.
                        type: string
                      namespace:
                        description: Namespace of the referenced object
                        type: string
                      policy:
                        description: Policies for referencing.
                        properties:
                          resolution:
                            default: Required
                            description: |-
                              Resolution specifies whether resolution of this reference is required.
                              The default is 'Required', which means the reconcile will fail if the
                              reference cannot be resolved. 'Optional' means this reference will be
                              a no-op if it cannot be resolved.
                            enum:
                            - Required
                            - Optional
                            type: string
                          resolve:
                            description: |-
                              Resolve specifies when this reference should be resolved. The default
                              is 'IfNotPresent', which will attempt to resolve the reference only when
                              the corresponding field is not present. Use 'Always' to resolve the
                              reference on every reconcile.
                            enum:
                            - Always
                            - IfNotPresent
                            type: string
                        type: object
                    required:
                    - name
                    type: object
                  runnerGroupSelector:
                    description: RunnerGroupSelector selects a RunnerGroup whose name
                      fills runnerGroup.
                    properties:
                      matchControllerRef:
                        description: |-
                          MatchControllerRef ensures an object with the same controller reference
                          as the selecting object is selected.
                        type: boolean
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: MatchLabels ensures an object with matching labels
                          is selected.
                        type: object
                      namespace:
                        description: Namespace for the selector
                        type: string
                      policy:
                        description: Policies for selection.
                        properties:
                          resolution:
                            default: Required
                            description: |-
                              Resolution specifies whether resolution of this reference is required.
                              The default is 'Required', which means the reconcile will fail if the
                              reference cannot be resolved. 'Optional' means this reference will be
                              a no-op if it cannot be resolved.
                            enum:
                            - Required
                            - Optional
                            type: string
                          resolve:
                            description: |-
                              Resolve specifies when this reference should be resolved. The default
                              is 'IfNotPresent', which will attempt to resolve the reference only when
                              the corresponding field is not present. Use 'Always' to resolve the
                              reference on every reconcile.
                            enum:
                            - Always
                            - IfNotPresent
                            type: string
                        type: object
                    type: object
                  schedules:
                    description: Schedules override minRunners and maxRunners at set
                      times. The first one that is open wins.
                    items:
                      description: A Schedule is a weekly window, in wall-clock time,
                        with its own bounds.
                      properties:
                        days:
                          description: Days are the days on which the window opens.
                            Defaults to every day.
                          items:
                            description: A Weekday is a day of the week.
                            enum:
                            - Monday
                            - Tuesday
                            - Wednesday
                            - Thursday
                            - Friday
                            - Saturday
                            - Sunday
                            type: string
                          maxItems: 7
                          type: array
                          x-kubernetes-list-type: atomic
                        end:
                          description: End is when the window closes, as "HH:MM".
                            A time at or before start means the next day.
                          maxLength: 5
                          type: string
                          x-kubernetes-validations:
                          - message: end must be a time from "00:00" to "24:00"
                            rule: self.matches('^(([01]?[0-9]|2[0-3]):[0-5][0-9]|24:00)$')
                        maxRunners:
                          description: MaxRunners replaces the set's maxRunners while
                            the window is open.
                          format: int32
                          maximum: 2147483647
                          minimum: 0
                          type: integer
                        minRunners:
                          description: MinRunners replaces the set's minRunners while
                            the window is open.
                          format: int32
                          maximum: 2147483647
                          minimum: 0
                          type: integer
                        name:
                          description: Name appears in the RunnerSet's status while
                            the window is open.
                          maxLength: 63
                          type: string
                        start:
                          description: Start is when the window opens, as "HH:MM".
                          maxLength: 5
                          type: string
                          x-kubernetes-validations:
                          - message: start must be a time from "00:00" to "23:59"
                            rule: self.matches('^([01]?[0-9]|2[0-3]):[0-5][0-9]$')
                        timeZone:
                          description: TimeZone is an IANA name such as Europe/Berlin.
                            Defaults to UTC.
                          maxLength: 64
                          type: string
                      required:
                      - end
                      - start
                      type: object
                      x-kubernetes-validations:
                      - message: 'a schedule changes nothing without minRunners or
                          maxRunners: set one'
                        rule: has(self.minRunners) || has(self.maxRunners)
                      - message: 'minRunners must not exceed maxRunners: lower minRunners
                          or raise maxRunners'
                        rule: '!has(self.minRunners) || !has(self.maxRunners) || self.minRunners
                          <= self.maxRunners'
                    maxItems: 50
                    type: array
                    x-kubernetes-list-type: atomic
                  spareRunnersPercent:
                    description: |-
                      SpareRunnersPercent keeps this percentage of the assigned jobs, rounded up, as idle
                      runners whenever that is more than minRunners. Defaults to 0.
                    format: int32
                    maximum: 1000
                    minimum: 0
                    type: integer
                  startupTimeout:
                    description: |-
                      StartupTimeout replaces a runner that has not connected to GitHub after this long.
                      Defaults to 10m; 0s means never.
                    maxLength: 18
                    type: string
                    x-kubernetes-validations:
                    - message: must be a duration in h, m and s, such as 90s, 10m
                        or 1h30m
                      rule: self.matches('^([0-9]{1,5}[smh]){1,3}$')
                  template:
                    description: |-
                      Template is the runners' pod template (metadata and spec). The container named
                      "runner" gets the registration; its image defaults to ghcr.io/actions/actions-runner:latest
                      and its command to /home/runner/run.sh. Changing it replaces idle runners; busy
                      ones finish first. At most 256 KiB.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  url:
                    description: |-
                      URL is the repository, organisation or enterprise that the runners serve.
                      It must be the provider config's URL, which is the default, or lie beneath it. Immutable.
                    maxLength: 512
                    type: string
                    x-kubernetes-validations:
                    - message: url must look like https://github.com/ORG, https://github.com/ORG/REPO
                        or https://github.com/enterprises/NAME, with no credentials,
                        query or further path
                      rule: self.matches('^(?i)https?://([a-z0-9._-]+|\\[[0-9a-f:.]+\\])(:[0-9]{1,5})?(/[a-z0-9._-]+){1,2}/*$')
                type: object
                x-kubernetes-validations:
                - message: 'url cannot change, because a scale set never changes scope:
                    create a new ScaleSet for the other URL and delete this one'
                  rule: has(self.url) == has(oldSelf.url) && (!has(self.url) || self.url
                    == oldSelf.url)
                - message: 'minRunners must not exceed maxRunners: lower minRunners
                    or raise maxRunners'
                  rule: '!has(self.minRunners) || !has(self.maxRunners) || self.minRunners
                    <= self.maxRunners'
              managementPolicies:
                default:
                - '*'
                description: |-
                  THIS IS A BETA FIELD. It is on by default but can be opted out
                  through a Crossplane feature flag.
                  ManagementPolicies specify the array of actions Crossplane is allowed to
                  take on the managed and external resources.
                  See the design doc for more information: https://github.com/crossplane/crossplane/blob/499895a25d1a1a0ba1604944ef98ac7a1a71f197/design/design-doc-observe-only-resources.md?plain=1#L223
                  and this one: https://github.com/crossplane/crossplane/blob/444267e84783136daa93568b364a5f01228cacbe/design/one-pager-ignore-changes.md
                items:
                  description: |-
                    A ManagementAction represents an action that the Crossplane controllers
                    can take on an external resource.
                  enum:
                  - Observe
                  - Create
                  - Update
                  - Delete
                  - LateInitialize
                  - '*'
                  type: string
                type: array
              providerConfigRef:
                default:
                  kind: ClusterProviderConfig
                  name: default
                description: |-
                  ProviderConfigReference specifies how the provider that will be used to
                  create, observe, update, and delete this managed resource should be
                  configured.
                properties:
                  kind:
                    description: Kind of the referenced object.
                    type: string
                  name:
                    description: Name of the referenced object.
                    type: string
                required:
                - kind
                - name
                type: object
              resourceRefs:
                description: ResourceRefs lists the children. The provider writes
                  it; leave it out of manifests.
                items:
                  description: A ResourceRef names a child.
                  properties:
                    apiVersion:
                      description: APIVersion is the child's group and version.
                      type: string
                    kind:
                      description: Kind is the child's kind.
                      type: string
                    name:
                      description: Name is the child's name.
                      type: string
                    namespace:
                      description: Namespace is the child's namespace.
                      type: string
                  required:
                  - apiVersion
                  - kind
                  - name
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              writeConnectionSecretToRef:
                description: |-
                  WriteConnectionSecretToReference specifies the namespace and name of a
                  Secret to which any connection details for this managed resource should
                  be written. Connection details frequently include the endpoint, username,
                  and password required to connect to the managed resource.
                properties:
                  name:
                    description: Name of the secret.
                    type: string
                required:
                - name
                type: object
            required:
            - forProvider
            type: object
          status:
            default:
              conditions:
              - lastTransitionTime: "1970-01-01T00:00:00Z"
                message: The provider has not looked at this object yet.
                reason: Pending
                status: Unknown
                type: Ready
            description: Status is the observed state.
            properties:
              atProvider:
                description: AtProvider is what the provider knows of the scale set.
                properties:
                  awaitingSession:
                    description: AwaitingSession is true while a Conflict may be with
                      a session that nobody uses, and that will expire.
                    type: boolean
                  cleanupStartedAt:
                    description: CleanupStartedAt is when deletion stopped waiting
                      for jobs. Clean-up on GitHub is given up some time after it.
                    format: date-time
                    pattern: ^[12][0-9]{3}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]+)?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$
                    type: string
                  containerMode:
                    description: ContainerMode is the container mode that new runners
                      get.
                    enum:
                    - None
                    - DinD
                    - Kubernetes
                    - KubernetesNoVolume
                    type: string
                  id:
                    description: ID is GitHub's id for the scale set.
                    format: int64
                    type: integer
                  labels:
                    description: Labels are its runs-on labels on GitHub.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  listenerRevision:
                    description: ListenerRevision is a digest of the Listener's spec
                      as the provider last wrote it.
                    type: string
                  listenerVersion:
                    description: ListenerVersion is the Listener as the provider last
                      wrote it. A Listener with another spec is not obeyed.
                    properties:
                      generation:
                        description: Generation is the child's generation, which rises
                          with each edit of its spec.
                        format: int64
                        type: integer
                      uid:
                        description: UID is the child's uid.
                        type: string
                    required:
                    - generation
                    - uid
                    type: object
                  maxRunners:
                    description: MaxRunners is the maximum in force outside schedules,
                      which may be the provider config's. It is absent if there is
                      none.
                    format: int32
                    maximum: 2147483647
                    minimum: -2147483648
                    type: integer
                  message:
                    description: Message explains the reason and says what to do.
                    type: string
                  minRunners:
                    description: MinRunners is the minimum in force outside schedules.
                    format: int32
                    maximum: 2147483647
                    minimum: -2147483648
                    type: integer
                  name:
                    description: Name is the scale set's name on GitHub.
                    type: string
                  ownership:
                    description: Ownership is Created or Adopted if this object manages
                      the scale set, else Pending, Conflict or Observed.
                    type: string
                  podSecurity:
                    description: PodSecurity is the strictest of the levels that the
                      set, its class and its namespace ask of new runners.
                    enum:
                    - Privileged
                    - Baseline
                    - Restricted
                    type: string
                  providerConfigRef:
                    description: ProviderConfigRef is the config through which the
                      children reach GitHub.
                    properties:
                      kind:
                        description: Kind of the referenced object.
                        type: string
                      name:
                        description: Name of the referenced object.
                        type: string
                    required:
                    - kind
                    - name
                    type: object
                  reason:
                    description: 'Reason sums up the conditions in one word: Available,
                      or what is wrong.'
                    type: string
                  retiringIds:
                    description: RetiringIDs are the scale sets that were replaced
                      after an edit of name or labels. Each is deleted once its jobs
                      have ended.
                    items:
                      format: int64
                      type: integer
                    maxItems: 10
                    type: array
                    x-kubernetes-list-type: atomic
                  rollout:
                    description: Rollout is present until a runner of that template
                      has connected.
                    properties:
                      lastGood:
                        description: LastGood describes the template on which jobs
                          start meanwhile.
                        properties:
                          containerMode:
                            description: ContainerMode is its container mode.
                            enum:
                            - None
                            - DinD
                            - Kubernetes
                            - KubernetesNoVolume
                            type: string
                          podSecurity:
                            description: PodSecurity is the level that it was made
                              for.
                            enum:
                            - Privileged
                            - Baseline
                            - Restricted
                            type: string
                          runner:
                            description: Runner sums it up.
                            properties:
                              cacheStorageClass:
                                description: CacheStorageClass is that of the set's
                                  cache, unless its class chose it. An empty value
                                  is the cluster's default.
                                properties:
                                  field:
                                    description: Field is its path.
                                    type: string
                                  value:
                                    description: Value is the value.
                                    type: string
                                required:
                                - field
                                - value
                                type: object
                              images:
                                description: Images are those that the set names,
                                  and its class does not.
                                items:
                                  description: A Setting is a value in a ScaleSet's
                                    spec.
                                  properties:
                                    field:
                                      description: Field is its path.
                                      type: string
                                    value:
                                      description: Value is the value.
                                      type: string
                                  required:
                                  - field
                                  - value
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                              priorityClasses:
                                description: PriorityClasses are those that the set
                                  names, and its class does not.
                                items:
                                  description: A Setting is a value in a ScaleSet's
                                    spec.
                                  properties:
                                    field:
                                      description: Field is its path.
                                      type: string
                                    value:
                                      description: Value is the value.
                                      type: string
                                  required:
                                  - field
                                  - value
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                              resourceClaims:
                                description: ResourceClaims are those that the set
                                  adds to its pods.
                                items:
                                  description: A Setting is a value in a ScaleSet's
                                    spec.
                                  properties:
                                    field:
                                      description: Field is its path.
                                      type: string
                                    value:
                                      description: Value is the value.
                                      type: string
                                  required:
                                  - field
                                  - value
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                              resources:
                                description: Resources are the most that one pod has
                                  of each resource, as a request or as a limit.
                                items:
                                  description: A ResourceUse is how much of a resource
                                    one pod has.
                                  properties:
                                    amount:
                                      description: Amount is the sum over the pod.
                                        It is absent if the class limits the whole
                                        pod, and the set has lifted that limit.
                                      maxLength: 64
                                      maximum: 9000000000000000000
                                      minimum: -9000000000000000000
                                      not:
                                        maxLength: 0
                                        maximum: 0
                                        minLength: 1
                                        minimum: 1
                                      pattern: ^[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE](\+?0*[0-9]{1,2}|-0*[0-9]{1,3}))?$
                                      x-kubernetes-preserve-unknown-fields: true
                                    field:
                                      description: Field is the path of the set's
                                        setting that adds most to it.
                                      type: string
                                    name:
                                      description: Name is the resource's name.
                                      type: string
                                  required:
                                  - field
                                  - name
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                              runtimeClasses:
                                description: RuntimeClasses are those that the set
                                  names, and its class does not.
                                items:
                                  description: A Setting is a value in a ScaleSet's
                                    spec.
                                  properties:
                                    field:
                                      description: Field is its path.
                                      type: string
                                    value:
                                      description: Value is the value.
                                      type: string
                                  required:
                                  - field
                                  - value
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                              unprivileged:
                                description: Unprivileged are the containers that
                                  lack their class's privileges, because the set names
                                  their image.
                                items:
                                  type: string
                                type: array
                                x-kubernetes-list-type: atomic
                            type: object
                          runnerClassName:
                            description: RunnerClassName is its class.
                            type: string
                          runnerClassRevision:
                            description: RunnerClassRevision is the revision of that
                              class.
                            type: string
                          template:
                            description: Template identifies it. The RunnerSet holds
                              it.
                            properties:
                              digest:
                                description: Digest is of the template as it was stored,
                                  after any webhook.
                                type: string
                              hash:
                                description: Hash is of the template that the spec
                                  called for.
                                type: string
                              settings:
                                description: Settings is a digest of the set's own
                                  part in it.
                                type: string
                            required:
                            - digest
                            - hash
                            type: object
                        required:
                        - template
                        type: object
                      ofClass:
                        description: OfClass is true if all that is on trial is an
                          edit of the set's class.
                        type: boolean
                      state:
                        description: State is Held, Waiting, Verifying or Failed.
                        type: string
                    required:
                    - lastGood
                    - state
                    type: object
                  runner:
                    description: Runner sums up new runners, so that a tighter limit
                      also binds a set whose present spec is refused.
                    properties:
                      cacheStorageClass:
                        description: CacheStorageClass is that of the set's cache,
                          unless its class chose it. An empty value is the cluster's
                          default.
                        properties:
                          field:
                            description: Field is its path.
                            type: string
                          value:
                            description: Value is the value.
                            type: string
                        required:
                        - field
                        - value
                        type: object
                      images:
                        description: Images are those that the set names, and its
                          class does not.
                        items:
                          description: A Setting is a value in a ScaleSet's spec.
                          properties:
                            field:
                              description: Field is its path.
                              type: string
                            value:
                              description: Value is the value.
                              type: string
                          required:
                          - field
                          - value
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      priorityClasses:
                        description: PriorityClasses are those that the set names,
                          and its class does not.
                        items:
                          description: A Setting is a value in a ScaleSet's spec.
                          properties:
                            field:
                              description: Field is its path.
                              type: string
                            value:
                              description: Value is the value.
                              type: string
                          required:
                          - field
                          - value
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      resourceClaims:
                        description: ResourceClaims are those that the set adds to
                          its pods.
                        items:
                          description: A Setting is a value in a ScaleSet's spec.
                          properties:
                            field:
                              description: Field is its path.
                              type: string
                            value:
                              description: Value is the value.
                              type: string
                          required:
                          - field
                          - value
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      resources:
                        description: Resources are the most that one pod has of each
                          resource, as a request or as a limit.
                        items:
                          description: A ResourceUse is how much of a resource one
                            pod has.
                          properties:
                            amount:
                              description: Amount is the sum over the pod. It is absent
                                if the class limits the whole pod, and the set has
                                lifted that limit.
                              maxLength: 64
                              maximum: 9000000000000000000
                              minimum: -9000000000000000000
                              not:
                                maxLength: 0
                                maximum: 0
                                minLength: 1
                                minimum: 1
                              pattern: ^[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE](\+?0*[0-9]{1,2}|-0*[0-9]{1,3}))?$
                              x-kubernetes-preserve-unknown-fields: true
                            field:
                              description: Field is the path of the set's setting
                                that adds most to it.
                              type: string
                            name:
                              description: Name is the resource's name.
                              type: string
                          required:
                          - field
                          - name
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      runtimeClasses:
                        description: RuntimeClasses are those that the set names,
                          and its class does not.
                        items:
                          description: A Setting is a value in a ScaleSet's spec.
                          properties:
                            field:
                              description: Field is its path.
                              type: string
                            value:
                              description: Value is the value.
                              type: string
                          required:
                          - field
                          - value
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      unprivileged:
                        description: Unprivileged are the containers that lack their
                          class's privileges, because the set names their image.
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: atomic
                    type: object
                  runnerClassName:
                    description: RunnerClassName is the class that new runners are
                      made from.
                    type: string
                  runnerClassRevision:
                    description: RunnerClassRevision is a digest of what that class
                      said about pods when they were last built from it.
                    type: string
                  runnerGroup:
                    description: RunnerGroup is the name of its group on GitHub.
                    type: string
                  runnerSetRevision:
                    description: RunnerSetRevision is a digest of the RunnerSet's
                      spec as the provider last wrote it.
                    type: string
                  runnerSetVersion:
                    description: RunnerSetVersion is the RunnerSet as the provider
                      last wrote it. A RunnerSet with another spec is not obeyed.
                    properties:
                      generation:
                        description: Generation is the child's generation, which rises
                          with each edit of its spec.
                        format: int64
                        type: integer
                      uid:
                        description: UID is the child's uid.
                        type: string
                    required:
                    - generation
                    - uid
                    type: object
                  successor:
                    description: Successor is set while a call that creates this scale
                      set's replacement may have reached GitHub.
                    properties:
                      name:
                        description: Name is its name on GitHub.
                        type: string
                      runnerGroup:
                        description: RunnerGroup is the name of its group.
                        type: string
                    required:
                    - name
                    - runnerGroup
                    type: object
                  template:
                    description: Template identifies the template that the RunnerSet
                      was last given.
                    properties:
                      digest:
                        description: Digest is of the template as it was stored, after
                          any webhook.
                        type: string
                      hash:
                        description: Hash is of the template that the spec called
                          for.
                        type: string
                      settings:
                        description: Settings is a digest of the set's own part in
                          it.
                        type: string
                    required:
                    - digest
                    - hash
                    type: object
                  unsupportedLabels:
                    description: UnsupportedLabels are labels that GitHub did not
                      keep in full at creation. They are not asked for again.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  url:
                    description: URL is the scope in which the scale set lives, normalised.
                    type: string
                  verifiedClassRevision:
                    description: VerifiedClassRevision is the revision of the class
                      with which a roll-out last succeeded here.
                    type: string
                  warnings:
                    description: Warnings name settings that have no effect or hardly
                      the meant one, and trouble that does not stop jobs.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              conditions:
                description: Conditions of the resource.
                items:
                  description: A Condition that may apply to a resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        LastTransitionTime is the last time this condition transitioned from one
                        status to another.
                      format: date-time
                      pattern: ^[12][0-9]{3}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]+)?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$
                      type: string
                    message:
                      description: |-
                        A Message containing details about this condition's last transition from
                        one status to another, if any.
                      type: string
                    observedGeneration:
                      description: |-
                        ObservedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      type: integer
                    reason:
                      description: A Reason for this condition's last transition from
                        one status to another.
                      type: string
                    status:
                      description: Status of this condition; is it currently True,
                        False, or Unknown?
                      type: string
                    type:
                      description: |-
                        Type of this condition. At most one of each condition type may apply to
                        a resource at any point in time.
                      type: string
                  required:
                  - lastTransitionTime
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              lastHandledReconcileAt:
                description: |-
                  LastHandledReconcileAt holds the value of the most recent
                  reconcile-requested-at annotation token that the controller has
                  processed. Users can compare this to the annotation to determine
                  whether a reconcile request has been handled.
                type: string
              observedGeneration:
                description: |-
                  ObservedGeneration is the latest metadata.generation
                  which resulted in either a ready state, or stalled due to error
                  it can not recover from without human intervention.
                format: int64
                type: integer
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
