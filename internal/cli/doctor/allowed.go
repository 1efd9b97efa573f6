package doctor

import (
	"regexp"
	"strings"

	"github.com/provider-gha/provider-gha/internal/cli/inventory"
)

// The fields that a bundle may hold. A path leads through lists, and must end at a number, a boolean or a string, or
// at a list of those. So a field that is added to an object later stays out until it is named here.
//
// Never list text that people or programs write freely: messages, annotations, labels, env, commands or templates.
const (
	everyObject = `kind
		metadata.name metadata.namespace metadata.generation metadata.creationTimestamp metadata.deletionTimestamp
		metadata.finalizers status.observedGeneration`
	conditions = ` status.conditions.{type,status,reason,lastTransitionTime,observedGeneration}`
	scaling    = `minRunners,maxRunners,spareRunnersPercent,maxIdleAge,startupTimeout,drainTimeout,disruptionProtection,` +
		`schedules.days,schedules.start,schedules.end,schedules.minRunners,schedules.maxRunners`
	settings = `{` + scaling + `,runnerClassName,podSecurity,containerMode.type,listener.mode,rollout.strategy,` +
		`rerunLostJobs.maxAttempts,rerunLostJobs.outOfMemory,cache.size,cache.docker,cache.disabled}`

	requestFields = conditions + ` spec.` + settings + ` spec.providerConfigRef.{kind,name}
		status.{reason,scaleSetId,runsOn,labels,url,runnerGroup,scaleSetName}
		status.{runnerClassName,minRunners,maxRunners}`
	scaleSetFields = conditions + ` spec.forProvider.` + settings + ` spec.forProvider.runnerNamespace
		spec.providerConfigRef.{kind,name} spec.{managementPolicies,deletionPolicy} spec.resourceRefs.{kind,name,namespace}
		status.atProvider.{id,url,name,labels,runnerGroup,ownership,awaitingSession,retiringIds,reason,cleanupStartedAt}
		status.atProvider.{containerMode,runnerClassName,runnerClassRevision,podSecurity,minRunners,maxRunners}
		status.atProvider.{template.hash,verifiedClassRevision,rollout.state,rollout.ofClass}
		status.atProvider.rollout.lastGood.{template.hash,runnerClassName,runnerClassRevision}`
	runnerSetFields = conditions + ` spec.{` + scaling + `} spec.scaleSetId spec.scaleSetRef.{name,namespace}
		status.{desired,current,pending,idle,busy,outdated,queued,maxRunners,drainStartedAt,drainedScaleSetIds}
		status.lastFailure.{runner,reason,time} status.runnerVersion.{version,expiresAt} status.runs.{runId,waiting,running}
		status.cache.{hits,misses,generation.publishedAt,lastDiscard.reason,lastDiscard.time}
		spec.rollout.held status.rollout.{templateHash,state,reason}
		status.lostJobs.{runId,runner,jobPod,node,time,cause,rerun.state,rerun.attempt,rerun.requestedAt}`
	listenerFields = conditions + ` spec.{mode,scaleSetId,retiringScaleSetIds} spec.scaleSetRef.{name,namespace}
		status.session.{mode,reason}
		status.statistics.{assignedJobs,runningJobs,registeredRunners,busyRunners,idleRunners}`
	configFields = conditions + ` status.users spec.{url,allowHTTP,defaultRunnerClassName,allowReruns}
		spec.{shareProxyCredentials,allowRunnerGroupManagement}
		spec.limits.{namespaces,runnerGroups,containerModes,runnerClasses,maxRunners,registrationSharePercent}
		spec.limits.{forbidAdoption,requireNamespacePrefix,maxResources.cpu,maxResources.memory}`
	classFields = conditions + ` spec.{namespaces,podSecurity,containerMode.type,rollout.strategy}
		status.{sets,updatedSets,verifiedRevision} status.rollout.{revision,chosenAt,sets.name,sets.namespace}`
	packageFields = conditions + ` spec.package spec.runtimeConfigRef.name status.currentRevision`

	containerState = `{name,ready,restartCount,imageID,state.waiting.reason,state.running.startedAt,` +
		`state.terminated.reason,state.terminated.exitCode,lastState.terminated.reason,lastState.terminated.exitCode}`
	podFields = conditions + ` spec.{nodeName,serviceAccountName,priorityClassName,schedulingGates.name}
		spec.containers.name spec.containers.resources.requests.{cpu,memory} spec.containers.resources.limits.{cpu,memory}
		status.{phase,reason,qosClass,startTime}
		status.containerStatuses.` + containerState + ` status.initContainerStatuses.` + containerState
	eventFields = `type reason count firstTimestamp lastTimestamp involvedObject.{kind,name}`
)

// A part is one file of the bundle.
type part struct {
	file     string
	resource inventory.Resource
	fields   string
}

var parts = []part{
	{"claims", inventory.Claims, requestFields},
	{"composites", inventory.Composites, requestFields},
	{"scalesets", inventory.ScaleSets, scaleSetFields},
	{"cluster-scalesets", inventory.ClusterScaleSets, scaleSetFields},
	{"runnersets", inventory.RunnerSets, runnerSetFields},
	{"listeners", inventory.Listeners, listenerFields},
	{"providerconfigs", inventory.Configs, configFields},
	{"clusterproviderconfigs", inventory.ClusterConfigs, configFields},
	{"runnerclasses", inventory.Classes, classFields},
	{"runnergroups", inventory.Groups, conditions},
	{"cluster-runnergroups", inventory.ClusterGroups, conditions},
	{"providers", inventory.Providers, packageFields},
	{"functions", inventory.Functions, packageFields},
	{"configurations", inventory.Configurations, packageFields},
	{"package-pods", packagePods, podFields},
	{"runner-pods", inventory.RunnerPods, podFields},
	{"events", inventory.OwnEvents, eventFields},
}

// A fieldTree holds allowed paths. A path ends at an empty tree.
type fieldTree map[string]fieldTree

// parseFields reads paths with spaces between them. A path may end in {a,b}, which stands for both.
func parseFields(list string) fieldTree {
	root := fieldTree{}
	for entry := range strings.FieldsSeq(list) {
		start, endings, _ := strings.Cut(strings.TrimSuffix(entry, "}"), "{")
		for ending := range strings.SplitSeq(endings, ",") {
			tree := root
			for name := range strings.SplitSeq(start+ending, ".") {
				if tree[name] == nil {
					tree[name] = fieldTree{}
				}
				tree = tree[name]
			}
		}
	}
	return root
}

// keep returns the allowed part of a JSON value, or nil if it has none.
func (t fieldTree) keep(value any) any {
	switch value := value.(type) {
	case map[string]any:
		kept := map[string]any{}
		for name, below := range t {
			field := below.keep(value[name])
			if field != nil {
				kept[name] = field
			}
		}
		if len(kept) == 0 {
			return nil
		}
		return kept
	case []any:
		var kept []any
		for _, item := range value {
			item = t.keep(item)
			if item != nil {
				kept = append(kept, item)
			}
		}
		if kept == nil {
			return nil
		}
		return kept
	}
	if len(t) > 0 {
		return nil
	}
	return value
}

// misplaced matches a GitHub token, and the user and password of a URL.
var misplaced = regexp.MustCompile(`(gh[pousr]_|github_pat_)\w+|//[^/"\s]*@`)

// scrub is a second line of defence, for a credential that was pasted into an allowed field.
func scrub(text []byte) []byte { return misplaced.ReplaceAll(text, []byte("(removed)")) }
