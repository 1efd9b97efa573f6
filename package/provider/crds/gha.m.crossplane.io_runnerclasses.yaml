---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.20.1
  name: runnerclasses.gha.m.crossplane.io
spec:
  group: gha.m.crossplane.io
  names:
    categories:
    - gha
    kind: RunnerClass
    listKind: RunnerClassList
    plural: runnerclasses
    singular: runnerclass
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=='Ready')].status
      name: READY
      type: string
    - jsonPath: .status.conditions[?(@.type=='Synced')].status
      name: SYNCED
      type: string
    - jsonPath: .status.sets
      name: SETS
      type: integer
    - jsonPath: .status.updatedSets
      name: UP-TO-DATE
      type: integer
    - jsonPath: .spec.description
      name: DESCRIPTION
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: AGE
      type: date
    - jsonPath: .status.conditions[?(@.type=='Synced')].message
      name: MESSAGE
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          A RunnerClass is a kind of runner that an admin offers, as a StorageClass is a kind of volume.
          One that is deleted stays until no set uses it.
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
            description: Spec describes the runner. Every field is optional.
            properties:
              cache:
                description: Cache gives each set of the class a cache of its own.
                  A set's own settings win.
                properties:
                  disabled:
                    description: Disabled turns the cache off, also that of the class,
                      and deletes its volumes.
                    type: boolean
                  docker:
                    description: Docker also keeps the Docker daemon's images and
                      build cache, in the container mode DinD. Defaults to false.
                    type: boolean
                  maxAge:
                    description: |-
                      MaxAge is how long files may pile up. That long after an empty volume was first published, the cache starts
                      empty again. Defaults to 168h; 0s means never.
                    maxLength: 18
                    type: string
                    x-kubernetes-validations:
                    - message: must be a duration in h, m and s, such as 90s, 10m
                        or 1h30m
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
                    - message: must be a duration in h, m and s, such as 90s, 10m
                        or 1h30m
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
                          with no '~', ':', '.' or '..' part and no space at its end
                        rule: self.matches('^(/[^/:[:cntrl:]]+)+/?$') && !self.matches('/[.][.]?(/|$)')
                          && self == self.trim()
                    maxItems: 20
                    type: array
                    x-kubernetes-list-type: set
                  size:
                    description: Size is the size of each volume. Defaults to 10Gi.
                      Changing it empties the cache.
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
                    - message: 'storageClassName must be a name from kubectl get storageclasses:
                        lower-case letters, digits, hyphens and dots'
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
                description: ContainerMode adds what container jobs need to the runner
                  pod. A set's own settings win.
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
                        description: RegistryMirror is the URL of a Docker Hub mirror.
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
                              description: ResourceClaim references one entry in PodSpec.ResourceClaims.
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
                          description: ResourceNames is an optional white list of
                            names that the rule applies to.  An empty set means that
                            everything is allowed.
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
                          description: Verbs is a list of Verbs that apply to ALL
                            the ResourceKinds contained in this rule. '*' represents
                            all verbs.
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
              description:
                description: Description tells teams what the class is for. At most
                  200 characters.
                maxLength: 200
                type: string
              namespaces:
                description: |-
                  Namespaces may run runners of this class. A "*" in an entry stands for any text. Unset allows all.
                  A set that is shut out takes no new jobs, and its running jobs finish.
                items:
                  maxLength: 63
                  pattern: ^[-a-z0-9*]+$
                  type: string
                maxItems: 1000
                minItems: 1
                type: array
                x-kubernetes-list-type: set
              podSecurity:
                description: |-
                  PodSecurity is the Pod Security Standard that the runners must meet: Privileged (the default), Baseline or
                  Restricted. A set can tighten it, and cannot loosen it.
                enum:
                - Privileged
                - Baseline
                - Restricted
                type: string
              rollout:
                description: |-
                  Rollout says how an edit reaches the sets. Under Verified it is tried on up to three of them first.
                  Immediate wins over each set's own strategy.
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
              template:
                description: |-
                  Template is the runners' pod template (metadata and spec), over which a set's own is merged.
                  The Secrets and ConfigMaps that it names are those of each set's namespace. At most 256 KiB.
                type: object
                x-kubernetes-preserve-unknown-fields: true
            type: object
          status:
            description: Status is the observed state.
            properties:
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
              observedGeneration:
                description: ObservedGeneration is the generation of the spec that
                  the counts refer to.
                format: int64
                type: integer
              rollout:
                description: Rollout is present while an edit is tried on the first
                  sets.
                properties:
                  chosenAt:
                    description: ChosenAt is when that list last changed.
                    format: date-time
                    pattern: ^[12][0-9]{3}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]+)?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$
                    type: string
                  revision:
                    description: Revision identifies the edit.
                    type: string
                  sets:
                    description: Sets are those that try it. The others wait until
                      one of these has succeeded.
                    items:
                      description: A ScaleSetRef names the ScaleSet that a child works
                        for.
                      properties:
                        name:
                          description: Name is the ScaleSet's name.
                          type: string
                        namespace:
                          description: Namespace is the ScaleSet's namespace, or empty
                            for the cluster-scoped kind.
                          type: string
                        uid:
                          description: UID is the ScaleSet's UID.
                          type: string
                      required:
                      - name
                      - uid
                      type: object
                    maxItems: 3
                    type: array
                    x-kubernetes-list-type: atomic
                required:
                - chosenAt
                - revision
                - sets
                type: object
              sets:
                description: Sets is the number of ScaleSets whose runners are made
                  from this class.
                format: int32
                maximum: 2147483647
                minimum: -2147483648
                type: integer
              updatedSets:
                description: UpdatedSets is the number of those that make new runners
                  from the present spec.
                format: int32
                maximum: 2147483647
                minimum: -2147483648
                type: integer
              verifiedRevision:
                description: VerifiedRevision identifies the latest edit that has
                  given a connected runner in some set.
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
