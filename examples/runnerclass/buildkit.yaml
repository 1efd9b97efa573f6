# Image builds with no privileged container: rootless BuildKit runs beside the runner. A job uses it so:
#
#   docker buildx create --use --driver remote "$BUILDKIT_HOST"
#   docker buildx build --push --tag ghcr.io/acme/app .
#
# There is no Docker daemon, so `docker run`, container jobs and service containers do not work.
#
# BuildKit makes user namespaces and mounts, and so it does need:
#   - seccomp and AppArmor profiles that allow those calls, which the runtime's default profiles do not;
#   - privilege escalation and the default capabilities, for the setuid programs that map its user ids;
#   - nodes that let an unprivileged user make a user namespace (user.max_user_namespaces above 0, and on
#     Ubuntu 24.04 kernel.apparmor_restrict_unprivileged_userns=0).
#
# Pod Security `baseline` refuses Unconfined profiles, so as written the namespace's level must be `privileged`.
# With Localhost profiles that you put on the nodes, it can be `baseline`. It can never be `restricted`.
apiVersion: gha.m.crossplane.io/v1alpha1
kind: RunnerClass
metadata:
  name: buildkit
spec:
  description: Builds images with rootless BuildKit, through docker buildx
  namespaces: [team-a]
  template:
    spec:
      initContainers:
        - name: buildkitd
          image: moby/buildkit:rootless
          # This makes it a sidecar, which starts before the runner and ends with it.
          restartPolicy: Always
          args:
            # Only this pod can connect.
            - --addr=tcp://127.0.0.1:1234
            # A sandbox would need an unmasked /proc. Without one a build can signal the daemon, which serves one job.
            - --oci-worker-no-process-sandbox
          startupProbe:
            exec:
              command: [buildctl, "--addr=tcp://127.0.0.1:1234", debug, workers]
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 60
          securityContext:
            # The image's range of subordinate ids belongs to this user.
            runAsUser: 1000
            runAsGroup: 1000
            seccompProfile: {type: Unconfined}
            appArmorProfile: {type: Unconfined}
          resources:
            requests: {cpu: 2, memory: 4Gi}
            limits: {cpu: 4, memory: 4Gi}
          volumeMounts:
            - {name: buildkit-state, mountPath: /home/user/.local/share/buildkit}
      containers:
        - name: runner
          env:
            - {name: BUILDKIT_HOST, value: "tcp://127.0.0.1:1234"}
          resources:
            requests: {cpu: 0.5, memory: 1Gi}
            limits: {cpu: 2, memory: 1Gi}
      volumes:
        - {name: buildkit-state, emptyDir: {}}
---
apiVersion: platform.gha.crossplane.io/v1alpha1
kind: RunnerScaleSet
metadata:
  name: team-a-images
  namespace: team-a
spec:
  runnerClassName: buildkit
