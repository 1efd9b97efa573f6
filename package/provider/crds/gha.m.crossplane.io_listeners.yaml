---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.20.1
  name: listeners.gha.m.crossplane.io
spec:
  group: gha.m.crossplane.io
  names:
    categories:
    - gha
    kind: Listener
    listKind: ListenerList
    plural: listeners
    singular: listener
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=='Ready')].status
      name: READY
      type: string
    - jsonPath: .status.conditions[?(@.type=='Ready')].reason
      name: REASON
      type: string
    - jsonPath: .spec.scaleSetRef.name
      name: SCALESET
      type: string
    - jsonPath: .spec.mode
      name: MODE
      type: string
    - jsonPath: .status.statistics.assignedJobs
      name: ASSIGNED
      type: integer
    - jsonPath: .status.statistics.runningJobs
      name: RUNNING
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: AGE
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          A Listener holds a scale set's message session and reports GitHub's demand.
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
              deploymentMeta:
                description: DeploymentMeta is added to a dedicated listener's Deployment.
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
              maxRunners:
                description: |-
                  MaxRunners caps the total, busy and idle. Unset means the provider config's limit, or no cap; 0 takes no jobs.
                  Lowering it never ends a running job. A job that is queued while it is 0 may need a re-run.
                format: int32
                maximum: 2147483647
                minimum: 0
                type: integer
              metrics:
                description: Metrics shapes the job metrics.
                properties:
                  buckets:
                    description: Buckets are the histograms' upper bounds in seconds,
                      such as "0.5". Defaults to 45 bounds up to an hour.
                    items:
                      pattern: ^[0-9]{1,9}(\.[0-9]{1,6})?$
                      type: string
                    maxItems: 100
                    type: array
                    x-kubernetes-list-type: atomic
                  jobLabels:
                    description: JobLabels are the labels that describe the job. Defaults
                      to repository and event_name.
                    items:
                      description: A JobLabel is a metric label that describes a job.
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
                    description: MaxLabelSets bounds the combinations of job labels.
                      Further ones count as "other". Defaults to 100.
                    format: int32
                    maximum: 2000
                    minimum: 1
                    type: integer
                type: object
              minRunners:
                description: MinRunners is the number of idle runners kept ready on
                  top of the jobs. Defaults to 0.
                format: int32
                maximum: 2147483647
                minimum: 0
                type: integer
              mode:
                description: |-
                  Mode is Embedded (inside the provider; the default) or Dedicated (a Deployment with a
                  copy of the credential). Changing it leaves runners alone.
                enum:
                - Embedded
                - Dedicated
                type: string
              resourceRefs:
                description: ResourceRefs lists a dedicated listener's Deployment
                  and Secret.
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
              retiringScaleSetIds:
                description: RetiringScaleSetIDs are scale sets that this one replaced.
                  They get no new job, and are listened to until they are empty.
                items:
                  format: int64
                  type: integer
                maxItems: 10
                type: array
                x-kubernetes-list-type: atomic
              runnerNamespace:
                description: RunnerNamespace is where the runners run, for labels
                  and metrics.
                type: string
              scaleSetId:
                description: ScaleSetID is GitHub's id for the scale set.
                format: int64
                type: integer
              scaleSetName:
                description: ScaleSetName is the scale set's name on GitHub, for labels
                  and metrics.
                type: string
              scaleSetRef:
                description: ScaleSetRef is the ScaleSet that this Listener works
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
                description: SecretMeta is added to a dedicated listener's credential
                  Secret.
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
              template:
                description: |-
                  Template is a pod template for a dedicated listener. Its container named "listener" merges
                  over the default; others are sidecars. The service account cannot be changed. At most 256 KiB.
                type: object
                x-kubernetes-preserve-unknown-fields: true
            required:
            - scaleSetId
            - scaleSetRef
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
              countedBy:
                description: CountedBy identifies the process that got the statistics
                  from GitHub.
                type: string
              jobs:
                description: Jobs are the latest job events, oldest first. Those of
                  jobs that go well may wait for another change.
                items:
                  description: A JobEvent says that a runner started or completed
                    its job.
                  properties:
                    completed:
                      description: Completed is true once the job has ended.
                      type: boolean
                    durationMillis:
                      description: DurationMillis is the time from the job's start
                        until its end.
                      format: int64
                      type: integer
                    jobId:
                      description: JobID is GitHub's id for the job.
                      type: string
                    jobName:
                      description: JobName is the job's display name.
                      type: string
                    queueMillis:
                      description: QueueMillis is the time from the job's queueing
                        until its start. github.com does not tell it.
                      format: int64
                      type: integer
                    repository:
                      description: Repository is the job's repository, as owner/name.
                      type: string
                    result:
                      description: Result is how the job ended, such as succeeded,
                        failed or canceled.
                      type: string
                    runId:
                      description: RunID is GitHub's id for the workflow run.
                      format: int64
                      type: integer
                    runner:
                      description: Runner is the name of the runner and its pod.
                      type: string
                    startedAt:
                      description: StartedAt is when the runner took the job.
                      format: date-time
                      pattern: ^[12][0-9]{3}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]+)?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$
                      type: string
                    startupMillis:
                      description: StartupMillis is the time from the job's assignment
                        to the scale set until its start.
                      format: int64
                      type: integer
                    workflowRef:
                      description: WorkflowRef is the workflow's file and Git ref.
                      type: string
                  required:
                  - runner
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              offeredJobs:
                description: OfferedJobs are request ids that GitHub offered and that
                  will be acquired when there is room.
                items:
                  format: int64
                  type: integer
                type: array
                x-kubernetes-list-type: atomic
              retiring:
                additionalProperties:
                  description: ListenerReport is the part of a Listener's status that
                    the poll loop writes.
                  properties:
                    countedBy:
                      description: CountedBy identifies the process that got the statistics
                        from GitHub.
                      type: string
                    jobs:
                      description: Jobs are the latest job events, oldest first. Those
                        of jobs that go well may wait for another change.
                      items:
                        description: A JobEvent says that a runner started or completed
                          its job.
                        properties:
                          completed:
                            description: Completed is true once the job has ended.
                            type: boolean
                          durationMillis:
                            description: DurationMillis is the time from the job's
                              start until its end.
                            format: int64
                            type: integer
                          jobId:
                            description: JobID is GitHub's id for the job.
                            type: string
                          jobName:
                            description: JobName is the job's display name.
                            type: string
                          queueMillis:
                            description: QueueMillis is the time from the job's queueing
                              until its start. github.com does not tell it.
                            format: int64
                            type: integer
                          repository:
                            description: Repository is the job's repository, as owner/name.
                            type: string
                          result:
                            description: Result is how the job ended, such as succeeded,
                              failed or canceled.
                            type: string
                          runId:
                            description: RunID is GitHub's id for the workflow run.
                            format: int64
                            type: integer
                          runner:
                            description: Runner is the name of the runner and its
                              pod.
                            type: string
                          startedAt:
                            description: StartedAt is when the runner took the job.
                            format: date-time
                            pattern: ^[12][0-9]{3}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]+)?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$
                            type: string
                          startupMillis:
                            description: StartupMillis is the time from the job's
                              assignment to the scale set until its start.
                            format: int64
                            type: integer
                          workflowRef:
                            description: WorkflowRef is the workflow's file and Git
                              ref.
                            type: string
                        required:
                        - runner
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                    offeredJobs:
                      description: OfferedJobs are request ids that GitHub offered
                        and that will be acquired when there is room.
                      items:
                        format: int64
                        type: integer
                      type: array
                      x-kubernetes-list-type: atomic
                    session:
                      description: Session is the state of the message session.
                      properties:
                        id:
                          description: ID is GitHub's id for the latest session. The
                            next listener closes it if this one crashes.
                          type: string
                        message:
                          description: Message explains the reason.
                          type: string
                        mode:
                          description: Mode is the mode of the listener that wrote
                            this.
                          enum:
                          - Embedded
                          - Dedicated
                          type: string
                        reason:
                          description: Reason is Listening, or why no job is being
                            received.
                          type: string
                      type: object
                    statistics:
                      description: Statistics are GitHub's latest counts. They are
                        absent until GitHub has answered once, and may lag by 15 seconds.
                      properties:
                        assignedJobs:
                          description: 'AssignedJobs is the demand: jobs that wait
                            for a runner or run on one.'
                          format: int32
                          maximum: 2147483647
                          minimum: 0
                          type: integer
                        busyRunners:
                          description: BusyRunners are the runners that have a job.
                          format: int32
                          maximum: 2147483647
                          minimum: 0
                          type: integer
                        idleRunners:
                          description: IdleRunners are the connected runners without
                            one.
                          format: int32
                          maximum: 2147483647
                          minimum: 0
                          type: integer
                        registeredRunners:
                          description: RegisteredRunners are the runners that GitHub
                            knows.
                          format: int32
                          maximum: 2147483647
                          minimum: 0
                          type: integer
                        runningJobs:
                          description: RunningJobs are the jobs that run.
                          format: int32
                          maximum: 2147483647
                          minimum: 0
                          type: integer
                        scaleSetId:
                          description: ScaleSetID is the scale set that was counted.
                          format: int64
                          type: integer
                      required:
                      - assignedJobs
                      - busyRunners
                      - idleRunners
                      - registeredRunners
                      - runningJobs
                      - scaleSetId
                      type: object
                    waitingJobs:
                      description: WaitingJobs are the first 100 jobs that wait for
                        a runner. They are written only together with another change.
                      items:
                        description: A WaitingJob is a job that GitHub has given to
                          the scale set, and that no runner has taken yet.
                        properties:
                          jobId:
                            description: JobID is GitHub's id for the job.
                            type: string
                          repository:
                            description: Repository is the job's repository, as owner/name.
                            type: string
                          runId:
                            description: RunID is GitHub's id for the workflow run.
                            format: int64
                            type: integer
                        required:
                        - jobId
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                  type: object
                description: Retiring has a report for each retiring scale set, by
                  its id.
                type: object
              session:
                description: Session is the state of the message session.
                properties:
                  id:
                    description: ID is GitHub's id for the latest session. The next
                      listener closes it if this one crashes.
                    type: string
                  message:
                    description: Message explains the reason.
                    type: string
                  mode:
                    description: Mode is the mode of the listener that wrote this.
                    enum:
                    - Embedded
                    - Dedicated
                    type: string
                  reason:
                    description: Reason is Listening, or why no job is being received.
                    type: string
                type: object
              statistics:
                description: Statistics are GitHub's latest counts. They are absent
                  until GitHub has answered once, and may lag by 15 seconds.
                properties:
                  assignedJobs:
                    description: 'AssignedJobs is the demand: jobs that wait for a
                      runner or run on one.'
                    format: int32
                    maximum: 2147483647
                    minimum: 0
                    type: integer
                  busyRunners:
                    description: BusyRunners are the runners that have a job.
                    format: int32
                    maximum: 2147483647
                    minimum: 0
                    type: integer
                  idleRunners:
                    description: IdleRunners are the connected runners without one.
                    format: int32
                    maximum: 2147483647
                    minimum: 0
                    type: integer
                  registeredRunners:
                    description: RegisteredRunners are the runners that GitHub knows.
                    format: int32
                    maximum: 2147483647
                    minimum: 0
                    type: integer
                  runningJobs:
                    description: RunningJobs are the jobs that run.
                    format: int32
                    maximum: 2147483647
                    minimum: 0
                    type: integer
                  scaleSetId:
                    description: ScaleSetID is the scale set that was counted.
                    format: int64
                    type: integer
                required:
                - assignedJobs
                - busyRunners
                - idleRunners
                - registeredRunners
                - runningJobs
                - scaleSetId
                type: object
              waitingJobs:
                description: WaitingJobs are the first 100 jobs that wait for a runner.
                  They are written only together with another change.
                items:
                  description: A WaitingJob is a job that GitHub has given to the
                    scale set, and that no runner has taken yet.
                  properties:
                    jobId:
                      description: JobID is GitHub's id for the job.
                      type: string
                    repository:
                      description: Repository is the job's repository, as owner/name.
                      type: string
                    runId:
                      description: RunID is GitHub's id for the workflow run.
                      format: int64
                      type: integer
                  required:
                  - jobId
                  type: object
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
