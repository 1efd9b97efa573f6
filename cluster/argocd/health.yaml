# Health checks, as a patch for argocd-cm. Argo CD needs them before 3.1. On later versions they turn
# a broken claim Degraded, with the cause, where the built-in check leaves it Progressing.
#
#   kubectl -n argocd patch configmap argocd-cm --patch-file cluster/argocd/health.yaml
data:
  resource.customizations.health.platform.gha.crossplane.io_RunnerScaleSetClaim: &conditions |
    local status = obj.status or {}
    local conditions = {}
    for _, condition in ipairs(status.conditions or {}) do
      conditions[condition.type] = condition
    end
    local ready = conditions.Ready or {}
    local synced = conditions.Synced or {}

    -- A claim or composite repeats its ScaleSet's reason; its own conditions only say "waiting".
    local cause = ready
    if status.reason ~= nil then
      cause = status
    end
    local reason = cause.reason or "Pending"
    local message = cause.message or "Waiting for the first status."

    if synced.reason == "ReconcilePaused" or reason == "Paused" then
      return {status = "Suspended", message = "Reconciliation is paused."}
    end
    if synced.status == "False" then
      return {status = "Degraded", message = synced.message or message}
    end
    -- Ready is also true while jobs run with an earlier spec.
    if conditions.Stalled ~= nil then
      return {status = "Degraded", message = conditions.Stalled.message}
    end
    if ready.status == "True" and conditions.Reconciling ~= nil then
      return {status = "Progressing", message = conditions.Reconciling.message}
    end
    if ready.status == "True" then
      return {status = "Healthy", message = cause.message or ""}
    end
    local underway = {
      Pending = true, Creating = true, Starting = true, Available = true, Full = true,
      WaitingForQuota = true, SchedulingGated = true, Draining = true, Deleting = true,
    }
    if underway[reason] then
      return {status = "Progressing", message = message}
    end
    return {status = "Degraded", message = reason .. ": " .. message}
  resource.customizations.health.platform.gha.crossplane.io_XRunnerScaleSet: *conditions
  resource.customizations.health.platform.gha.crossplane.io_RunnerScaleSet: *conditions
  resource.customizations.health.gha.crossplane.io_ScaleSet: *conditions
  resource.customizations.health.gha.crossplane.io_RunnerGroup: *conditions
  resource.customizations.health.gha.m.crossplane.io_ScaleSet: *conditions
  resource.customizations.health.gha.m.crossplane.io_RunnerGroup: *conditions
  resource.customizations.health.gha.m.crossplane.io_Listener: *conditions
  resource.customizations.health.gha.m.crossplane.io_RunnerSet: *conditions
  resource.customizations.health.gha.m.crossplane.io_ProviderConfig: &config |
    for _, condition in ipairs((obj.status or {}).conditions or {}) do
      local unready = condition.type == "Ready" and condition.status == "False"
      if unready or condition.type == "Stalled" then
        return {status = "Degraded", message = condition.reason .. ": " .. (condition.message or "")}
      end
    end
    return {status = "Healthy"}
  resource.customizations.health.gha.m.crossplane.io_ClusterProviderConfig: *config
  resource.customizations.health.gha.m.crossplane.io_RunnerClass: *config
  resource.customizations.health.gha.m.crossplane.io_ProviderConfigUsage: *config
