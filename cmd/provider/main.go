// Command provider runs GitHub Actions runner scale sets as a Crossplane provider.
package main

import (
	"cmp"
	"os"
	"time"

	"github.com/alecthomas/kingpin/v2"
	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"

	"github.com/provider-gha/provider-gha/internal/github"
	"github.com/provider-gha/provider-gha/internal/version"
)

func main() { kingpin.MustParse(newApp().Parse(os.Args[1:])) }

func newApp() *kingpin.Application {
	app := kingpin.New("provider", "Runs GitHub Actions runner scale sets as a Crossplane provider.").
		Version(version.Version)
	addProvider(app)
	addListener(app)
	addFunction(app)
	addMigrate(app)
	return app
}

// common holds the flags of both the provider and a dedicated listener.
type common struct {
	debug           bool
	metrics, health string
	github          github.Options
	// resyncFlag is zero unless --resync-interval is set.
	resyncFlag time.Duration
}

const (
	defaultResync = 20 * time.Second
	// defaultIdleResync leaves the time for a call within the two minutes that a lost message may cost an idle set.
	defaultIdleResync = 118 * time.Second
)

func (c *common) resync() time.Duration { return cmp.Or(c.resyncFlag, defaultResync) }

func (c *common) idleResync() time.Duration {
	if c.resyncFlag != 0 {
		return 0
	}
	return defaultIdleResync
}

func (c *common) addFlags(cmd *kingpin.CmdClause) {
	flag(cmd, "debug", "Log each decision.").Short('d').BoolVar(&c.debug)
	flag(cmd, "metrics-bind-address", "Address of /metrics; 0 turns it off.").Default(":8080").StringVar(&c.metrics)
	flag(cmd, "health-probe-bind-addr", "Address of /healthz and /readyz; 0 turns them off.").
		Default(":8081").StringVar(&c.health)
	positive(flag(cmd, "github-timeout", "Deadline of each call to GitHub but the long poll."),
		&c.github.Timeout, github.DefaultTimeout)
	positive(flag(cmd, "poll-timeout", "Deadline of the long poll, which GitHub holds for about 50s."),
		&c.github.PollTimeout, github.DefaultPollTimeout)
	optionalPositive(flag(cmd, "resync-interval", "How long a listener goes without GitHub's counts before it asks "+
		"for them. By default 20s, and up to 2m for the embedded listener of an idle set."), &c.resyncFlag)
}

// forListeners returns the flags that dedicated listeners inherit.
func (c *common) forListeners() []string {
	flags := []string{
		"--github-timeout=" + c.github.Timeout.String(),
		"--poll-timeout=" + c.github.PollTimeout.String(),
		"--resync-interval=" + c.resync().String(),
	}
	if c.debug {
		flags = append(flags, "--debug")
	}
	return flags
}

func (c *common) logger() logging.Logger {
	log := zap.New(zap.UseDevMode(c.debug))
	ctrl.SetLogger(log)
	klog.SetLogger(log)
	return logging.NewLogrLogger(log.WithName("provider-gha"))
}

func restConfig() (*rest.Config, error) {
	cfg, err := ctrl.GetConfig()
	if err != nil {
		return nil, err
	}
	// A limit on the rate would slow a burst down even when the API server has room for it.
	cfg.QPS = -1
	cfg.UserAgent = "provider-gha/" + version.Version
	// The names of Crossplane's own finalizers draw a warning each time one is added.
	logOnce := ctrllog.KubeAPIWarningLoggerOptions{Deduplicate: true}
	cfg.WarningHandlerWithContext = ctrllog.NewKubeAPIWarningLogger(logOnce)
	return cfg, nil
}
