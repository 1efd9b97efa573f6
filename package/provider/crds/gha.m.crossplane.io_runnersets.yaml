---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.20.1
  name: runnersets.gha.m.crossplane.io
spec:
  group: gha.m.crossplane.io
  names:
    categories:
    - gha
    kind: RunnerSet
    listKind: RunnerSetList
    plural: runnersets
    singular: runnerset
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=='Ready')].status
      name: READY
      type: string
    - jsonPath: .status.conditions[?(@.type=='Ready')].reason
      name: REASON
      type: string
    - jsonPath: .status.desired
      name: DESIRED
      type: integer
    - jsonPath: .status.current
      name: CURRENT
      type: integer
    - jsonPath: .status.pending
      name: PENDING
      type: integer
    - jsonPath: .status.idle
      name: IDLE
      type: integer
    - jsonPath: .status.busy
      name: BUSY
      type: integer
    - jsonPath: .status.maxRunners
      name: MAX
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: AGE
      type: date
    - jsonPath: .status.outdated
      name: OUTDATED
      priority: 1
      type: integer
    - jsonPath: .status.rollout.state
      name: ROLLOUT
      priority: 1
      type: string
    - jsonPath: .status.activeSchedule
      name: SCHEDULE
      priority: 1
      type: string
    - jsonPath: .spec.scaleSetRef.name
      name: SCALESET
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          A RunnerSet turns its Listener's demand into runner pods.
          A ScaleSet creates it; one written by hand does nothing.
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
            description: Spec is written by the ScaleSet.
            properties:
              cache:
                description: Cache is present if the runners get cache volumes.
                properties:
                  labels:
                    additionalProperties:
                      type: string
                    description: Labels are added to each volume's claim.
                    type: object
                  maxAge:
                    description: MaxAge is how long files may pile up.
                    maxLength: 18
                    type: string
                    x-kubernetes-validations:
                    - message: must be a duration in h, m and s, such as 90s, 10m
                        or 1h30m
                      rule: self.matches('^([0-9]{1,5}[smh]){1,3}$')
                  maxWait:
                    description: MaxWait is how long a runner's pod may wait for its
                      volume.
                    maxLength: 18
                    type: string
                    x-kubernetes-validations:
                    - message: must be a duration in h, m and s, such as 90s, 10m
                        or 1h30m
                      rule: self.matches('^([0-9]{1,5}[smh]){1,3}$')
                  size:
                    description: Size is the size of each volume.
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
                  storageClassName:
                    description: StorageClassName is absent for the cluster's default.
                    type: string
                  trustedRepositories:
                    description: TrustedRepositories are those that may publish, in
                      lower case.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                required:
                - size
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
                - message: must be a duration in h, m and s, such as 90s, 10m or 1h30m
                  rule: self.matches('^([0-9]{1,5}[smh]){1,3}$')
              maxIdleAge:
                description: MaxIdleAge replaces a runner that has waited this long
                  for a job. Unset or 0s means never.
                maxLength: 18
                type: string
                x-kubernetes-validations:
                - message: must be a duration in h, m and s, such as 90s, 10m or 1h30m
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
                description: MinRunners is the number of idle runners kept ready on
                  top of the jobs. Defaults to 0.
                format: int32
                maximum: 2147483647
                minimum: 0
                type: integer
              providerConfigRef:
                description: ProviderConfigRef is the ScaleSet's config. It serves
                  only to deregister runners once the ScaleSet is gone.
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
              rollout:
                description: Rollout is present until a runner of that template has
                  connected.
                properties:
                  held:
                    description: Held keeps the trial from starting, while an edit
                      of the class is tried on other sets.
                    type: boolean
                  lastGoodTemplate:
                    description: LastGoodTemplate is the complete pod template on
                      which jobs start meanwhile.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                required:
                - lastGoodTemplate
                type: object
              scaleSetId:
                description: ScaleSetID is GitHub's id for the scale set.
                format: int64
                type: integer
              scaleSetName:
                description: ScaleSetName is the scale set's name on GitHub, for metrics.
                type: string
              scaleSetRef:
                description: ScaleSetRef is the ScaleSet that this RunnerSet works
                  for.
                properties:
                  name:
                    description: Name is the ScaleSet's name.
                    type: string
                  namespace:
                    description: Namespace is the ScaleSet's namespace, or empty for
                      the cluster-scoped kind.
                    type: string
                  uid:
                    description: UID is the ScaleSet's UID.
                    type: string
                required:
                - name
                - uid
                type: object
              schedules:
                description: Schedules override minRunners and maxRunners at set times.
                  The first one that is open wins.
                items:
                  description: A Schedule is a weekly window, in wall-clock time,
                    with its own bounds.
                  properties:
                    days:
                      description: Days are the days on which the window opens. Defaults
                        to every day.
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
                      description: End is when the window closes, as "HH:MM". A time
                        at or before start means the next day.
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
                      description: Name appears in the RunnerSet's status while the
                        window is open.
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
                  - message: 'a schedule changes nothing without minRunners or maxRunners:
                      set one'
                    rule: has(self.minRunners) || has(self.maxRunners)
                  - message: 'minRunners must not exceed maxRunners: lower minRunners
                      or raise maxRunners'
                    rule: '!has(self.minRunners) || !has(self.maxRunners) || self.minRunners
                      <= self.maxRunners'
                maxItems: 50
                type: array
                x-kubernetes-list-type: atomic
              secretMeta:
                description: SecretMeta is added to each new runner's Secret.
                properties:
                  annotations:
                    additionalProperties:
                      type: string
                    description: Annotations are added to the child. Keys under gha.crossplane.io/
                      are reserved.
                    type: object
                  labels:
                    additionalProperties:
                      type: string
                    description: Labels are added to the child. Keys under gha.crossplane.io/
                      are reserved.
                    type: object
                type: object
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
                - message: must be a duration in h, m and s, such as 90s, 10m or 1h30m
                  rule: self.matches('^([0-9]{1,5}[smh]){1,3}$')
              template:
                description: Template is the complete pod template, with container
                  mode, proxy and CA worked in.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              url:
                description: URL is the scale set's scope. It serves only to deregister
                  runners once the ScaleSet is gone.
                type: string
            required:
            - providerConfigRef
            - scaleSetId
            - scaleSetRef
            - template
            - url
            type: object
            x-kubernetes-map-type: atomic
            x-kubernetes-validations:
            - message: 'minRunners must not exceed maxRunners: lower minRunners or
                raise maxRunners'
              rule: '!has(self.minRunners) || !has(self.maxRunners) || self.minRunners
                <= self.maxRunners'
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
              activeSchedule:
                description: ActiveSchedule is the schedule that is open now.
                type: string
              busy:
                description: Busy is the runners with a job.
                format: int32
                maximum: 2147483647
                minimum: 0
                type: integer
              cache:
                description: Cache is present while the set has a cache, or volumes
                  that are left of one.
                properties:
                  generation:
                    description: Generation is what new runners' volumes are cloned
                      from. It is absent while the cache is empty.
                    properties:
                      claimName:
                        description: ClaimName names its PersistentVolumeClaim.
                        type: string
                      publishedAt:
                        description: PublishedAt is when it became a generation.
                        format: date-time
                        pattern: ^[12][0-9]{3}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]+)?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$
                        type: string
                      repository:
                        description: Repository is that of the job, as owner/name.
                        type: string
                      runId:
                        description: RunID is GitHub's id for the job's workflow run.
                        format: int64
                        type: integer
                    required:
                    - claimName
                    - publishedAt
                    type: object
                  hits:
                    description: Hits is the number of jobs whose runner had a clone
                      of a generation.
                    format: int64
                    minimum: 0
                    type: integer
                  lastDiscard:
                    description: LastDiscard is the latest job whose volume was not
                      published.
                    properties:
                      message:
                        description: Message explains the reason.
                        type: string
                      reason:
                        description: Reason is why, in one word.
                        type: string
                      runner:
                        description: Runner is the name of the job's runner.
                        type: string
                      time:
                        description: Time is when the volume was deleted.
                        format: date-time
                        pattern: ^[12][0-9]{3}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]+)?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$
                        type: string
                    required:
                    - message
                    - reason
                    - runner
                    - time
                    type: object
                  misses:
                    description: Misses is the number of jobs whose runner started
                      empty.
                    format: int64
                    minimum: 0
                    type: integer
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
              current:
                description: Current is the runners that count towards the maximum.
                format: int32
                maximum: 2147483647
                minimum: 0
                type: integer
              desired:
                description: Desired is the assigned jobs plus the spare runners,
                  up to the maximum.
                format: int32
                maximum: 2147483647
                minimum: 0
                type: integer
              drainStartedAt:
                description: DrainStartedAt is when the runners began to wind down
                  for good.
                format: date-time
                pattern: ^[12][0-9]{3}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]+)?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$
                type: string
              drainedScaleSetIds:
                description: DrainedScaleSetIDs are the retiring scale sets that have
                  no job and no runner left, and so can be deleted.
                items:
                  format: int64
                  type: integer
                maxItems: 10
                type: array
                x-kubernetes-list-type: atomic
              idle:
                description: Idle is the running runners with no known job.
                format: int32
                maximum: 2147483647
                minimum: 0
                type: integer
              lastFailure:
                description: LastFailure is the latest runner that failed before it
                  took a job.
                properties:
                  message:
                    description: Message describes it.
                    type: string
                  reason:
                    description: Reason is the kind of failure.
                    type: string
                  runner:
                    description: Runner is the name of the runner and its pod.
                    type: string
                  time:
                    description: Time is when it was seen.
                    format: date-time
                    pattern: ^[12][0-9]{3}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]+)?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$
                    type: string
                required:
                - message
                - reason
                - runner
                - time
                type: object
              lostJobs:
                description: LostJobs are up to 50 jobs of the last week that lost
                  their runner or job pod, oldest first.
                items:
                  description: A LostJob is a job that ended because its runner or
                    its job pod did.
                  properties:
                    cause:
                      description: Cause is OutOfMemory, Evicted, Preempted, NodeLost,
                        Deleted or Crashed.
                      type: string
                    jobName:
                      description: JobName is the job's display name.
                      type: string
                    jobPod:
                      description: JobPod is the pod that was lost, if that was a
                        job pod of a Kubernetes mode and not the runner's own.
                      type: string
                    message:
                      description: Message is what Kubernetes said of the pod's end.
                      type: string
                    node:
                      description: Node is where the lost pod ran.
                      type: string
                    repository:
                      description: Repository is the job's repository, as owner/name.
                      type: string
                    rerun:
                      description: Rerun is how far the job's re-run has come. It
                        is absent if the set did not have rerunLostJobs.
                      properties:
                        attempt:
                          description: Attempt is the number of the run's attempt
                            that was asked for.
                          format: int32
                          maximum: 2147483647
                          minimum: 0
                          type: integer
                        message:
                          description: Message explains the state.
                          type: string
                        requestedAt:
                          description: RequestedAt is when it was last asked for.
                          format: date-time
                          pattern: ^[12][0-9]{3}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]+)?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$
                          type: string
                        state:
                          description: State is Waiting, Requesting, Started, Skipped
                            or Failed.
                          type: string
                      required:
                      - state
                      type: object
                    runId:
                      description: RunID is GitHub's id for the workflow run. It is
                        absent until GitHub has said which job the runner had.
                      format: int64
                      type: integer
                    runner:
                      description: Runner is the name of the runner and its pod.
                      type: string
                    time:
                      description: Time is when the pod was lost.
                      format: date-time
                      pattern: ^[12][0-9]{3}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]+)?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$
                      type: string
                    workflowRef:
                      description: WorkflowRef is the workflow's file and Git ref.
                      type: string
                  required:
                  - cause
                  - runner
                  - time
                  type: object
                maxItems: 50
                type: array
                x-kubernetes-list-type: atomic
              maxRunners:
                description: MaxRunners is the maximum in force now. It is absent
                  if there is none.
                format: int32
                maximum: 2147483647
                minimum: 0
                type: integer
              observedGeneration:
                description: ObservedGeneration is the generation of the spec that
                  the counts refer to.
                format: int64
                type: integer
              outdated:
                description: Outdated is the runners made from an earlier template.
                format: int32
                maximum: 2147483647
                minimum: 0
                type: integer
              pending:
                description: Pending is the runners that are starting.
                format: int32
                maximum: 2147483647
                minimum: 0
                type: integer
              queued:
                description: |-
                  Queued is the jobs that GitHub has given to the set, and that no runner has taken yet. In a healthy set it is
                  written only together with another change. GitHub does not tell of jobs beyond maxRunners.
                format: int32
                maximum: 2147483647
                minimum: 0
                type: integer
              reservedNames:
                description: ReservedNames lets the provider find a registration that
                  a crash left without a Secret.
                items:
                  description: |-
                    A NameRange is runner names that may be registered on GitHub with no Secret to show for it.
                    Each is the RunnerSet's name, a hyphen, the series, and a number in base 36.
                  properties:
                    from:
                      description: From is the first number.
                      format: int64
                      minimum: 0
                      type: integer
                    series:
                      description: Series is random, and new for each provider process.
                      pattern: ^[a-z0-9]{6}$
                      type: string
                    to:
                      description: To is one past the last number.
                      format: int64
                      minimum: 0
                      type: integer
                  required:
                  - from
                  - series
                  - to
                  type: object
                maxItems: 100
                type: array
                x-kubernetes-list-type: atomic
              rollout:
                description: Rollout is the outcome of the template's trial so far.
                  It is absent if there is none.
                properties:
                  message:
                    description: Message says why the trial has failed, or what it
                      waits for.
                    type: string
                  reason:
                    description: Reason is the kind of fault, if the trial has failed.
                    type: string
                  state:
                    description: State is Held, Waiting, Verifying, Failed, Succeeded
                      or Forced.
                    type: string
                  templateHash:
                    description: TemplateHash identifies the template that is on trial.
                    type: string
                required:
                - state
                - templateHash
                type: object
              runnerVersion:
                description: RunnerVersion is the version of the runner program, if
                  it is known.
                properties:
                  expiresAt:
                    description: ExpiresAt is when GitHub stops accepting the version.
                      It is absent if GitHub names no date.
                    format: date-time
                    pattern: ^[12][0-9]{3}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]+)?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$
                    type: string
                  image:
                    description: Image is the image that has this version.
                    type: string
                  seenAt:
                    description: SeenAt is when GitHub reported the version of a runner.
                      It is absent if the version is the image's tag.
                    format: date-time
                    pattern: ^[12][0-9]{3}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]+)?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$
                    type: string
                  version:
                    description: Version is as in 2.337.0.
                    type: string
                required:
                - image
                - version
                type: object
              runs:
                description: |-
                  Runs are up to 100 workflow runs with jobs that wait or run here. They are written only together with
                  another change, such as one of the counts. GitHub does not tell of jobs beyond maxRunners.
                items:
                  description: An ActiveRun is a workflow run that has jobs in this
                    set.
                  properties:
                    repository:
                      description: Repository is the run's repository, as owner/name.
                      type: string
                    runId:
                      description: RunID is GitHub's id for the workflow run.
                      format: int64
                      type: integer
                    running:
                      description: Running is the number of its jobs that run here.
                      format: int32
                      maximum: 2147483647
                      minimum: 0
                      type: integer
                    waiting:
                      description: Waiting is the number of its jobs that GitHub has
                        given to this set, and that no runner has taken yet.
                      format: int32
                      maximum: 2147483647
                      minimum: 0
                      type: integer
                  required:
                  - runId
                  type: object
                maxItems: 100
                type: array
                x-kubernetes-list-type: atomic
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
