# Runners that start warm, in two ways. docs/caches.md explains both.
#
#   - Tools and actions come from an image that you build. No job can change what the next one gets.
#   - Modules and build outputs are in a cache, which jobs on the default branch fill. It needs cluster/cache.yaml
#     and a storage class that can clone.
apiVersion: gha.m.crossplane.io/v1alpha1
kind: RunnerClass
metadata:
  name: warm
spec:
  description: Has our toolchains and actions, and keeps ~/.cache and ~/go between jobs
  podSecurity: Restricted
  cache:
    size: 20Gi
    storageClassName: fast
    paths: [/home/runner/.cache, /home/runner/go]
  template:
    spec:
      initContainers:
        - name: seed
          image: ghcr.io/acme/runner-seed:1
          command: [sh, -c, "cp -R /seed/tools/. /tools && cp -R /seed/actions/. /actions"]
          volumeMounts:
            - {name: tools, mountPath: /tools}
            - {name: actions, mountPath: /actions}
      containers:
        - name: runner
          env:
            - {name: RUNNER_TOOL_CACHE, value: /opt/hostedtoolcache}
            - {name: ACTIONS_RUNNER_ACTION_ARCHIVE_CACHE, value: /opt/action-archives}
          volumeMounts:
            # The setup actions add the versions that are missing, so this copy is writable.
            - {name: tools, mountPath: /opt/hostedtoolcache}
            - {name: actions, mountPath: /opt/action-archives, readOnly: true}
      volumes:
        - {name: tools, emptyDir: {}}
        - {name: actions, emptyDir: {}}
