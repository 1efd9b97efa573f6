---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.20.1
  name: clusterproviderconfigs.gha.m.crossplane.io
spec:
  group: gha.m.crossplane.io
  names:
    categories:
    - crossplane
    - provider
    - gha
    kind: ClusterProviderConfig
    listKind: ClusterProviderConfigList
    plural: clusterproviderconfigs
    singular: clusterproviderconfig
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=='Ready')].status
      name: READY
      type: string
    - jsonPath: .status.conditions[?(@.type=='Ready')].reason
      name: REASON
      type: string
    - jsonPath: .spec.url
      name: URL
      type: string
    - jsonPath: .spec.credentials.secretRef.name
      name: SECRET
      type: string
    - jsonPath: .status.users
      name: USERS
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: AGE
      type: date
    - jsonPath: .status.conditions[?(@.type=='Ready')].message
      name: MESSAGE
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: A ClusterProviderConfig shares one GitHub credential among resources
          of both scopes.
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
            description: Spec says how to reach GitHub, and who may.
            properties:
              allowHTTP:
                description: AllowHTTP permits an http:// URL, over which the credential
                  travels in clear text.
                type: boolean
              allowReruns:
                description: AllowReruns lets sets use rerunLostJobs. The credential
                  then needs write access to Actions in their repositories.
                type: boolean
              allowRunnerGroupManagement:
                description: AllowRunnerGroupManagement lets RunnerGroups use this
                  config, to read, create, change and delete groups.
                type: boolean
              allowedListenerKeys:
                description: |-
                  AllowedListenerKeys are the label and annotation keys that resourceMeta.all of a claim or composite may put on
                  its dedicated listener's objects, which hold this credential. Unset allows none.
                items:
                  type: string
                maxItems: 100
                type: array
                x-kubernetes-list-type: set
              allowedRoleRules:
                description: AllowedRoleRules bound containerMode.extraRoleRules.
                  Unset allows none.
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
                      description: ResourceNames is an optional white list of names
                        that the rule applies to.  An empty set means that everything
                        is allowed.
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                    resources:
                      description: Resources is a list of resources this rule applies
                        to. '*' represents all resources.
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                    verbs:
                      description: Verbs is a list of Verbs that apply to ALL the
                        ResourceKinds contained in this rule. '*' represents all verbs.
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                  required:
                  - verbs
                  type: object
                maxItems: 100
                type: array
                x-kubernetes-list-type: atomic
              caBundle:
                description: CABundle is trusted for every call to GitHub, and is
                  passed to runners.
                properties:
                  configMapKeyRef:
                    description: ConfigMapKeyRef reads the bundle from a ConfigMap.
                    properties:
                      key:
                        description: Key is the key that holds the value.
                        maxLength: 253
                        pattern: ^[-._a-zA-Z0-9]+$
                        type: string
                      name:
                        description: Name is the object's name.
                        maxLength: 253
                        minLength: 1
                        type: string
                      namespace:
                        description: |-
                          Namespace is the object's namespace. A ClusterProviderConfig must give it.
                          A ProviderConfig reads only its own namespace, which is the default.
                        maxLength: 63
                        type: string
                    required:
                    - key
                    - name
                    type: object
                  runnerMountPath:
                    description: |-
                      RunnerMountPath is the directory in which runners get the bundle.
                      Defaults to /usr/local/share/ca-certificates.
                    maxLength: 1024
                    type: string
                    x-kubernetes-validations:
                    - message: runnerMountPath must be an absolute path
                      rule: self.startsWith('/')
                  secretKeyRef:
                    description: SecretKeyRef reads the bundle from a Secret. Only
                      its certificates are passed on.
                    properties:
                      key:
                        description: Key is the key that holds the value.
                        maxLength: 253
                        pattern: ^[-._a-zA-Z0-9]+$
                        type: string
                      name:
                        description: Name is the object's name.
                        maxLength: 253
                        minLength: 1
                        type: string
                      namespace:
                        description: |-
                          Namespace is the object's namespace. A ClusterProviderConfig must give it.
                          A ProviderConfig reads only its own namespace, which is the default.
                        maxLength: 63
                        type: string
                    required:
                    - key
                    - name
                    type: object
                type: object
                x-kubernetes-validations:
                - message: set exactly one of configMapKeyRef and secretKeyRef
                  rule: has(self.configMapKeyRef) != has(self.secretKeyRef)
              credentials:
                description: Credentials say where the token or the GitHub App's key
                  is.
                properties:
                  secretRef:
                    description: |-
                      SecretRef names a Secret with the key github_token, or with github_app_id,
                      github_app_installation_id and github_app_private_key. Changes take effect without a restart.
                    properties:
                      name:
                        description: Name is the object's name.
                        maxLength: 253
                        minLength: 1
                        type: string
                      namespace:
                        description: |-
                          Namespace is the object's namespace. A ClusterProviderConfig must give it.
                          A ProviderConfig reads only its own namespace, which is the default.
                        maxLength: 63
                        type: string
                    required:
                    - name
                    type: object
                  source:
                    default: Secret
                    description: Source is always Secret.
                    enum:
                    - Secret
                    type: string
                required:
                - secretRef
                type: object
              defaultRunnerClassName:
                description: DefaultRunnerClassName names the RunnerClass of every
                  set that names none.
                maxLength: 253
                type: string
                x-kubernetes-validations:
                - message: 'defaultRunnerClassName must be a name from kubectl get
                    runnerclasses: lower-case letters, digits, hyphens and dots'
                  rule: self.matches('^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$')
              limits:
                description: Limits confine the users of this config.
                properties:
                  cacheStorageClasses:
                    description: CacheStorageClasses are the storage classes that
                      a set's cache may use. A class's own is not bound.
                    items:
                      type: string
                    minItems: 1
                    type: array
                    x-kubernetes-list-type: set
                  containerModes:
                    description: ContainerModes may be used.
                    items:
                      description: A ContainerModeType is a way to run container jobs.
                      enum:
                      - None
                      - DinD
                      - Kubernetes
                      - KubernetesNoVolume
                      type: string
                    minItems: 1
                    type: array
                    x-kubernetes-list-type: set
                  forbidAdoption:
                    description: ForbidAdoption refuses to take over anything that
                      already exists on GitHub.
                    type: boolean
                  images:
                    description: |-
                      Images are those that a set may name for a container of its own or of its class, such as ghcr.io/acme/*.
                      A "*" stands for any text, and an entry without a tag allows every tag. A class's own images are not bound.
                    items:
                      maxLength: 512
                      pattern: ^[-_.:/@*A-Za-z0-9]+$
                      type: string
                    maxItems: 200
                    minItems: 1
                    type: array
                    x-kubernetes-list-type: set
                  maxResources:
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
                      MaxResources bounds the requests and the limits of each runner pod and job pod template, summed as the
                      scheduler sums them. The key storage bounds the volumes that are made for the pod, its cache included.
                    type: object
                  maxRunners:
                    description: |-
                      MaxRunners bounds each set's minRunners and maxRunners, those of its schedules too.
                      It is also the maximum of a set that names none.
                    format: int32
                    maximum: 2147483647
                    minimum: 0
                    type: integer
                  namespaces:
                    description: |-
                      Namespaces may use this config. A "*" in an entry stands for any text.
                      For a cluster-scoped ScaleSet the runners' namespace counts.
                    items:
                      type: string
                    minItems: 1
                    type: array
                    x-kubernetes-list-type: set
                  priorityClasses:
                    description: PriorityClasses are those that a set may name. If
                      unset, a ScaleSet may name any, and a claim or composite none.
                    items:
                      type: string
                    minItems: 1
                    type: array
                    x-kubernetes-list-type: set
                  registrationSharePercent:
                    description: |-
                      RegistrationSharePercent is the most that the sets of one namespace may use of GitHub's limit on
                      runner registrations, which is 1,500 in 5 minutes for each URL. Further runners wait.
                    format: int32
                    maximum: 100
                    minimum: 1
                    type: integer
                  requireNamespacePrefix:
                    description: |-
                      RequireNamespacePrefix requires each name and label to be the namespace, or to start with
                      the namespace and a hyphen. Whoever shares a label gets its jobs.
                    type: boolean
                  runnerClasses:
                    description: RunnerClasses may be used. With this limit a set
                      must have a class, its own or the default one.
                    items:
                      type: string
                    minItems: 1
                    type: array
                    x-kubernetes-list-type: set
                  runnerGroups:
                    description: RunnerGroups may be used, by name. List Default to
                      allow the default group.
                    items:
                      type: string
                    minItems: 1
                    type: array
                    x-kubernetes-list-type: set
                  runtimeClasses:
                    description: RuntimeClasses are those that a set may name. If
                      unset, a ScaleSet may name any, and a claim or composite none.
                    items:
                      type: string
                    minItems: 1
                    type: array
                    x-kubernetes-list-type: set
                type: object
              proxy:
                description: |-
                  Proxy routes every call to GitHub, and is passed to runners. Without it no proxy is used,
                  whatever the provider's environment says.
                properties:
                  http:
                    description: HTTP is the proxy for http:// URLs.
                    properties:
                      credentialsSecretRef:
                        description: CredentialsSecretRef names a Secret with the
                          keys username and password.
                        properties:
                          name:
                            description: Name is the object's name.
                            maxLength: 253
                            minLength: 1
                            type: string
                          namespace:
                            description: |-
                              Namespace is the object's namespace. A ClusterProviderConfig must give it.
                              A ProviderConfig reads only its own namespace, which is the default.
                            maxLength: 63
                            type: string
                        required:
                        - name
                        type: object
                      url:
                        description: URL is the proxy's address, such as http://proxy.example.com:3128.
                        maxLength: 512
                        type: string
                        x-kubernetes-validations:
                        - message: url must look like http://HOST:PORT; put a user
                            name and password in credentialsSecretRef
                          rule: self.matches('^(?i)https?://[^/?#@ ]+/?$')
                    required:
                    - url
                    type: object
                  https:
                    description: HTTPS is the proxy for https:// URLs.
                    properties:
                      credentialsSecretRef:
                        description: CredentialsSecretRef names a Secret with the
                          keys username and password.
                        properties:
                          name:
                            description: Name is the object's name.
                            maxLength: 253
                            minLength: 1
                            type: string
                          namespace:
                            description: |-
                              Namespace is the object's namespace. A ClusterProviderConfig must give it.
                              A ProviderConfig reads only its own namespace, which is the default.
                            maxLength: 63
                            type: string
                        required:
                        - name
                        type: object
                      url:
                        description: URL is the proxy's address, such as http://proxy.example.com:3128.
                        maxLength: 512
                        type: string
                        x-kubernetes-validations:
                        - message: url must look like http://HOST:PORT; put a user
                            name and password in credentialsSecretRef
                          rule: self.matches('^(?i)https?://[^/?#@ ]+/?$')
                    required:
                    - url
                    type: object
                  noProxy:
                    description: |-
                      NoProxy lists what is reached directly: hosts and their subdomains, host:port, addresses, CIDR ranges or "*".
                      The runner program ignores addresses and ranges, so list GitHub's server by name.
                    items:
                      type: string
                    maxItems: 500
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              shareProxyCredentials:
                description: |-
                  ShareProxyCredentials copies the proxy's user name and password into the runners' namespaces.
                  Without it runners get the proxy's address only.
                type: boolean
              url:
                description: |-
                  URL is a GitHub server, organisation, repository or enterprise.
                  ScaleSets use it, or a URL beneath it. Immutable.
                maxLength: 512
                type: string
                x-kubernetes-validations:
                - message: url must look like https://github.com, https://github.com/ORG,
                    https://github.com/ORG/REPO or https://github.com/enterprises/NAME,
                    with no credentials, query or further path
                  rule: self.matches('^(?i)https?://([a-z0-9._-]+|\\[[0-9a-f:.]+\\])(:[0-9]{1,5})?(/[a-z0-9._-]+){0,2}/*$')
                - message: 'url cannot change, because a scale set never changes scope:
                    create a new provider config for the other URL'
                  rule: self == oldSelf
            required:
            - credentials
            - url
            type: object
            x-kubernetes-validations:
            - message: 'credentials.secretRef.namespace is required: name the Secret''s
                namespace'
              rule: has(self.credentials.secretRef.__namespace__)
            - message: 'an http:// url sends the credential in clear text: use https://,
                or set allowHTTP: true'
              rule: '!self.url.matches(''^(?i)http://'') || (has(self.allowHTTP) &&
                self.allowHTTP)'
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
              users:
                description: Users of this provider configuration.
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
