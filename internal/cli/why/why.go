// Package why is `kubectl gha why`. why.go, token.go and github.go gather the facts, and the other files judge them.
package why

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"

	"github.com/provider-gha/provider-gha/internal/cli"
	"github.com/provider-gha/provider-gha/internal/cli/inventory"
	"github.com/provider-gha/provider-gha/internal/cli/output"
)

// Command returns the why command.
func Command() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "why RUN-URL|SET",
		Short: "Explain why a job waits or was lost, and what to do",
		Long: `Explains why a workflow run's jobs wait or were lost, or what is wrong with a set.

RUN-URL is the address of a run, an attempt or a job, as the browser shows it. It is looked for in every namespace
that you can see, unless you name one. SET is a set's name, NAMESPACE/NAME or a runs-on label.

With GITHUB_TOKEN it also checks the job's state, labels and runner group on GitHub. The token goes only to
github.com, or to the server that --github-server or GITHUB_SERVER_URL names.

Exit codes: 0 answered, 2 bad argument or no cluster, 3 nothing is known of the run.`,
		Example: `  kubectl gha why https://github.com/acme/app/actions/runs/123/job/456
  GITHUB_TOKEN=$(gh auth token) kubectl gha why https://github.com/acme/app/actions/runs/123
  kubectl gha why team-a-linux -n team-a`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("why takes one argument: the URL of a workflow run, or the name of a set")
			}
			return nil
		},
	}
	server := cmd.Flags().String("github-server", "", "The GitHub that "+envToken+" is for, if not github.com")
	caFile := cmd.Flags().String("github-ca-file", "", "PEM certificates to trust for GitHub beside the system's")
	format := output.AddFormat(cmd, output.FormatJSON)
	flags := inventory.AddFlags(cmd)
	cmd.ValidArgsFunction = flags.CompleteSets
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var answer Answer
		var err error
		if looksLikeURL(args[0]) {
			answer, err = askAboutRun(cmd.Context(), flags, args[0], *server, *caFile)
		} else {
			answer, err = askAboutSet(cmd.Context(), flags, args[0])
		}
		switch {
		case err != nil:
		case format.String() == output.FormatJSON:
			err = output.JSON(cmd.OutOrStdout(), answer)
		default:
			err = answer.print(cmd.OutOrStdout())
		}
		if err == nil && answer.Findings[0].Reason == reasonNoRecord {
			return cli.ExitUnfinished
		}
		return err
	}
	return cmd
}

func askAboutSet(ctx context.Context, flags *inventory.Flags, name string) (Answer, error) {
	reader, err := flags.Reader()
	if err != nil {
		return Answer{}, err
	}
	namespace, _, qualified := strings.Cut(name, "/")
	if qualified && !flags.NamesNamespace() {
		reader.Namespace = namespace
	}
	f, unseen, err := gather(ctx, reader)
	if err != nil {
		return Answer{}, err
	}
	answer := Answer{Unseen: unseen}
	for _, set := range f.setsCalled(name) {
		answer.Findings = append(answer.Findings, f.explainSet(set)...)
	}
	if len(answer.Findings) == 0 {
		return Answer{}, errors.New("no set of that name or label was found " + reader.Where() + ": see kubectl gha status -A")
	}
	return answer, nil
}

func askAboutRun(ctx context.Context, flags *inventory.Flags, url, server, caFile string) (Answer, error) {
	ref, err := parseRunURL(url)
	if err != nil {
		return Answer{}, err
	}
	token, err := readAccess(server, caFile, os.Getenv)
	if err != nil {
		return Answer{}, err
	}
	reader, err := flags.Reader()
	if err != nil {
		return Answer{}, err
	}
	// Whoever has only a URL does not know the namespace.
	reader.All = reader.All || !flags.NamesNamespace()
	f, unseen, err := gather(ctx, reader)
	if err != nil {
		return Answer{}, err
	}
	sets := f.serving(ref)
	r, unasked := token.ask(ctx, ref, func(group string) bool {
		return slices.ContainsFunc(sets, func(s inventory.Set) bool { return strings.EqualFold(groupOf(s), group) })
	})
	answer := f.answerRun(ref, r, unasked)
	answer.Unseen = append(unseen, answer.Unseen...)
	return answer, ctx.Err()
}

// answerRun explains a run with what GitHub says of it. If r is nil, unasked is why.
func (f facts) answerRun(ref runRef, r *remote, unasked error) Answer {
	if r != nil {
		answer := Answer{Findings: f.explainJobs(ref, r)}
		if r.groupsErr != nil {
			answer.Unseen = []string{"runner groups: " + r.groupsErr.Error()}
		}
		return answer
	}
	subject := "GitHub"
	if ref.job != 0 || ref.attempt != 0 {
		subject = "GitHub, so this is about the whole run"
	}
	return Answer{Findings: f.explainRun(ref), Unseen: []string{subject + ": " + unasked.Error()}}
}

func gather(ctx context.Context, reader inventory.Reader) (f facts, unseen []string, err error) {
	s := reader.Read(ctx, append(inventory.SetResources(), inventory.RunnerPods)...)
	if err := s.Unusable(); err != nil {
		return facts{}, nil, err
	}
	f = facts{sets: s.Sets(), pods: inventory.Decode[corev1.Pod](s, inventory.RunnerPods), now: time.Now()}
	if slices.ContainsFunc(f.pods, func(p *corev1.Pod) bool { return p.Status.Phase == corev1.PodPending }) {
		maps.Copy(s, reader.Read(ctx, inventory.PodWarnings))
	}
	if slices.ContainsFunc(f.sets, startsNoRunner) {
		maps.Copy(s, reader.Read(ctx, inventory.ForcedRollouts))
	}
	f.warnings = inventory.Decode[corev1.Event](s, inventory.PodWarnings)
	f.forced = inventory.Decode[corev1.Event](s, inventory.ForcedRollouts)
	return f, s.Unseen(), nil
}
