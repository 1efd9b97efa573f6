package doctor

import (
	"fmt"
	"slices"
	"strings"

	extensionsv1 "github.com/crossplane/crossplane/apis/v2/apiextensions/v1"

	"github.com/provider-gha/provider-gha/internal/cli/inventory"
)

// checkFunction checks what turns claims and composites into ScaleSets.
func (f facts) checkFunction() []Result {
	configurations := f.packages(inventory.Configurations, configurationName)
	offered := !f.Snapshot[inventory.Claims].Absent || !f.Snapshot[inventory.Composites].Absent
	switch {
	case !offered && len(configurations) == 0:
		return passed("Claims and composites are not installed, so no function is needed.")
	case !f.Sees(inventory.Functions, "") || !f.Sees(inventory.Compositions, ""):
		return unseen("Crossplane's Functions and Compositions")
	}
	var results []Result
	for _, c := range configurations {
		results = append(results, checkPackage(c)...)
	}
	called := f.calledFunctions()
	if len(called) == 0 {
		results = append(results, Result{
			Verdict: Fault, Summary: "No Composition serves claims or composites.",
			Fix: "Install configuration-gha as docs/install.md says.",
		})
	}
	functions := inventory.Decode[pkg](f.Snapshot, inventory.Functions)
	for _, name := range called {
		i := slices.IndexFunc(functions, func(p *pkg) bool { return p.Name == name })
		if i < 0 {
			results = append(results, Result{
				Verdict: Fault, Summary: fmt.Sprintf("A Composition calls Function %s, which does not exist.", name),
				Fix: "Install the function under that name, which is Crossplane's default for its package.",
			})
			continue
		}
		results = slices.Concat(results, f.checkRunning(functions[i]), checkVersions(functions[i], configurations))
	}
	return orPassed(results, "Function %s is healthy.", strings.Join(called, ", "))
}

// calledFunctions returns the functions that the Compositions of claims and composites call.
func (f facts) calledFunctions() []string {
	var names []string
	for _, c := range inventory.Decode[extensionsv1.Composition](f.Snapshot, inventory.Compositions) {
		if strings.HasPrefix(c.Spec.CompositeTypeRef.APIVersion, inventory.PlatformGroup+"/") {
			for _, step := range c.Spec.Pipeline {
				names = append(names, step.FunctionRef.Name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// checkVersions finds a function at another version than the Configuration. An older one drops newer settings.
func checkVersions(function *pkg, configurations []*pkg) (results []Result) {
	name, has := function.source()
	for _, c := range configurations {
		_, wants := c.source()
		if name == functionName && has != "" && wants != "" && has != wants {
			results = append(results, Result{
				Verdict: Fault,
				Summary: fmt.Sprintf("Function %s is at %s, and Configuration %s at %s.", function.Name, has, c.Name, wants),
				Fix:     "Give both the same version in spec.package. Crossplane does not upgrade a dependency.",
			})
		}
	}
	return results
}
